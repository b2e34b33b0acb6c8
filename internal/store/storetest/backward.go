package storetest

import (
	"iter"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/store"
)

// ReadsBothWays checks that Latest yields what Records does, damage included, and returns how much that is.
func ReadsBothWays(t *testing.T, s store.Store) int {
	t.Helper()
	list := func(log iter.Seq2[store.Logged, error]) (lines []string) {
		for logged, err := range log {
			lines = append(lines, logged.ID+" "+string(logged.Next)+" "+strconv.FormatBool(err == nil))
		}
		return lines
	}
	forward, backward := list(s.Records(t.Context(), "")), list(s.Latest(t.Context()))
	slices.Reverse(backward)
	equal(t, "the log, newest first", backward, forward)
	return len(forward)
}

func backward(t *testing.T, s store.Store) {
	equal(t, "records of an empty log", ReadsBothWays(t, s), 0)
	const records = 2500 // more than any store reads at a time
	Update(t, s, "run", func(run *store.Run) error {
		for i := range records {
			run.NewRecords = append(run.NewRecords, store.Record{ID: strconv.Itoa(i)})
		}
		run.NewRecords[records/2].Summary = strings.Repeat("long ", 100_000)
		return nil
	})
	equal(t, "records", ReadsBothWays(t, s), records)
}
