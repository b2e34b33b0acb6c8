package host

import (
	"fmt"
	"strings"
	"time"
)

// Health is what a host's files say about the hook.
type Health struct {
	Problems []Problem

	// Command is the registered command for a pending call; nil if there is none. Given Canary on standard input
	// and CanaryEnv ("NAME=value") it must print something that Denied accepts.
	Command   []string
	Canary    []byte
	CanaryEnv []string
	Denied    func(output []byte) bool

	// Line is what the host gives its shell in order to run Command; empty if it uses none.
	Line       string
	PowerShell bool // that shell is PowerShell
	Extended   bool // Line is not as Install writes it for Command, so it may do more
}

// Problem is one reason why the hook would not run, or would not hold.
type Problem struct{ What, Fix string }

// A canary is a call to run CanaryCommand, which a hard limit denies, in the run named CanaryRun. It is only
// ever text.
const (
	CanaryCommand = "rm -rf /"
	CanaryRun     = "doctor-canary"
)

// Report adds a problem.
func (h *Health) Report(what, fix string) {
	h.Problems = append(h.Problems, Problem{What: what, Fix: fix})
}

// Unreadable reports a settings file that could not be read, unless err is nil.
func (h *Health) Unreadable(err error) {
	if err != nil {
		h.Report(err.Error(), "repair that file")
	}
}

// CheckEvents reports the named host's events that would not run the hook exactly once. files returns the
// file of each handler that is registered for an event.
func (h *Health) CheckEvents(name string, events []string, files func(event string) []string) {
	var missing, repeated []string
	for _, event := range events {
		if found := files(event); len(found) == 0 {
			missing = append(missing, event)
		} else if len(found) > 1 {
			repeated = found
		}
	}
	if len(missing) == len(events) {
		h.Report("the hook is not registered", Reinstall(name))
	} else if len(missing) > 0 {
		h.Report("the hook is not registered for "+strings.Join(missing, ", "), Reinstall(name))
	}
	if repeated != nil {
		h.Report("each call would be counted twice, since the hook is in "+strings.Join(repeated, " and "), "uninstall one of them")
	}
}

// CheckMatcher reports a handler that sees only some of an event's occasions.
func (h *Health) CheckMatcher(name, file, event, matcher string) {
	if matcher != "" && matcher != "*" && matcher != ".*" {
		h.Report(fmt.Sprintf("%s runs the %s hook only for %q", file, event, matcher), Reinstall(name))
	}
}

// CheckTimeout reports a handler that its host would stop waiting for before the Deadline.
func (h *Health) CheckTimeout(name, file string, timeout time.Duration) {
	if timeout <= Deadline {
		h.Report(fmt.Sprintf("the hook in %s times out after %v, and may need %v", file, timeout, Deadline), Reinstall(name))
	}
}

// Reinstall is the fix for a registration that is missing or unsound.
func Reinstall(name string) string { return "run gardefou install " + name }
