// Package protocol is the JSON protocol for agents that have no hook format of their own. Both
// "gardefou hook json" and "gardefou serve" speak it, and api/openapi.yaml describes it.
package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
)

// Version changes only when a caller that follows the old description would break.
const Version = 1

// maxName bounds the names that stay in a run's state, in characters, as JSON Schema counts them.
const maxName = 1024

// Event is what a caller sends.
type Event struct {
	Version  int             `json:"version"`
	Event    string          `json:"event"`
	Run      string          `json:"run"`
	Project  string          `json:"project"`
	Presence string          `json:"presence,omitempty"`
	Agent    string          `json:"agent,omitempty"`
	Call     Call            `json:"call,omitzero"`
	Text     *string         `json:"text,omitempty"`
	Output   json.RawMessage `json:"output,omitempty"`
	Failed   bool            `json:"failed,omitempty"`
	Again    bool            `json:"again,omitempty"`
}

// Answer is what it gets back.
type Answer struct {
	Version  int              `json:"version"`
	Decision *action.Decision `json:"decision,omitempty"`
	Warning  *Warning         `json:"warning,omitempty"`
	Error    string           `json:"error,omitempty"`
}

// Warning is action.Warning on the wire.
type Warning struct {
	Agent  string `json:"agent"`
	Person string `json:"person"`
}

// Host implements host.Host.
type Host struct{}

var profile = action.Profile{Name: "json", Title: "your own agent"}

// Profile is bare, since nothing is known of the caller's files.
func (Host) Profile() *action.Profile { return &profile }

// Decode implements host.Host.
func (Host) Decode(request host.Request) (host.Event, error) {
	var wire Event
	decoder := json.NewDecoder(bytes.NewReader(request.Payload))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&wire)
	if err == nil {
		if _, end := decoder.Token(); end != io.EOF {
			err = errors.New("there is more after its closing brace")
		}
	}
	event, invalid := wire.Resolve()
	if err != nil {
		event = withoutAuthority(event)
	}
	if err != nil && wire.Version <= Version {
		return event, fmt.Errorf("the event must be one JSON object as in api/openapi.yaml: %s", strings.TrimPrefix(err.Error(), "json: "))
	}
	return event, invalid
}

// Resolve checks an event and puts it in the gate's terms. With an error it still says what kind of event
// it was, and of which run.
func (e Event) Resolve() (host.Event, error) {
	event := host.Event{Name: e.Event}
	var sessionErr, err error
	event.Session, sessionErr = e.session()

	var text string
	if e.Text != nil {
		text = *e.Text
	}
	switch e.Event {
	case "message":
		event.Kind, err = host.Other, e.needs("text", e.Text != nil)
		event.Heard = []history.Message{{Source: history.Typed, Text: text}}
	case "plan":
		event.Kind, err = host.Other, e.needs("text", e.Text != nil)
		event.Heard = []history.Message{{Source: history.Plan, Proposal: text}}
	case "end":
		event.Kind, event.Said, event.Again = host.TurnEnd, text, e.Again
	case "said":
		event.Kind, event.Said, err = host.Other, text, e.needs("text", e.Text != nil)
	case "approve":
		event.Kind, event.Approved, err = host.Other, e.Call.ID, e.needs("call.id", e.Call.ID != "")
	case "decide":
		event.Action, err = e.Call.resolve(e.Agent, event.Session.Project)
	case "result":
		event.Kind, event.Text, event.Failed = host.Result, host.Text(e.Output), e.Failed
		event.Action, err = e.Call.resolve(e.Agent, event.Session.Project)
		err = cmp.Or(err, e.needs("output", e.Output != nil))
	case "return":
		event.Kind, event.Subagent, event.Text = host.Return, e.Agent, text
		err = cmp.Or(e.needs("agent", e.Agent != ""), e.needs("text", e.Text != nil))
	default:
		err = fmt.Errorf("unknown event %.40q: use message, said, plan, decide, approve, result, return or end", e.Event)
	}

	if e.Version != Version {
		sessionErr = fmt.Errorf("version is %d, and this gardefou speaks version %d", e.Version, Version)
	}
	if err = cmp.Or(sessionErr, err); err != nil {
		event = withoutAuthority(event)
	}
	return event, err
}

// withoutAuthority keeps a malformed event from granting anything.
func withoutAuthority(event host.Event) host.Event {
	event.Heard, event.Said, event.Approved = nil, "", ""
	return event
}

func (e Event) needs(field string, present bool) error {
	if present {
		return nil
	}
	return fmt.Errorf("the event %s needs %s", e.Event, field)
}

func tooLong(name string) bool { return utf8.RuneCountInString(name) > maxName }

func (e Event) session() (host.Session, error) {
	switch {
	case e.Run == "":
		return host.Session{}, errors.New("run is missing: give each conversation a name of its own")
	case slices.ContainsFunc([]string{e.Run, e.Agent, e.Call.ID, e.Call.Tool, e.Call.Batch}, tooLong):
		return host.Session{}, fmt.Errorf("run, agent, call.id, call.tool and call.batch may each have at most %d characters", maxName)
	case !filepath.IsAbs(e.Project):
		return host.Session{ID: e.Run}, fmt.Errorf("project must be the absolute path of the agent's folder, not %.80q", e.Project)
	}
	session := host.Session{ID: e.Run, Project: filepath.Clean(e.Project), Repeats: true}
	switch e.Presence {
	case "", "unattended":
	case "chat":
		session.Presence = host.Chat
	case "dialog":
		session.Presence = host.Dialog
	default:
		return session, fmt.Errorf("unknown presence %.40q: use unattended, chat or dialog", e.Presence)
	}
	return session, nil
}

// Encode implements host.Host.
func (Host) Encode(event host.Event, answer host.Answer) []byte {
	wire := Answer{Version: Version}
	if event.Kind == host.Call {
		wire.Decision = &answer.Decision
	}
	if answer.Warning != (action.Warning{}) {
		wire.Warning = (*Warning)(&answer.Warning)
	}
	if answer.Err != nil {
		wire.Error = answer.Err.Error()
	}
	line, _ := json.Marshal(wire) // it holds nothing that can fail
	return append(line, '\n')
}
