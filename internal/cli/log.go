package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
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
		Example: "  gardefou log --verdict deny,ask --since 2d\n  gardefou log --project . --follow",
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

	next          store.Position
	read, matched int
}

func (l *logReader) list(ctx context.Context, last int) error {
	err := l.catchUp(ctx, last)
	switch {
	case err != nil || l.asJSON:
	case l.read == 0:
		l.app.errs.Printf("No decisions yet. 'gardefou doctor' checks that the gate is on.\n")
	case l.matched == 0:
		l.app.errs.Printf("No match among %s.\n", term.Count(l.read, "decision"))
	case last > 0 && l.matched > last:
		l.app.errs.Printf("The last %d of %s. '--last 0' shows all.\n", last, term.Count(l.matched, "decision"))
	}
	return err
}

func (l *logReader) follow(ctx context.Context, last int) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	for ; ctx.Err() == nil; last = 0 {
		if err := l.catchUp(ctx, last); err != nil && ctx.Err() == nil {
			return err
		}
		select {
		case <-ctx.Done():
		case <-time.After(followEvery):
		}
	}
	return nil
}

// catchUp prints the last so many new records, or all of them if last is zero.
func (l *logReader) catchUp(ctx context.Context, last int) error {
	var held []store.Record
	damaged := 0
	for logged, err := range l.store.Records(ctx, l.next) {
		l.next = logged.Next
		if errors.Is(err, store.ErrDamaged) {
			damaged++
			continue
		} else if err != nil {
			return err
		}
		if l.read++; !l.chosen.hasRecord(logged.Record) {
			continue
		}
		if l.matched++; last > 0 {
			held = append(held[max(len(held)+1-last, 0):], logged.Record)
		} else if err := l.print(logged.Record); err != nil {
			return err
		}
	}
	for _, record := range held {
		if err := l.print(record); err != nil {
			return err
		}
	}
	if damaged > 0 {
		l.app.errs.Printf("gardefou: skipped %s in the log\n", term.Count(damaged, "damaged line"))
	}
	return nil
}

func (l *logReader) print(record store.Record) error {
	if l.asJSON {
		return l.app.out.JSON(record)
	}
	l.app.out.Line(record)
	return l.app.out.Err()
}
