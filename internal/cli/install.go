package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/host"
)

func (a *app) installCommand() *cobra.Command {
	var flags planFlags
	var loosen bool
	var choice modelFlags
	command := &cobra.Command{
		Use:   "install [AGENT]...",
		Short: "Register the hook with the agents on this machine",
		Long: `Register the hook with the named agents, or with all that are present. The rest
of each settings file stays as it is. Run it again after you move the binary.

Agents: ` + strings.Join(hostNames[installable](), ", "),
		Example:   "  gardefou install\n  gardefou install claude --project --dry-run\n  gardefou install --model agent",
		ValidArgs: hostNames[installable](),
		RunE: func(command *cobra.Command, names []string) error {
			chosen, err := a.hostsToInstall(names)
			if err != nil && (len(names) > 0 || !choice.given()) {
				return err
			}
			// A failed test call has been reported and only sets the status, so the hooks are still installed.
			tried := a.installModel(command.Context(), choice, flags, chosen)
			if len(chosen) == 0 || tried != nil && !errors.Is(tried, exitStatus(1)) {
				return tried
			}
			binary, pins, err := a.pinnedCommand()
			if err != nil {
				return err
			}
			words := planWords{done: "installed", planned: "would install", unchanged: "already installed"}
			err = a.carryOut(chosen, flags, words, func(h installable, setup host.Setup) (host.Plan, error) {
				setup.Command, setup.Loosen = append([]string{binary, "hook", h.Profile().Name}, pins...), loosen
				return h.Install(setup)
			})
			return cmp.Or(err, tried)
		},
	}
	flags.addTo(command)
	choice.addTo(command)
	command.Flags().BoolVar(&loosen, "loosen", false, "switch off prompts that the gate can't answer")
	return command
}

func installablesNamed(names []string) (chosen []installable, err error) {
	for _, name := range names {
		h, err := hostNamed[installable](name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, h)
	}
	return chosen, nil
}

func (a *app) hostsToInstall(names []string) ([]installable, error) {
	if len(names) > 0 {
		return installablesNamed(names)
	}
	present := slices.DeleteFunc(hostsOf[installable](), func(h installable) bool { return !h.Present(a.env()) })
	if len(present) == 0 {
		return nil, fmt.Errorf("found no agent on this machine: name one of %s", strings.Join(hostNames[installable](), ", "))
	}
	return present, nil
}

// pinnedCommand returns the binary and the flags that the hook is registered with. A repository can set a
// hook's environment, so the home folder and git are fixed now.
func (a *app) pinnedCommand() (binary string, pins []string, err error) {
	if binary, err = stablePath(); err != nil {
		return "", nil, err
	}
	pins = []string{"--home", a.home}
	git, err := exec.LookPath(a.git)
	if a.git == "" {
		if git, err = exec.LookPath("git"); err != nil {
			return binary, pins, nil // the gate then looks in the system's folders
		}
	}
	if err != nil {
		return "", nil, misuse("--git: %w", err)
	}
	git, err = filepath.Abs(git)
	return binary, append(pins, "--git", git), err
}

// stablePath prefers the name that this binary was run by, since a package manager's link outlives the
// release that it points to.
func stablePath() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.Contains(filepath.ToSlash(binary), "/go-build") {
		return "", errors.New("go run makes a temporary binary, which cannot be a hook: run go install ./cmd/gardefou, then gardefou install")
	}
	if invoked, err := exec.LookPath(os.Args[0]); err == nil {
		named, namedErr := os.Stat(invoked)
		running, runningErr := os.Stat(binary)
		if namedErr == nil && runningErr == nil && os.SameFile(named, running) {
			return filepath.Abs(invoked)
		}
	}
	return binary, nil
}
