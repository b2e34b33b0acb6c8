package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/store"
)

func (a *app) explainCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "explain ID",
		Short: "Show the evidence for a decision",
		Long: `Show what a call would have done, the facts that the gate found, what your words
meant for it, and each request to a model. The start of an id is enough.`,
		Args: oneDecision,
		RunE: func(command *cobra.Command, args []string) error {
			record, err := findRecord(command.Context(), a.store(), args[0])
			if err != nil {
				return err
			}
			if asJSON {
				return a.out.JSON(record)
			}
			a.out.Record(record)
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return a.withDatabase(command)
}

func oneDecision(_ *cobra.Command, args []string) error {
	if len(args) != 1 || args[0] == "" {
		return errors.New("give the id of one decision, as 'gardefou log' lists them")
	}
	return nil
}

// findRecord returns the record that has the id, or else the only one whose id starts with it.
func findRecord(ctx context.Context, s store.Store, id string) (found store.Record, err error) {
	matches := 0
	for logged, err := range store.LatestDecisions(ctx, s) {
		switch {
		case errors.Is(err, store.ErrDamaged):
		case err != nil:
			return store.Record{}, err
		case logged.ID == id:
			return logged.Record, nil
		case strings.HasPrefix(logged.ID, id):
			found = logged.Record
			matches++
		}
	}
	switch matches {
	case 0:
		return store.Record{}, fmt.Errorf("no decision has the id %q: 'gardefou log' lists those that are kept", id)
	case 1:
		return found, nil
	}
	return store.Record{}, fmt.Errorf("%d decisions have an id that starts with %q: give more of it", matches, id)
}
