// Package relay carries a host's event to the gate, and the gate's answer back.
package relay

import (
	"cmp"
	"context"
	"errors"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/redact"
)

// Answer tells the gate all that an event holds, and returns what the host is to be told.
func Answer(ctx context.Context, g *gate.Gate, profile *action.Profile, event host.Event) (answer host.Answer) {
	session := Session(profile, event.Session)
	answer.Err = Listen(ctx, g, session, event)
	switch event.Kind {
	case host.Call:
		if answer.Err != nil { // what was lost may have been a prohibition
			answer.Decision = g.Refuse(ctx, session, event.Action.Tool, answer.Err)
		} else {
			answer.Decision = g.Decide(ctx, session, event.Action)
			answer.Decision.Silent = answer.Decision.Silent || event.Restricted && answer.Decision.Verdict == action.Allow
		}
	case host.Prompt:
		answer.Err = errors.Join(answer.Err, g.Prompted(ctx, session, event.Text))
	case host.TurnEnd:
		answer.Warning = g.TurnEnded(ctx, session, event.Again)
	case host.Result:
		if event.Failed {
			answer.Err = errors.Join(answer.Err, g.Failed(ctx, session, event.Action))
		}
		answer.Warning = g.Observe(ctx, session, event.Action, event.Text)
	case host.Return:
		if event.Action.Tool != "" {
			g.Observe(ctx, session, event.Action, "") // Returned scans the report
		}
		answer.Warning = g.Returned(ctx, session, event.Subagent, event.Text)
	case host.Start:
		notice, err := g.Start(ctx, session)
		if answer.Notice, answer.Err = notice, errors.Join(answer.Err, err); notice == "" && err != nil {
			answer.Notice = "gardefou: " + redact.Printable(err.Error())
		}
	case host.Unhook:
		reason := "gardefou blocked a change that would switch it off: " + redact.Printable(event.Text) +
			". The file is still on disk, so the next run will have no gate unless you remove that setting."
		answer.Decision = action.Decision{Verdict: action.Deny, Step: action.StepHardLimit, Reason: reason}
	}
	return answer
}

// Refuse answers an event that could not be read. Nothing in it is believed.
func Refuse(ctx context.Context, g *gate.Gate, profile *action.Profile, event host.Event, cause error) host.Answer {
	answer := host.Answer{Err: cause}
	if event.Kind == host.Call {
		answer.Decision = g.Refuse(ctx, Session(profile, event.Session), event.Action.Tool, cause)
	}
	return answer
}

// Listen tells the gate of the words and the approval that came with an event.
func Listen(ctx context.Context, g *gate.Gate, session gate.Session, event host.Event) (err error) {
	if event.Said != "" {
		err = g.Said(ctx, session, event.Said)
	}
	for _, message := range event.Heard {
		err = errors.Join(err, g.Hear(ctx, session, message))
	}
	if event.Approved != "" {
		err = errors.Join(err, g.Approve(ctx, session, event.Approved))
	}
	return err
}

// Session gives a session its host's profile, unless it has one of its own.
func Session(profile *action.Profile, session gate.Session) gate.Session {
	session.Host = cmp.Or(session.Host, profile)
	return session
}
