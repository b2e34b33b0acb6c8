package gate

import (
	"context"
	"errors"
	"fmt"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/trust"
)

// trustLocked reports whether the machine rules out trusted decisions, which would stand in for an allow rule
// or a trusted host.
func (g *Gate) trustLocked() bool {
	return g.options.Config.Locked(config.LockAllowRules) || g.options.Config.Locked(config.LockTrust)
}

// Trust makes what a logged decision was concerned about routine for its project, and returns the entry that it added
// to the user's trust list.
func (g *Gate) Trust(ctx context.Context, record store.Record) (trust.Entry, error) {
	entry := trust.Entry{ID: record.ID, Project: record.Project}
	if g.trustLocked() {
		return entry, errors.New("the machine's configuration locks rules.allow or trust, so no decision can be trusted for good")
	}
	for _, c := range record.Concerns {
		if why := untrustable(c); why != "" {
			return entry, fmt.Errorf("decision %s cannot be trusted for good: %s", record.ID, why)
		}
		entry.Add(history.Note{Kind: history.TrustedEffect, Name: c.Effect.Key()}, describe(c.Effect))
	}
	if len(entry.Trusted) == 0 {
		return entry, errors.New("decision " + record.ID + " raised no concern, so there is nothing to trust")
	}
	return trust.List{Store: g.options.Store, Disk: g.newRun(ctx, Session{Project: record.Project}).workspace()}.Give(ctx, entry)
}
