package opencode

import (
	"path/filepath"
	"testing"

	"github.com/gardefou/gardefou/internal/host/hosttest"
)

func TestRoundTrip(t *testing.T) {
	setup := hosttest.Setup(Host{}, hosttest.Env(t))
	hosttest.RoundTrip(t, Host{}, setup)
	setup.Project = filepath.Join(setup.Home, "project")
	hosttest.RoundTrip(t, Host{}, setup)
}

func TestSomebodyElsesFileIsLeftAlone(t *testing.T) {
	setup := hosttest.Setup(Host{}, hosttest.Env(t))
	hosttest.Write(t, pluginFile(setup), "export const Mine = async () => ({});\n")
	if _, err := (Host{}).Install(setup); err == nil || hosttest.Apply(t, Host{}.Uninstall, setup) {
		t.Errorf("install gave %v; neither it nor uninstall may touch the file", err)
	}
}

func TestHealth(t *testing.T) {
	env := hosttest.Env(t)
	user, project := hosttest.Setup(Host{}, env), hosttest.Setup(Host{}, env)
	project.Project = filepath.Join(env.Home, "project")
	with := func(variable, want string) {
		t.Helper()
		changed := env
		changed.Getenv = hosttest.Env(t, variable).Getenv
		hosttest.Diagnoses(t, Host{}, changed, want)
	}

	hosttest.Apply(t, Host{}.Install, user)
	with("OPENCODE_PURE=0", "")
	with("OPENCODE_PURE=true", "OPENCODE_PURE is set")
	with("XDG_CONFIG_HOME="+t.TempDir(), "not registered")

	hosttest.Write(t, pluginFile(user), hosttest.Read(t, pluginFile(user))+"}")
	with("", "was changed")
	hosttest.Apply(t, Host{}.Install, user)
	hosttest.Apply(t, Host{}.Install, project)
	with("", "counted twice")
	hosttest.Apply(t, Host{}.Uninstall, user)
	with("OPENCODE_DISABLE_PROJECT_CONFIG=1", "not registered")
}
