package cli

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/store"
)

const (
	defaultLogLines = 50
	followEvery     = 250 * time.Millisecond
)

func (a *app) logCommand() *cobra.Command {
	var flags selectionFlags
	var asJSON, follow bool
	var last int
	command := &cobra.Command{
		Use:   "log",
		Short: "List the gate's decisions",
		Long: `List the gate's decisions, oldest first. 'gardefou explain ID' shows the
evidence for one. They are kept for 30 days, or for log.keep_days in the
configuration.`,
		Example: "  gardefou log --verdict deny,ask --since 2d\n  gardefou log --risky\n  gardefou log --project . --follow",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			chosen, err := a.selection(flags)
			if err != nil {
				return err
			}
			if last < 0 {
				return misuse("--last %d: use a number of decisions, or 0 for all", last)
			}
			if !asJSON && !command.Flags().Changed("last") {
				last = defaultLogLines
			}
			reader := logReader{app: a, store: a.store(), chosen: chosen, asJSON: asJSON}
			if follow {
				return reader.follow(command.Context(), last)
			}
			return reader.list(command.Context(), last)
		},
	}
	flags.addTo(command)
	command.Flags().StringSliceVar(&flags.verdicts, "verdict", nil, "only these `verdicts`: allow, ask, deny, warn")
	command.Flags().BoolVar(&flags.risky, "risky", false, "only calls that needed somebody's word and were let through")
	command.Flags().IntVarP(&last, "last", "n", 0, "only the last `N`; 0 is all (default 50; all in JSON)")
	command.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing decisions as they are made")
	command.Flags().BoolVar(&asJSON, "json", false, "print each whole record as a line of JSON")
	return a.withDatabase(command)
}

// logReader prints the chosen records of a log, going on from where it left off.
type logReader struct {
	app    *app
	store  store.Store
	chosen selection
	asJSON bool

	next                   store.Position
	read, matched, damaged int
	// stopped holds, while the log is followed, the decisions that may yet get an answer.
	stopped map[string]store.Record
}

func (l *logReader) list(ctx context.Context, last int) error {
	err := l.begin(ctx, last)
	switch {
	case err != nil || l.asJSON:
	case l.read == 0:
		l.app.errs.Printf("No decisions yet. 'gardefou doctor' checks that the gate is on.\n")
	case l.matched == 0:
		l.app.errs.Printf("No match among %s.\n", term.Count(l.read, "decision"))
	case last > 0 && l.matched > last:
		l.app.errs.Printf("There are earlier decisions. '--last 0' shows all.\n")
	}
	return err
}

func (l *logReader) follow(ctx context.Context, last int) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	l.stopped = map[string]store.Record{}
	err := l.begin(ctx, last)
	for err == nil {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(followEvery):
			err = l.printEach(l.store.Records(ctx, l.next))
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// begin prints the last so many records, or all of them if last is zero. It reads no further back than it must.
func (l *logReader) begin(ctx context.Context, last int) error {
	if last == 0 {
		return l.printEach(store.Decisions(ctx, l.store))
	}
	defer l.reportDamage()
	var held []store.Record
	for logged, err := range store.LatestDecisions(ctx, l.store) {
		l.next = cmp.Or(l.next, logged.Next)
		chosen, err := l.tally(logged.Record, err)
		if err != nil {
			return err
		}
		if l.matched > last {
			break
		}
		if chosen {
			held = append(held, logged.Record)
		}
	}
	for _, record := range slices.Backward(held) {
		if err := l.print(record); err != nil {
			return err
		}
	}
	return nil
}

// printEach prints the chosen records of a stretch of the log.
func (l *logReader) printEach(records iter.Seq2[store.Logged, error]) error {
	defer l.reportDamage()
	for logged, err := range records {
		l.next = logged.Next
		var chosen bool
		if logged.IsAnswer() {
			logged.Record, chosen = l.answered(logged.Record)
		} else {
			chosen, err = l.tally(logged.Record, err)
		}
		if chosen {
			err = l.print(logged.Record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// answered returns the decision that an answer is to, and whether to print it now. People see it again with its outcome;
// in JSON each decision stands once.
func (l *logReader) answered(answer store.Record) (_ store.Record, chosen bool) {
	decision, known := l.stopped[answer.Answers]
	if !known || decision.Outcome == answer.Outcome {
		return decision, false
	}
	printed := l.asJSON && l.chosen.hasRecord(decision)
	decision.Answer = answer.Answer
	l.stopped[decision.ID] = decision
	return decision, !printed && l.chosen.hasRecord(decision)
}

// tally counts what the store yielded, and reports whether it is a chosen record. Damage is no error.
func (l *logReader) tally(record store.Record, err error) (chosen bool, _ error) {
	switch {
	case errors.Is(err, store.ErrDamaged):
		l.damaged++
		return false, nil
	case err != nil:
		return false, err
	}
	if l.stopped != nil && record.Stopped() {
		l.stopped[record.ID] = record
	}
	if l.read++; !l.chosen.hasRecord(record) {
		return false, nil
	}
	l.matched++
	return true, nil
}

func (l *logReader) reportDamage() {
	if l.damaged > 0 {
		l.app.errs.Printf("gardefou: skipped %s in the log\n", term.Count(l.damaged, "damaged line"))
	}
	l.damaged = 0
}

func (l *logReader) print(record store.Record) error {
	if l.asJSON {
		return l.app.out.JSON(record)
	}
	l.app.out.Line(record)
	return l.app.out.Err()
}
