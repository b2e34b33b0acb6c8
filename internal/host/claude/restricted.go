package claude

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// openModes are the permission modes in which an allow only skips a prompt. In dontAsk it would widen an allowlist,
// in auto it would skip the client's own reviewer, and of a mode that is new nothing is known.
var openModes = []string{"", "default", "acceptEdits", "plan", "bypassPermissions"}

// lockingFlags say what a run with nobody present may do, or who else decides that.
var lockingFlags = []string{"--allowedTools", "--allowed-tools", "--permission-prompt-tool"}

// restricted reports whether allowing the call would, or may, take it past a limit that the user set.
func (p *payload) restricted(request host.Request) bool {
	if !slices.Contains(openModes, p.Mode) || toolcall.Parse(p.Input).Is("dangerouslyDisableSandbox") {
		return true
	}
	if p.presence(request.Getenv) != host.Unattended {
		return false
	}
	return request.Flags == nil || slices.ContainsFunc(request.Flags(name), func(argument string) bool {
		flag, _, _ := strings.Cut(argument, "=")
		return slices.Contains(lockingFlags, flag)
	})
}
