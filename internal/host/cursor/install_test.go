package cursor

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host/hosttest"
)

func TestRoundTrip(t *testing.T) {
	h := Host{System: t.TempDir()}
	setup := hosttest.Setup(h, hosttest.Env(t))
	hosttest.RoundTrip(t, h, setup)
	hosttest.Write(t, h.hooksFile(setup), "{\n  \"version\": 1,\n  \"hooks\": {\n    \"stop\": [{\"command\": \"./mine.sh\"}]\n  }\n}\n")
	hosttest.RoundTrip(t, h, setup)
	setup.Managed = true
	hosttest.RoundTrip(t, h, setup)
	setup.Managed, setup.Project = false, filepath.Join(setup.Home, "project")
	hosttest.RoundTrip(t, h, setup)
}

func TestHealth(t *testing.T) {
	h := Host{System: t.TempDir()}
	setup := hosttest.Setup(h, hosttest.Env(t))
	hosttest.Apply(t, h.Install, setup)
	sound := hosttest.Read(t, h.hooksFile(setup))
	for want, change := range map[string][2]string{
		"":                 {"", ""},
		"would run if":     {"true", "false"},
		"only for":         {`"failClosed"`, `"matcher": "Shell", "failClosed"`},
		"times out":        {"60", "5"},
		"registered for s": {`"stop"`, `"sessionEnd"`},
	} {
		hosttest.Write(t, h.hooksFile(setup), strings.ReplaceAll(sound, change[0], change[1]))
		hosttest.Diagnoses(t, h, setup.Env, want)
	}
}
