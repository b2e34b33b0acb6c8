package gardefou

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/protocol"
	"github.com/gardefou/gardefou/internal/host/relay"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/plainjson"
	"github.com/gardefou/gardefou/internal/rules"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/wiring"
)

// engine is what the public types are a face on. It speaks the same protocol as the hook and the server.
type engine struct {
	base  gate.Options
	paths config.Paths
	rules rules.List
	tools map[string]string
}

func newEngine(options Options) (*engine, error) {
	home, _ := os.UserHomeDir() // a service may have none
	e := &engine{
		base: gate.Options{Home: home, Store: store.Unlogged{Store: store.NewMemory()}},
		rules: rules.List{File: "gardefou.Options",
			Allow: slices.Clone(options.Allow), Ask: slices.Clone(options.Ask), Deny: slices.Clone(options.Deny)},
		tools: maps.Clone(options.Tools),
	}
	if options.StateDir != "" {
		dir, err := filepath.Abs(options.StateDir)
		if err != nil {
			return nil, err
		}
		e.base.Store, e.base.Own, e.base.State = store.NewFiles(dir), []string{dir}, dir
	}
	if options.ConfigFile != "" {
		path, err := filepath.Abs(options.ConfigFile)
		if err == nil {
			_, err = os.Stat(path)
		}
		if err != nil {
			return nil, fmt.Errorf("Options.ConfigFile: %w", err)
		}
		e.paths.System = path
	}
	if options.Model != nil {
		e.base.Model = customModel{options.Model}
	}
	caller := model.Caller{Getenv: os.Getenv, Environ: os.Environ, State: e.base.State}
	e.base = wiring.Connect(wiring.Configure(context.Background(), e.base, e.paths, ""), caller)

	checked := e.options(string(filepath.Separator), e.base)
	_, rulesErr := rules.Compile(home, checked.Rules...)
	faults := []error{e.base.Fault, rulesErr}
	for _, name := range slices.Sorted(maps.Keys(e.tools)) {
		if !slices.Contains(config.CommandActs, e.tools[name]) {
			acts := strings.Join(config.CommandActs, ", ")
			faults = append(faults, fmt.Errorf("Options.Tools[%q] is %q: use one of %s", name, e.tools[name], acts))
		}
	}
	return e, errors.Join(faults...)
}

// options adds the caller's own settings to those that were read for a project.
func (e *engine) options(project string, options gate.Options) gate.Options {
	own := e.rules
	own.Anchor = project
	options.Rules = append(slices.Clip(options.Rules), own)
	commands := map[string]string{}
	maps.Copy(commands, options.Config.Commands)
	maps.Copy(commands, e.tools)
	options.Config.Commands, options.Resident = commands, true
	options.Config.Mode = "" // shadow mode leaves a call to its host's own checks, and here there are none
	return options
}

// send puts an event to the gate. If fault is set, the event could not be built.
func (r *Run) send(ctx context.Context, wire protocol.Event, fault error) host.Answer {
	ctx, cancel := context.WithTimeout(ctx, host.Deadline)
	defer cancel()
	wire.Version, wire.Run, wire.Project, wire.Presence = protocol.Version, r.id, r.project, string(r.presence)
	event, invalid := wire.Resolve()

	e, project := r.engine, event.Session.Project
	options := e.options(project, wiring.Configure(ctx, e.base, e.paths, project))
	if err := cmp.Or(fault, invalid); err != nil {
		return relay.Refuse(ctx, gate.New(options), protocol.Host{}.Profile(), event, err)
	}
	if event.Kind != host.Call { // a verdict is never kept waiting
		_ = wiring.Prune(ctx, options) // what is left goes another day
	}
	return relay.Answer(ctx, gate.New(options), protocol.Host{}.Profile(), event)
}

func (c Call) event(name string) (protocol.Event, error) {
	call := protocol.Call{ID: c.ID, Tool: c.Tool, Kind: string(c.Kind), Dir: c.Dir, Batch: c.Batch}
	var err error
	switch input := c.Input.(type) {
	case string:
		call.Input = json.RawMessage(input)
	case []byte:
		call.Input = input
	default:
		call.Input, err = plainjson.Marshal(input)
	}
	if len(call.Input) > host.MaxPayload {
		call.Input, err = nil, host.ErrTooLarge
	}
	return protocol.Event{Event: name, Agent: c.Agent, Call: call}, err
}

type customModel struct{ Model }

func (m customModel) Complete(ctx context.Context, request model.Request) (model.Response, error) {
	var user strings.Builder
	for _, block := range request.Blocks {
		user.WriteString(block.Text)
	}
	text, err := m.Model.Complete(ctx, Prompt{request.System, user.String(), request.MaxTokens})
	return model.Response{Text: text}, err
}
