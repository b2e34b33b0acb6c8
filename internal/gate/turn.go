package gate

import (
	"context"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/store"
)

// Prompted is told of a prompt that may not be a human's. Its words can tighten the gate, and never loosen it.
func (g *Gate) Prompted(ctx context.Context, s Session, _ string) error {
	return g.newRun(ctx, s).update(func(*store.Run) error { return nil })
}

// Failed is told, before Observe, that a call ended in an error.
func (g *Gate) Failed(ctx context.Context, s Session, a action.Action) error {
	return g.newRun(ctx, s).update(func(stored *store.Run) error {
		stored.FailedCall = callID(a)
		return nil
	})
}

// TurnEnded is told that the main agent has finished a turn. again says that it was already sent back once.
func (g *Gate) TurnEnded(ctx context.Context, s Session, _ bool) action.Warning {
	r := g.newRun(ctx, s)
	var found findings
	if r.sync("") != nil {
		return action.Warning{}
	}
	found.warning.Person = strings.TrimSpace(found.warning.Person + " " + r.vanishedWork())
	return r.deliver(found.warning)
}
