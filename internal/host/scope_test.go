package host_test

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

func TestTheHookOfTheHighestRankAnswersAndNoneCountsTwice(t *testing.T) {
	for _, name := range []string{"claude", "codex", "gemini", "opencode", "copilot"} {
		t.Run(name, func(t *testing.T) {
			system := t.TempDir()
			h := dialects(system)[name].host.(hosttest.Installable)
			env := hosttest.Env(t, "GEMINI_CLI_SYSTEM_SETTINGS_PATH="+filepath.Join(system, "settings.json"))
			project := filepath.Join(env.Home, "project")
			for _, setup := range []host.Setup{
				{Env: env, Project: project, Shared: true, Command: []string{"gardefou", "hook", name, host.SharedFlag}},
				hosttest.Setup(h, env),
				{Env: env, Managed: true, Command: []string{"/usr/bin/gardefou", "hook", name, host.ManagedFlag}},
			} {
				if _, err := h.Install(setup); name == "opencode" && errors.Is(err, host.ErrNotManaged) {
					continue
				}
				hosttest.Apply(t, h.Install, setup)
				health := h.Health(env, project)
				twice := slices.ContainsFunc(health.Problems, func(p host.Problem) bool { return strings.Contains(p.What, "twice") })
				if host.Rank(health.Command) != host.Rank(setup.Command) || health.Command == nil || twice {
					t.Errorf("after installing %q, %q answers, with %q", setup.Command, health.Command, health.Problems)
				}
				defer func() {
					if !hosttest.Apply(t, h.Uninstall, setup) {
						t.Errorf("%q was not there to uninstall", setup.Command)
					}
				}()
			}
		})
	}
}
