package hosttest

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
)

// Installable is a host whose hook can be registered.
type Installable interface {
	host.Host
	host.Installer
}

// Setup returns a setup for the user's settings, with a binary whose path needs quoting.
func Setup(h host.Host, env host.Env) host.Setup {
	return host.Setup{Env: env, Command: []string{"/opt/dev's tools/gardefou", "hook", h.Profile().Name, "--home", env.Home}}
}

// Apply makes and carries out a plan, and reports whether that changed anything.
func Apply(t *testing.T, planner func(host.Setup) (host.Plan, error), setup host.Setup) bool {
	t.Helper()
	plan, err := planner(setup)
	if err != nil {
		t.Fatal(err)
	}
	for _, change := range plan.Changes {
		if err := change.Apply(); err != nil {
			t.Fatal(err)
		}
	}
	return slices.ContainsFunc(plan.Changes, host.Change.Alters)
}

// RoundTrip checks that installing twice changes nothing, that the canary is a call which a denial stops, and
// that uninstalling gives every file under the home folder back as it was.
func RoundTrip(t *testing.T, h Installable, setup host.Setup) {
	t.Helper()
	before := files(t, setup.Home)
	moved := setup
	moved.Command = append([]string{"/old/gardefou"}, setup.Command[1:]...)
	if !Apply(t, h.Install, moved) || !Apply(t, h.Install, setup) || Apply(t, h.Install, setup) {
		t.Error("a new command must change the settings, and the same one must not")
	}

	health := h.Health(setup.Env, filepath.Join(setup.Home, "project"))
	canary := Decode(t, h, host.Request{Env: setup.Env}, string(health.Canary))
	if len(health.Command) < len(setup.Command) || !slices.Equal(health.Command[:len(setup.Command)], setup.Command) {
		t.Errorf("the registered command is %q", health.Command)
	}
	if canary.Kind != host.Call || canary.Action.Command != host.CanaryCommand || canary.Session.ID != host.CanaryRun {
		t.Errorf("the canary is %+v", canary)
	}
	for _, verdict := range []action.Verdict{action.Deny, action.Allow} {
		output := h.Encode(canary, host.Answer{Decision: action.Decision{Verdict: verdict, Reason: "why"}})
		if health.Denied(output) != (verdict == action.Deny) {
			t.Errorf("Denied misreads %s", output)
		}
	}

	Apply(t, h.Uninstall, setup)
	if after := files(t, setup.Home); !maps.Equal(before, after) {
		t.Errorf("uninstalling left %q, want %q", after, before)
	}
	if Apply(t, h.Uninstall, setup) {
		t.Error("uninstalling again changed something")
	}
	Diagnoses(t, h, setup.Env, "not registered")
}

// Diagnoses checks that the folder "project" under the home folder has just one problem, which holds want and
// has a fix. If want is empty it must have none.
func Diagnoses(t *testing.T, h host.Installer, env host.Env, want string) {
	t.Helper()
	problems := h.Health(env, filepath.Join(env.Home, "project")).Problems
	if want == "" && len(problems) == 0 {
		return
	}
	if want == "" || len(problems) != 1 || !strings.Contains(problems[0].What, want) || problems[0].Fix == "" {
		t.Errorf("the problems are %q, want %q", problems, want)
	}
}

func files(t *testing.T, root string) map[string]string {
	found := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[path] = Read(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}
