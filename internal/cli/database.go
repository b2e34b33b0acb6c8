package cli

import (
	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/store/postgres"
)

// withDatabase gives a command the flag --database, which makes a.store() PostgreSQL while it runs.
func (a *app) withDatabase(command *cobra.Command) *cobra.Command {
	url := command.Flags().String("database", "", "use PostgreSQL at this `URL`, not the state folder")
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if !command.Flags().Changed("database") {
			return run(command, args)
		}
		if *url == "" { // an unset variable must not give a replica a breaker of its own
			return misuse("--database is empty: give a URL such as postgres://user@host/name")
		}
		database, err := postgres.Open(command.Context(), *url)
		if err != nil {
			return err
		}
		defer database.Close()
		a.database = database
		return run(command, args)
	}
	return command
}
