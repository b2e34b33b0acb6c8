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

The gate overrides nothing that you have restricted in an agent, so some of its
prompts stay. --loosen chooses otherwise, until you install without it.

Agents: ` + strings.Join(hostNames[installable](), ", "),
		Example:   "  gardefou install\n  gardefou install claude --project --dry-run\n  gardefou install --model agent",
		ValidArgs: hostNames[installable](),
		RunE: func(command *cobra.Command, names []string) error {
			if !flags.personal() && !flags.project && choice.given() {
				return misuse("each person chooses their own model: run gardefou install --model without --shared or --managed")
			}
			chosen, err := a.hostsToInstall(names, flags.managed)
			if err != nil && (len(names) > 0 || !choice.given()) {
				return err
			}
			// A failed test call has been reported and only sets the status, so the hooks are still installed.
			var tried error
			if flags.personal() || flags.project {
				tried = a.installModel(command.Context(), choice, flags, chosen)
			}
			if len(chosen) == 0 || tried != nil && !errors.Is(tried, exitStatus(1)) {
				return tried
			}
			return cmp.Or(a.installHooks(chosen, flags, loosen), tried)
		},
	}
	flags.addTo(command)
	choice.addTo(command)
	command.Flags().BoolVar(&loosen, "loosen", false, "let an allow pass the agent's own limits")
	command.MarkFlagsMutuallyExclusive("shared", "loosen") // that is each person's choice
	return command
}

func (a *app) installHooks(chosen []installable, flags planFlags, loosen bool) error {
	binary, arguments, err := a.hookCommandFor(flags)
	if err != nil {
		return err
	}
	if loosen {
		arguments = append(arguments, host.LoosenFlag)
	}
	words := planWords{done: "installed", planned: "would install", unchanged: "already installed"}
	return a.carryOut(chosen, flags, words, func(h installable, setup host.Setup) (host.Plan, error) {
		setup.Command = append([]string{binary, "hook", h.Profile().Name}, arguments...)
		plan, err := h.Install(setup)
		if flags.shared {
			plan.Notes = append(plan.Notes, "Commit it. Whoever has no "+sharedBinary+" on their PATH then has every call blocked.")
		}
		return plan, err
	})
}

// sharedBinary is how a committed hook names the gate, whose place differs from one machine to the next.
const sharedBinary = "gardefou"

// hookCommandFor returns the binary and the flags that the hook is registered with in those settings.
func (a *app) hookCommandFor(flags planFlags) (binary string, arguments []string, err error) {
	if flags.shared {
		return sharedBinary, []string{host.SharedFlag}, nil
	}
	if binary, arguments, err = a.pinnedCommand(); err != nil || !flags.managed {
		return binary, arguments, err
	}
	if host.Covers(a.home, binary) {
		return "", nil, fmt.Errorf("%s is in a home folder, so it cannot serve every user: copy it to a folder such as /usr/local/bin "+
			"and run that", binary)
	}
	return binary, append([]string{host.ManagedFlag}, arguments[2:]...), nil // all but --home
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

func (a *app) hostsToInstall(names []string, forEveryone bool) ([]installable, error) {
	if len(names) > 0 {
		return installablesNamed(names)
	}
	if forEveryone { // what an administrator uses says nothing of the others
		return hostsOf[installable](), nil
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
