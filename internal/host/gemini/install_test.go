package gemini

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

func isolated(t *testing.T) (env host.Env, system string) {
	system = filepath.Join(t.TempDir(), "settings.json")
	env = hosttest.Env(t, "GEMINI_CLI_SYSTEM_SETTINGS_PATH="+system)
	hosttest.Write(t, filepath.Join(env.Home, ".gemini/trustedFolders.json"), `{"/":"TRUST_FOLDER"}`)
	return env, system
}

func TestRoundTrip(t *testing.T) {
	for _, settings := range []string{"", "{\n  // mine\n  \"general\": {\"vimMode\": true}\n}\n",
		`{"general":{"defaultApprovalMode":"auto_edit"}}`} {
		for _, loosen := range []bool{false, true} {
			env, _ := isolated(t)
			setup := hosttest.Setup(Host{}, env)
			if loosen {
				setup.Command = append(setup.Command, host.LoosenFlag)
			}
			if settings != "" {
				hosttest.Write(t, locations.File(setup), settings)
			}
			hosttest.RoundTrip(t, Host{}, setup)
			setup.Project = filepath.Join(env.Home, "project")
			hosttest.RoundTrip(t, Host{}, setup)
		}
	}
}

func TestOnlyTheFlagLoosens(t *testing.T) {
	env, _ := isolated(t)
	for _, loosen := range []bool{false, true, false} {
		setup := hosttest.Setup(Host{}, env)
		if loosen {
			setup.Command = append(setup.Command, host.LoosenFlag)
		}
		hosttest.Apply(t, Host{}.Install, setup)
		_, err := os.Stat(policyFile(env))
		if mode := strings.Contains(hosttest.Read(t, locations.File(setup)), autoEdit); (err == nil) != loosen || mode != loosen {
			t.Errorf("loosen %v: policy %v, mode set %v", loosen, err, mode)
		}
	}
}

func TestHealth(t *testing.T) {
	const user, project, off = ".gemini/settings.json", "project/.gemini/settings.json", `{"hooksConfig":{"enabled":false}}`
	for _, c := range []struct{ name, file, old, text, want string }{
		{"sound", project, "", `{"hooksConfig":{"disabled":["other"]}}`, ""},
		{"off in the project", project, "", off, project + " switches all hooks off"},
		{"off for the user", user, "{", `{"hooksConfig":{"enabled":false},`, "switches all hooks off"},
		{"off for the machine", "", "", off, "switches all hooks off"},
		{"disabled by name", project, "", `{"hooksConfig":{"disabled":["gardefou"]}}`, "disables the hook"},
		{"distrusted folder", ".gemini/trustedFolders.json", "", `{"/":"TRUST_FOLDER","$HOME":"DO_NOT_TRUST"}`, "distrusts this folder"},
		{"trusted within it", ".gemini/trustedFolders.json", "", `{"$HOME/project":"TRUST_FOLDER","$HOME":"DO_NOT_TRUST"}`, ""},
		{"no word on trust", ".gemini/trustedFolders.json", "", `{"$HOME/other":"TRUST_FOLDER"}`, "not trusted this folder yet"},
		{"distrusted by a variable", "project/.gemini/.env", "", "A=1\r\nGEMINI_CLI_TRUST_WORKSPACE = 'false'\r\n",
			"sets GEMINI_CLI_TRUST_WORKSPACE"},
		{"a variable in a comment", "project/.env", "", "# GEMINI_RESTRICTED_MODE=true\n", ""},
		{"broken settings", project, "", "{", "settings.json: line 1"},
		{"fails open", user, "exit 2", "exit 1", "would run if the hook"},
		{"seconds for milliseconds", user, "exit 2; }\",\n            \"timeout\": 60000", `exit 2; }", "timeout": 60`, "times out"},
		{"event missing", user, beforeAgent, "BeforeModel", "not registered for BeforeAgent"},
	} {
		t.Run(c.name, func(t *testing.T) {
			env, path := isolated(t)
			hosttest.Apply(t, Host{}.Install, hosttest.Setup(Host{}, env))
			if c.file != "" {
				path = filepath.Join(env.Home, c.file)
			}
			text := strings.ReplaceAll(c.text, "$HOME", env.Home)
			if c.old != "" {
				text = strings.Replace(hosttest.Read(t, path), c.old, c.text, 1)
			}
			hosttest.Write(t, path, text)
			hosttest.Diagnoses(t, Host{}, env, c.want)
		})
	}
}
