package opencode

import (
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/plugin"
)

// Encode implements host.Host.
func (Host) Encode(event host.Event, answer host.Answer) []byte { return plugin.Encode(event, answer) }
