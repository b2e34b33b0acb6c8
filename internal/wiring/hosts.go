// Package wiring assembles a gate from its parts, in the same way for the command and for the library.
package wiring

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/claude"
	"github.com/gardefou/gardefou/internal/host/codex"
	"github.com/gardefou/gardefou/internal/host/copilot"
	"github.com/gardefou/gardefou/internal/host/cursor"
	"github.com/gardefou/gardefou/internal/host/gemini"
	"github.com/gardefou/gardefou/internal/host/opencode"
	"github.com/gardefou/gardefou/internal/host/pi"
	"github.com/gardefou/gardefou/internal/host/protocol"
	"github.com/gardefou/gardefou/internal/host/qwen"
)

// Hosts lists every agent that the gate knows.
func Hosts() []host.Host {
	return []host.Host{
		claude.Host{},
		codex.Host{},
		gemini.Host{},
		opencode.Host{},
		copilot.Host{},
		cursor.Host{},
		pi.Host{},
		qwen.Host{},
		protocol.Host{},
	}
}

// Profiles returns the profile of each.
func Profiles() (all []*action.Profile) {
	for _, h := range Hosts() {
		all = append(all, h.Profile())
	}
	return all
}
