package gate

import (
	"context"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/store"
)

// Prompted is told of a prompt that may not be a human's. Its words can tighten the gate, and never loosen it.
func (g *Gate) Prompted(ctx context.Context, s Session, prompt string) error {
	return g.newRun(ctx, s).update(func(stored *store.Run) error {
		return changeLedger(stored, func(ledger *consent.Ledger) { ledger.Tighten(redact.Mask(prompt)) })
	})
}

func runsTests(e effect.Effect) bool { return e.Act == effect.Run && e.Operation == "test" }

// Failed is told, before Observe, that a call ended in an error.
func (g *Gate) Failed(ctx context.Context, s Session, a action.Action) error {
	return g.newRun(ctx, s).update(func(stored *store.Run) error {
		stored.Test.Failed = stored.Test.Failed || stored.Test.Call == callID(a)
		return nil
	})
}

// TurnEnded is told that the main agent has finished a turn. again says that it was already sent back once.
func (g *Gate) TurnEnded(ctx context.Context, s Session, again bool) action.Warning {
	r := g.newRun(ctx, s)
	var found findings
	if r.sync("") != nil {
		return action.Warning{}
	}
	r.reviewTurn(&found, again)
	found.warning.Person = strings.TrimSpace(found.warning.Person + " " + r.vanishedWork())
	return r.deliver(found.warning)
}
