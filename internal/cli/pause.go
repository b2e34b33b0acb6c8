package cli

import (
	"errors"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/config"
)

func (a *app) pauseCommand() *cobra.Command {
	return a.pauseSwitch(true, &cobra.Command{
		Use:   "pause",
		Short: "Ask before everything but reading, for sensitive work",
		Long: `Ask you before everything but reading, in all runs, until 'gardefou resume'.
What the gate denies stays denied. Where nobody can be asked, a call is denied.`,
	})
}

func (a *app) resumeCommand() *cobra.Command {
	return a.pauseSwitch(false, &cobra.Command{
		Use:   "resume",
		Short: "End a pause",
		Long:  "Let routine work through again after 'gardefou pause'. An agent cannot run this.",
	})
}

func (a *app) pauseSwitch(pause bool, command *cobra.Command) *cobra.Command {
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.Args = cobra.NoArgs
	command.RunE = func(*cobra.Command, []string) error {
		changed := a.paused() != pause
		if err := a.setPaused(pause); err != nil {
			return err
		}
		if loaded, _ := config.Load(a.paths(), ""); pause && loaded.Mode == config.Shadow { // its faults are doctor's to report
			a.errs.Printf("gardefou: in shadow mode a pause stops nothing: remove mode from %s\n", a.paths().User())
		}
		switch {
		case *asJSON:
			return a.out.JSON(map[string]bool{"paused": pause, "changed": changed})
		case pause:
			a.out.Printf("Paused: you are asked before everything but reading, until 'gardefou resume'.\n")
		case changed:
			a.out.Printf("Resumed: routine work passes again.\n")
		default:
			a.out.Printf("The gate was not paused.\n")
		}
		return nil
	}
	return command
}

func (a *app) setPaused(pause bool) error {
	if !pause {
		if err := os.Remove(a.pausedFile()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	}
	if err := os.MkdirAll(a.paths().State(), 0o700); err != nil {
		return err
	}
	return os.WriteFile(a.pausedFile(), nil, 0o600)
}
