package host

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/constant"
)

// Installer is a Host whose hook the gate can register. None of its methods changes anything.
type Installer interface {
	// Present reports whether the agent seems to be in use on this machine.
	Present(Env) bool
	// Install plans to register the hook. If it is registered just so already, no Change alters anything.
	Install(Setup) (Plan, error)
	// Uninstall plans to undo Install, whatever Command it was given.
	Uninstall(Setup) (Plan, error)
	// Health says whether the hook would run for an agent started in project.
	Health(env Env, project string) Health
}

// Setup says where and how the hook is registered.
type Setup struct {
	Env
	Project string // the project whose settings are changed; empty for the user's or the machine's
	Shared  bool   // they are those that the project commits
	Managed bool   // they are the machine's, which its users cannot override
	// Command runs the hook: the binary, "hook", the host's name and flags. The name of an event may be added
	// at its end.
	Command []string
}

// The flags of a registered hook, besides the pinned folders.
const (
	LoosenFlag  = "--loosen"  // the user lets the gate's allow override the host's own restrictions
	SharedFlag  = "--shared"  // it was committed, so nothing is pinned
	ManagedFlag = "--managed" // it is for every user, so no home folder is pinned
)

// ErrNotManaged is what Install and Uninstall return for Setup.Managed if the host has no such settings.
const ErrNotManaged = constant.Error("this agent has no managed settings for hooks: install it for each user")

// Loosens reports whether the user chose to let the gate override the host's own restrictions.
func (s Setup) Loosens() bool { return slices.Contains(s.Command, LoosenFlag) }

// KeepOutOfGit returns a note about a project's file that holds paths of this machine, if it is one.
func (s Setup) KeepOutOfGit(name string) []string {
	if s.Project == "" || s.Shared {
		return nil
	}
	return []string{"Keep " + name + " out of git: it holds paths of this machine. For a hook that can be committed, use --shared."}
}

// IsHook reports whether a command runs the gate's hook for the named host, wherever the binary was.
func IsHook(command []string, name string) bool {
	return len(command) >= 3 && command[1] == "hook" && command[2] == name &&
		(strings.Contains(filepath.Base(command[0]), "gardefou") || slices.Contains(command, "--home") || Rank(command) == ManagedRank)
}

// The ranks of a hook. Where a host runs several, the highest answers.
const (
	SharedRank = iota
	OwnRank
	ManagedRank
)

// Rank reads a hook's rank from its arguments.
func Rank(command []string) int {
	switch {
	case slices.Contains(command, ManagedFlag):
		return ManagedRank
	case slices.Contains(command, SharedFlag):
		return SharedRank
	}
	return OwnRank
}

// Foremost returns those of the hooks that have the highest rank.
func Foremost[T any](hooks []T, command func(T) []string) (foremost []T) {
	highest := SharedRank
	for _, hook := range hooks {
		if rank := Rank(command(hook)); rank > highest {
			highest, foremost = rank, []T{hook}
		} else if rank == highest {
			foremost = append(foremost, hook)
		}
	}
	return foremost
}
