package wiring

import (
	"context"
	"time"

	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/store"
)

// prunedKey holds when pruning last started, for all that share a store.
const prunedKey = store.ProjectPrefix + "pruned"

// Prune removes the runs and records that are past log.keep_days, unless that was tried in the last day. Under a
// configuration with a fault it removes nothing, since the part that was not read may keep them longer.
func Prune(ctx context.Context, options gate.Options) error {
	if options.Fault != nil {
		return nil
	}
	now, due := time.Now(), false
	err := options.Store.Update(ctx, prunedKey, func(last *store.Run) error {
		if due = now.Sub(last.Started).Abs() >= 24*time.Hour; due {
			last.Started = now
		}
		return nil
	})
	if err != nil || !due {
		return err
	}
	return options.Store.Prune(ctx, now.Add(-options.Config.Log.Keep()))
}
