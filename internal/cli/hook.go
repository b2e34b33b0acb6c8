package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/relay"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/process"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/stack"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/wiring"
)

// hookCommand documents the hook. Main runs a well-formed one itself, before it builds any command.
func (a *app) hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "hook AGENT [EVENT]",
		Short: "Answer one event from an agent (install registers this)",
		Long: `Read one event on standard input, and answer it on standard output in the agent's
own format. The exit status is 0 whatever the verdict. EVENT is for an agent whose
payloads do not name their event. install adds the flags --loosen, --shared and
--managed when it is given them.

Agents: ` + strings.Join(hostNames[host.Host](), ", "),
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 1 || len(args) > 2 {
				return misuse("hook needs an agent and at most one event, as in: gardefou hook claude < event.json")
			}
			return nil
		},
		ValidArgs: hostNames[host.Host](),
		RunE: func(_ *cobra.Command, args []string) error {
			h, err := hostNamed[host.Host](args[0])
			if err == nil {
				a.hook(h, args[1:], host.Deadline)
			}
			return err
		},
	}
}

// exchange is an event with the host that is to be answered.
type exchange struct {
	host   host.Host
	event  host.Event
	shadow bool
}

// hook answers one event before the deadline, whatever goes wrong: most hosts take a crash or a time-out
// for leave to go on.
func (a *app) hook(h host.Host, args []string, deadline time.Duration) {
	ctx, cancel := context.WithTimeout(context.Background(), deadline-deadline/10) // leaves the gate time to log its own fault
	defer cancel()

	var known atomic.Pointer[exchange]
	known.Store(&exchange{host: h})
	answered := make(chan []byte, 1)
	go func() {
		stack.Reserve()
		defer func() {
			if cause := recover(); cause != nil {
				answered <- known.Load().fault(fmt.Errorf("it crashed: %v", cause))
			}
		}()
		answered <- a.answer(ctx, &known, args)
	}()

	var output []byte
	select {
	case output = <-answered:
	case <-time.After(deadline):
		output = known.Load().fault(errors.New("it ran out of time"))
	}
	_, _ = a.stdout.Write(output) // there is nobody left to tell of a failure
}

// answer does the hook's work. It keeps known up to date, so that a fault is answered in the right form.
func (a *app) answer(ctx context.Context, known *atomic.Pointer[exchange], args []string) []byte {
	name, setupErr := a.readHookArguments(args)
	h := known.Load().host
	registered := h.Profile().Name // a Borrower may take the event over
	a.hookLine = slices.Concat([]string{"hook", registered}, args)
	known.Store(&exchange{host: h, event: host.Event{Name: name}})

	h, event, err := a.readEvent(h, name)
	known.Store(&exchange{host: h, event: event})
	rank := host.Rank(args)
	if setupErr == nil && rank != host.OwnRank {
		setupErr = a.checkInheritedHome(event.Session.Project)
	}
	if setupErr != nil {
		return known.Load().fault(setupErr)
	}
	if err == nil && (reportsNothing(event) || a.fromReviewer(event) || a.outranked(rank, registered, event)) {
		return h.Encode(event, host.Answer{Decision: action.Decision{Shadow: true}})
	}
	event.Restricted = event.Restricted && !slices.Contains(args, host.LoosenFlag)
	return a.consult(ctx, known, h, event, err)
}

// consult puts an event to the gate, or else the error with which it was read.
func (a *app) consult(ctx context.Context, known *atomic.Pointer[exchange], h host.Host, event host.Event, err error) []byte {
	options := a.optionsFor(a.hookCaller(h, event.Session), event.Session.Project)
	shadow := options.Config.Mode == config.Shadow && options.Fault == nil
	known.Store(&exchange{host: h, event: event, shadow: shadow})
	if event.Session.ID == host.CanaryRun && event.Action.Command == host.CanaryCommand {
		options.Store = store.NewMemory() // doctor's canary is judged like any call, but is no part of the user's log
	} else {
		options.State = a.paths().State()
	}

	if err != nil {
		return h.Encode(event, relay.Refuse(ctx, gate.New(options), h.Profile(), event, err))
	}
	if slices.Contains(a.hookLine, readAheadFlag) {
		gate.New(options).ReadAhead(ctx, relay.Session(h.Profile(), event.Session))
		return nil
	}
	answer := relay.Answer(ctx, gate.New(options), h.Profile(), event)
	if (event.Kind == host.Prompt || event.Heard != nil) && options.Model != nil && model.Detachable(options.Config.Model, h.Profile().Name) {
		a.startReader()
	}
	if event.Kind == host.Unhook {
		answer.Decision.Shadow = shadow
	}
	if event.Kind == host.Start || event.Heard != nil { // some hosts report no start
		ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
		defer cancel()
		_ = wiring.Prune(ctx, options) // what is left goes another day
	}
	return h.Encode(event, answer)
}

func reportsNothing(event host.Event) bool {
	return event.Kind == host.Other && event.Said == "" && event.Heard == nil && event.Approved == ""
}

// readHookArguments takes the pinned flags and the event's name from what follows the host's name.
func (a *app) readHookArguments(args []string) (event string, err error) {
	for i := 0; i < len(args); i++ {
		flag, value, joined := strings.Cut(args[i], "=")
		if (flag == "--home" || flag == "--git") && !joined && i+1 < len(args) {
			i++
			value = args[i]
		}
		switch {
		case flag == "--home" && value != "":
			a.home = value
		case flag == "--git" && value != "":
			a.git = value
		case slices.Contains([]string{host.LoosenFlag, host.SharedFlag, host.ManagedFlag, readAheadFlag}, args[i]):
		case event == "" && !strings.HasPrefix(flag, "-"):
			event = args[i]
		default:
			err = fmt.Errorf("the hook's argument %q is unknown or has no value: run gardefou install", args[i])
		}
	}
	return event, errors.Join(err, a.findHome())
}

// readEvent decodes standard input, as the host that really sent it.
func (a *app) readEvent(h host.Host, name string) (host.Host, host.Event, error) {
	payload, readErr := host.ReadPayload(a.stdin)
	a.payload = payload
	request := host.Request{Env: a.env(), Payload: payload, Event: name}
	if process.Visible {
		request.Flags = func(program string) []string { return process.Launcher(program).Arguments }
	}
	if errors.Is(readErr, host.ErrTooLarge) {
		request.Payload = host.Leading(payload)
	}
	borrowed := request
	borrowed.Via = h.Profile().Name
	for _, other := range hosts() {
		if borrower, ok := other.(host.Borrower); ok && other.Profile().Name != borrowed.Via && borrower.Claims(borrowed) {
			h, request = other, borrowed
			break
		}
	}

	event, err := h.Decode(request)
	switch {
	case readErr == nil:
		return h, event, err
	case event.Kind == host.Result && event.Session.ID != "": // the probe can still read how it starts
		event.Text = strings.ReplaceAll(string(payload[min(len(request.Payload), len(payload)):]), `\n`, "\n")
		return h, event, nil
	}
	return h, event, readErr
}

// fault answers without the gate, which may be what failed.
func (e *exchange) fault(cause error) []byte {
	decision := action.Decision{Verdict: action.Deny, Step: action.StepFault, Shadow: e.shadow,
		Reason: "gardefou could not judge this, which is a fault and not a verdict: " + redact.Printable(redact.Mask(cause.Error()))}
	if e.event.Session.Presence == host.Dialog {
		decision.Verdict = action.Ask
	}
	return e.host.Encode(e.event, host.Answer{Decision: decision, Notice: decision.Reason, Err: cause})
}
