package host

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Installer is a Host whose hook the gate can register. None of its methods changes anything.
type Installer interface {
	// Present reports whether the agent seems to be in use on this machine.
	Present(Env) bool
	// Install plans to register the hook. If it is registered just so already, no Change alters anything.
	Install(Setup) (Plan, error)
	// Uninstall plans to undo Install, whatever Command and Loosen it was given.
	Uninstall(Setup) (Plan, error)
	// Health says whether the hook would run for an agent started in project.
	Health(env Env, project string) Health
}

// Setup says where and how the hook is registered.
type Setup struct {
	Env
	Project string // the project whose settings are changed; empty for the user's
	// Command runs the hook: the binary's absolute path, "hook", the host's name and the pinned flags. The
	// name of an event may be added at its end.
	Command []string
	// Loosen lets the installer switch the host's own prompts off, where the gate cannot answer them.
	Loosen bool
}

// Health is what a host's files say about the hook.
type Health struct {
	Problems []Problem

	// Command is the registered command for a pending call, ready to execute; nil if there is none. Given
	// Canary on standard input and CanaryEnv ("NAME=value") it must print something that Denied accepts.
	Command   []string
	Canary    []byte
	CanaryEnv []string
	Denied    func(output []byte) bool
}

// Problem is one reason why the hook would not run, or would not hold.
type Problem struct{ What, Fix string }

// A canary is a call to run CanaryCommand, which a hard limit denies, in the run named CanaryRun. It is only
// ever text.
const (
	CanaryCommand = "rm -rf /"
	CanaryRun     = "doctor-canary"
)

// IsHook reports whether a command runs the gate's hook for the named host, wherever the binary was.
func IsHook(command []string, name string) bool {
	return len(command) >= 3 && command[1] == "hook" && command[2] == name &&
		(strings.Contains(filepath.Base(command[0]), "gardefou") || slices.Contains(command, "--home"))
}

// ShellLine writes a command for a POSIX shell.
func ShellLine(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		quoted, err := syntax.Quote(word, syntax.LangPOSIX)
		if err != nil { // POSIX has no escapes for control characters, but single quotes hold them
			quoted = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words[i] = quoted
	}
	return strings.Join(words, " ")
}

// ShellWords returns the words of the first simple command in a line of shell, or nil if it has none.
func ShellWords(line string) []string {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(file) {
		if call, ok := node.(*syntax.CallExpr); ok {
			refuse := func(*syntax.ProcSubst) (string, error) { return "", errors.ErrUnsupported }
			words, _ := expand.Fields(&expand.Config{ProcSubst: refuse}, call.Args...) // a substitution cannot be expanded, which gives nil
			return words
		}
	}
	return nil
}
