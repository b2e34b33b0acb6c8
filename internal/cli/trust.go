package cli

import (
	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/gate"
)

func (a *app) trustCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "trust ID",
		Short: "Stop asking about one program or target in a project",
		Long: `Make what a decision was concerned about routine in its project, for this run
and later ones. 'gardefou explain ID' shows what that is. An agent cannot run
this.`,
		Example: "  gardefou log --verdict ask\n  gardefou trust 3f9a",
		Args:    oneDecision,
		RunE: func(command *cobra.Command, args []string) error {
			record, err := findRecord(command.Context(), a.store(), args[0])
			if err != nil {
				return err
			}
			trusted, err := gate.New(a.gateOptions(record.Project)).Trust(command.Context(), record)
			if err != nil {
				return err
			}
			if asJSON {
				return a.out.JSON(map[string]any{"id": record.ID, "project": record.Project, "trusted": trusted})
			}
			a.out.Printf("From now on, routine in %s:\n", record.Project)
			for _, what := range trusted {
				a.out.Item(2, term.Plain.Of("-"), what)
			}
			return nil
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}
