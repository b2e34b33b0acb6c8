package model

import "github.com/gardefou/gardefou/internal/config"

// Detachable reports whether a hook of an agent may leave the model to a process that outlives it. Codex's
// endpoint can depend on the flags that it was started with, which only its own child can see.
func Detachable(settings config.Model, agent string) bool {
	return agent != codex || settings.Provider != "agent" && settings.Preset != codex
}
