package host

import (
	"fmt"
	"strings"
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
		h.Report("the hook is not registered", reinstall(name))
	} else if len(missing) > 0 {
		h.Report("the hook is not registered for "+strings.Join(missing, ", "), reinstall(name))
	}
	if repeated != nil {
		h.Report("each call would be counted twice, since the hook is in "+strings.Join(repeated, " and "), "uninstall one of them")
	}
}

// CheckReach reports a handler for pending calls that sees only some tools, or that its host would stop
// waiting for before the Deadline.
func (h *Health) CheckReach(name, file, matcher string, timeoutSeconds int) {
	if matcher != "" && matcher != "*" && matcher != ".*" {
		h.Report(fmt.Sprintf("the hook in %s sees only the tools that match %q", file, matcher), reinstall(name))
	}
	if float64(timeoutSeconds) <= Deadline.Seconds() {
		h.Report(fmt.Sprintf("the hook in %s times out after %d seconds, and may need %.0f", file, timeoutSeconds, Deadline.Seconds()), reinstall(name))
	}
}

func reinstall(name string) string { return "run gardefou install " + name }
