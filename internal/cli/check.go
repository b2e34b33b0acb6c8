package cli

import (
	"context"
	"encoding/json"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/relay"
	"github.com/gardefou/gardefou/internal/store"
)

type checkFlags struct {
	said            []string
	agent           string
	noModel, asJSON bool
	powerShell      bool
}

func (a *app) checkCommand() *cobra.Command {
	var flags checkFlags
	command := &cobra.Command{
		Use:   "check [--user TEXT] COMMAND",
		Short: "Explain the verdict on one shell command, without running it",
		Long: `Explain what the gate would say if an agent ran COMMAND in this folder. The
command is never run, and nothing is logged. The exit status is 0 for allow, and
1 for ask or deny.`,
		Example: `  gardefou check 'git push --force origin main'
  gardefou check --user 'Force-push main' -- git push --force origin main`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(command *cobra.Command, args []string) error {
			line := strings.Join(args, " ")
			switch {
			case strings.TrimSpace(line) == "":
				return misuse("check needs a command, as in: gardefou check 'rm -r build'")
			case len(args) > 1 && command.ArgsLenAtDash() != 0:
				return misuse("put the command in quotes, or after --")
			case len(args) > 1 && flags.powerShell:
				return misuse("put a PowerShell command in quotes, as one argument")
			case len(args) > 1:
				line = host.ShellLine(args)
			}
			record, err := a.check(command.Context(), line, flags)
			if err != nil {
				return err
			}
			if flags.asJSON {
				err = a.out.JSON(record)
			} else {
				a.out.Record(record)
			}
			if err == nil && record.Verdict != action.Allow.String() {
				return exitStatus(1)
			}
			return err
		},
	}
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return misuse("%w\nif that belongs to the command, put the command in quotes, or after --", err)
	})
	command.Flags().StringArrayVar(&flags.said, "user", nil, "`text` that the user typed beforehand; may be repeated")
	command.Flags().StringVar(&flags.agent, "agent", hosts()[0].Profile().Name, "the `agent` whose settings apply")
	command.Flags().BoolVar(&flags.powerShell, "powershell", false, "read the command as PowerShell")
	command.Flags().BoolVar(&flags.noModel, "no-model", false, "do not call the configured model")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print the decision as JSON")
	return command
}

func (a *app) check(ctx context.Context, line string, flags checkFlags) (record store.Record, err error) {
	h, err := hostNamed[host.Host](flags.agent)
	if err != nil {
		return record, err
	}
	event := host.Event{Action: action.Action{Tool: "Bash", Kind: action.Shell, Command: line}}
	if flags.powerShell {
		event.Action.Tool, event.Action.Language = "PowerShell", "powershell"
	}
	if event.Action.Input, err = json.Marshal(map[string]string{"command": line}); err != nil {
		return record, err
	}
	if event.Action.Dir, err = os.Getwd(); err != nil {
		return record, err
	}
	if event.Session.Project, err = a.project(); err != nil {
		return record, err
	}
	if configured, ok := h.(host.Configured); ok {
		event.Session = configured.Settings(a.env(), event.Session.Project)
	}
	event.Session.ID, event.Session.Presence = "check", host.Dialog
	for _, text := range flags.said {
		event.Heard = append(event.Heard, history.Message{Source: history.Typed, Text: text})
	}

	ctx, cancel := context.WithTimeout(ctx, host.Deadline)
	defer cancel()
	options := rehearse(a.optionsFor(a.caller(h.Profile().Name), event.Session.Project), !flags.noModel)
	g, session := gate.New(options), relay.Session(h.Profile(), event.Session)
	if err := relay.Listen(ctx, g, session, event); err != nil {
		return record, err
	}
	return unlogged(g.Explain(ctx, session, event.Action)), nil
}
