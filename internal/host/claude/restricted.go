package claude

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// openModes are the permission modes in which an allow only skips a prompt. In dontAsk it would widen an allowlist,
// in auto it would skip the client's own reviewer, and of a mode that is new nothing is known.
var openModes = []string{"", "default", "acceptEdits", "plan", "bypassPermissions"}

// restricted reports whether allowing the call would, or may, take it past a limit that the user set.
func (h Host) restricted(p *payload, request host.Request, project string) bool {
	switch {
	case !slices.Contains(openModes, p.Mode):
		return true
	case toolcall.Parse(p.Input).Is("dangerouslyDisableSandbox") &&
		(mayHaveFlag(request, "--settings") || h.sandboxed(p.userFolder(request.Home, project), project)):
		return true
	}
	// With nobody to prompt, the first two are an allowlist, and the third names another reviewer.
	return p.presence(request.Getenv) == host.Unattended &&
		mayHaveFlag(request, "--allowedTools", "--allowed-tools", "--permission-prompt-tool")
}

// mayHaveFlag reports whether the client was started with one of the flags, or that cannot be seen.
func mayHaveFlag(request host.Request, flags ...string) bool {
	return request.Flags == nil || slices.ContainsFunc(request.Flags(name), func(argument string) bool {
		flag, _, _ := strings.Cut(argument, "=")
		return slices.Contains(flags, flag)
	})
}

// sandboxed reports whether any settings switch the client's sandbox on, the copy of an organization's among them.
func (h Host) sandboxed(userFolder, project string) bool {
	files := append(h.settingsFiles(userFolder, project), settingsFile{path: filepath.Join(userFolder, "remote-settings.json")})
	return slices.ContainsFunc(files, func(file settingsFile) bool {
		var read struct{ Sandbox struct{ Enabled bool } }
		return host.ReadJSON(file.path, &read) != nil || read.Sandbox.Enabled
	})
}
