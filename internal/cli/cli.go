// Package cli is the gardefou command. Each subcommand has a file, and a line in commands.
//
// Errors go to standard error with the program's name, in lower case, and say what to try. The exit status is
// 1 for a failure and 2 for misuse.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/host"
)

func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.checkCommand(),
		a.hookCommand(),
		a.installCommand(),
		a.replayCommand(),
		a.uninstallCommand(),
		a.doctorCommand(),
		a.statusCommand(),
		a.reportCommand(),
		a.logCommand(),
		a.explainCommand(),
		a.undoCommand(),
		a.uiCommand(),
		a.serveCommand(),
		a.rulesCommand(),
		a.limitsCommand(),
		a.policyCommand(),
		a.trustCommand(),
		a.scanCommand(),
		a.pauseCommand(),
		a.resumeCommand(),
		a.evalCommand(),
		a.versionCommand(),
	}
}

// Main runs the command with its arguments, less the program's name, and returns the exit status.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer, getenv func(string) string) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr, getenv: getenv}
	if len(args) >= 2 && args[0] == "hook" && !slices.Contains(args, "--help") && !slices.Contains(args, "-h") {
		if h, err := hostNamed[host.Host](args[1]); err == nil { // twice for every tool call, so without the cost of cobra
			a.hook(h, args[2:], host.Deadline)
			return 0
		}
	}
	a.out, a.errs = term.New(stdout, getenv), term.New(stderr, getenv)

	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...))
	command, err := root.ExecuteContextC(context.Background())
	if err == nil {
		err = a.out.Err()
	}
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	a.complain(err)
	if _, misused := errors.AsType[usageError](err); misused || !a.started {
		a.errs.Printf("Run '%s --help' for usage.\n", command.CommandPath())
		return 2
	}
	return 1
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "gardefou",
		Short: "Auto mode for coding agents",
		Long:  "gardefou lets a coding agent's routine work through without a prompt, stops what\nyou did not ask for, and tells the agent why.",
		Example: `  gardefou replay     see what it would have done in your past runs
  gardefou install    switch it on for the agents on this machine`,
		Version:       version(), // a template for it would make the linker keep every method, which slows the hook
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRunE: func(command *cobra.Command, _ []string) error {
			if err := command.ValidateFlagGroups(); err != nil { // cobra's own check comes too late to count as misuse
				return err
			}
			a.started = true
			return a.findHome()
		},
	}
	root.SetIn(a.stdin)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.PersistentFlags().StringVar(&a.home, "home", "", "the user's home `folder` (default $HOME)")
	root.PersistentFlags().StringVar(&a.git, "git", "", "the `path` of git (default: the system's)")
	root.AddCommand(a.commands()...)
	return root
}

// complain writes an error, which may have several lines.
func (a *app) complain(err error) {
	prefix := "gardefou: "
	for line := range strings.SplitSeq(err.Error(), "\n") {
		if line = strings.TrimSpace(line); line != "" {
			a.errs.Printf("%s%s\n", prefix, line)
			prefix = "  "
		}
	}
}

// exitStatus is an error that sets the status and prints nothing, for a command that has said its piece.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// usageError is a mistake in the arguments that cobra cannot see.
type usageError struct{ error }

func misuse(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }
