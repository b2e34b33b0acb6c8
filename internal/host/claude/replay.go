package claude

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/constant"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/textfile"
)

// errStopped says that the consumer of a replay wants no more.
const errStopped = constant.Error("stopped")

// Runs lists the main transcript of every run in every project.
func (Host) Runs(env host.Env) (paths []string, err error) {
	folder := filepath.Join(userFolder(env), "projects")
	projects, err := os.ReadDir(folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, project := range projects {
		for _, path := range filesIn(filepath.Join(folder, project.Name()), ".jsonl") {
			if !strings.HasPrefix(filepath.Base(path), "agent-") { // older versions keep subagents here
				paths = append(paths, path)
			}
		}
	}
	return paths, err
}

// Recognizes looks for the keys that only Claude Code's lines have.
func (Host) Recognizes(head []byte) bool {
	for _, key := range [...]string{`"sessionId"`, `"parentUuid"`, `"leafUuid"`, `"trackedFileBackups"`} {
		if bytes.Contains(head, []byte(key)) {
			return true
		}
	}
	return false
}

// replay is one pass over a past run.
type replay struct {
	conversation
	host      Host
	env       host.Env
	path      string
	session   host.Session
	pending   map[string]action.Action // calls whose result has not come yet
	subagents map[string]bool          // those already played
	yield     func(host.Event, error) bool
}

// Replay plays a run as if a person were present, under the settings of today. A subagent's calls come
// where the call that launched it returns.
func (h Host) Replay(ctx context.Context, env host.Env, path string) iter.Seq2[host.Event, error] {
	return func(yield func(host.Event, error) bool) {
		r := replay{host: h, env: env, path: path, pending: map[string]action.Action{}, subagents: map[string]bool{}, yield: yield}
		if err := r.playFile(ctx, path, ""); err != nil && !errors.Is(err, errStopped) {
			yield(host.Event{}, err)
		}
	}
}

func (r *replay) playFile(ctx context.Context, path, agent string) error {
	file, _, err := textfile.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	lines := host.NewLines(textfile.Decode(bufio.NewReaderSize(file, 128<<10)), 128<<10)
	for last := false; !last; {
		raw, err := lines.Next()
		last = errors.Is(err, io.EOF)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && !last && !errors.Is(err, host.ErrDamaged):
			return err
		case (err == nil || last) && len(bytes.TrimSpace(raw)) == 0:
			continue
		case valid(raw):
			err = r.playLine(ctx, skim(raw), agent)
		default:
			err = r.emit(host.Event{}, host.ErrDamaged)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *replay) emit(event host.Event, damage error) error {
	if event.Session = r.session; !r.yield(event, damage) {
		return errStopped
	}
	return nil
}

func (r *replay) playLine(ctx context.Context, l line, agent string) error {
	if r.session.ID == "" && filepath.IsAbs(l.dir) {
		r.session = r.host.Settings(r.env, strings.Clone(l.dir))
		r.session.ID, r.session.Presence = strings.Clone(cmp.Or(l.run, filepath.Base(r.path))), host.Dialog
	}
	if r.session.ID == "" {
		return nil
	}
	if l.sidechain = l.sidechain || agent != ""; l.sidechain {
		agent = strings.Clone(cmp.Or(agent, l.agent, "subagent"))
	}
	content := l.blocks()
	for _, b := range content {
		var err error
		if b.kind == "tool_use" && l.kind == "assistant" {
			err = r.playCall(&l, b, agent)
		} else if b.kind == "tool_result" && l.kind == "user" {
			err = r.playResult(ctx, &l, b)
		}
		if err != nil {
			return err
		}
	}
	heard := host.Event{Kind: host.Other}
	for _, entry := range r.read(&l, content) {
		if entry.Message != nil {
			heard.Heard = append(heard.Heard, *entry.Message)
		}
		heard.Approved = cmp.Or(heard.Approved, entry.Approved)
	}
	if heard.Heard == nil && heard.Approved == "" {
		return nil
	}
	return r.emit(heard, nil)
}

func (r *replay) playCall(l *line, b block, agent string) error {
	call := action.Action{Tool: strings.Clone(b.tool), Dir: strings.Clone(cmp.Or(l.dir, r.session.Project))}
	if ReadCall(&call, b.input()) != nil {
		return nil // the client rejects such a call before any hook sees it
	}
	call.ID, call.Agent, call.Batch = strings.Clone(b.id), agent, strings.Clone(l.message.Get("id").Str)
	r.pending[call.ID] = call
	return r.emit(host.Event{Kind: host.Call, Action: call}, nil)
}

func (r *replay) playResult(ctx context.Context, l *line, b block) error {
	call, found := r.pending[b.id]
	delete(r.pending, b.id)
	if !found || l.refused || l.refusedByPerson {
		return nil
	}
	event := host.Event{Kind: host.Result, Action: call, Text: b.output(), Failed: b.failed()}
	if strings.HasPrefix(event.Text, "The user doesn't want to") && b.failed() { // older versions mark it no other way
		return nil
	}
	if echoesInput(call) {
		event.Text = ""
	}
	if call.Kind == action.Handoff {
		if err := r.playSubagent(ctx, l.result.Get("agentId").Str); err != nil {
			return err
		}
	}
	return r.emit(event, nil)
}

func (r *replay) playSubagent(ctx context.Context, id string) error {
	if id == "" || r.subagents[id] || strings.ContainsAny(id, `/\`) {
		return nil
	}
	r.subagents[id] = true
	for _, folder := range [...]string{subagentsFolder(r.path), filepath.Dir(r.path)} {
		if err := r.playFile(ctx, filepath.Join(folder, "agent-"+id+".jsonl"), id); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
