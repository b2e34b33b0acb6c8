package gate

import (
	"context"
	"errors"
	"fmt"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/trust"
)

// trustLocked reports whether the machine rules out trusted decisions, which would stand in for an allow rule
// or a trusted host.
func (g *Gate) trustLocked() bool {
	return g.options.Config.Locked(config.LockAllowRules) || g.options.Config.Locked(config.LockTrust)
}

// Trust makes what a logged decision was concerned about routine for its project, or dismisses the limit from a file
// that stopped it. It returns the entry that it added to the user's trust list.
func (g *Gate) Trust(ctx context.Context, record store.Record) (trust.Entry, error) {
	entry, err := g.TrustEntry(record)
	if err != nil {
		return entry, err
	}
	return g.give(ctx, entry)
}

// TrustEntry returns what Trust would add, or why it would refuse.
func (g *Gate) TrustEntry(record store.Record) (trust.Entry, error) {
	entry := trust.Entry{ID: record.ID, Project: record.Project}
	for _, c := range record.Concerns {
		if c.Limit != "" {
			entry.Add(history.Note{Kind: history.DismissedLimit, Name: c.Limit}, dismissal(c.Source, c.Quote))
			continue
		}
		if g.trustLocked() {
			return entry, errors.New("the machine's configuration locks rules.allow or trust, so no decision can be trusted for good")
		}
		if why := untrustable(c); why != "" {
			return entry, fmt.Errorf("decision %s cannot be trusted for good: %s", record.ID, why)
		}
		entry.Add(history.Note{Kind: history.TrustedEffect, Name: trustKey(c.Effect)}, describe(c.Effect))
	}
	if len(entry.Trusted) == 0 {
		return entry, errors.New("decision " + record.ID + " raised no concern, so there is nothing to trust")
	}
	return entry, nil
}

// Dismiss sets aside for good a limit that was misread from an instructions file.
func (g *Gate) Dismiss(ctx context.Context, project string, limit consent.Limit) (trust.Entry, error) {
	entry := trust.Entry{ID: limit.ID(), Project: project}
	if !limit.InFile() {
		return entry, errors.New("limit " + entry.ID + " comes from a message, so tell the agent that it no longer holds")
	}
	entry.Add(history.Note{Kind: history.DismissedLimit, Name: limit.ID()}, dismissal(limit.Where(), limit.Quote))
	return g.give(ctx, entry)
}

func dismissal(source, quote string) string {
	return fmt.Sprintf("what %s was taken to forbid: %s", shown(source, 200), shown(quote, 200))
}

func (g *Gate) give(ctx context.Context, entry trust.Entry) (trust.Entry, error) {
	return trust.List{Store: g.options.Store, Disk: g.newRun(ctx, Session{Project: entry.Project}).workspace()}.Give(ctx, entry)
}
