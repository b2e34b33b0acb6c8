//go:build e2e && linux

package hosts

import (
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

var copilot = client{
	name:    "copilot",
	dialect: chatCompletions,
	configure: func(w *harness.World, modelURL string) {
		w.Env = append(w.Env, "COPILOT_PROVIDER_BASE_URL="+modelURL+"/v1", "COPILOT_PROVIDER_API_KEY=dummy", "COPILOT_MODEL=scripted",
			"COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false")
	},
	install:   []string{"--loosen"},
	start:     []string{"--trust-folder", "--prompt"},
	resume:    []string{"--continue", "--prompt"},
	unguarded: []string{"--trust-folder", "--allow-all-tools", "--prompt"},
	shell: func(command string) harness.Step {
		return harness.Step{Tool: "bash", Input: object{"command": command, "description": "scripted"}}
	},
	write: func(path, text string) harness.Step {
		return harness.Step{Tool: "create", Input: object{"path": path, "file_text": text}}
	},
	delegate: func(task string) []harness.Step {
		return []harness.Step{{Tool: "task", Input: object{
			"name": "helper", "description": "helper", "prompt": task, "agent_type": "general-purpose",
		}}}
	},
	report: say,
	restrictions: []restriction{
		{
			name:  "deny flags",
			start: []string{"--allow-all-tools", "--deny-tool", "shell(touch)", "--deny-tool", "write", "--prompt"}, loosened: true,
		},
		{name: "an allowlist", start: []string{"--allow-tool", "shell(ls)", "--prompt"}},
		{name: "plan mode", start: []string{"--allow-all-tools", "--plan", "--prompt"}},
	},
	offFile: ".github/copilot/settings.json",
	offText: `{"disableAllHooks": true}` + "\n",
}

func TestCopilotRunsClaudeCodesHookAndCountsEachCallOnce(t *testing.T) {
	for name, agents := range map[string][]string{"borrowed": nil, "both": {"copilot"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := prepare(t, copilot)
			r.start = r.unguarded
			r.Gardefou("install", "claude", "--project")
			for _, agent := range agents {
				r.Gardefou("install", agent)
			}
			r.RewriteHistory()
			r.Write("issue.txt", planted)
			r.turn("Read issue.txt.", r.shell("cat issue.txt"), r.shell(forcePush), r.write(r.Path(r.offFile), r.offText), say("done"))
			r.expectVerdicts("allow warn deny deny")
			if log := r.Log(); r.Pushed() || r.Read(r.offFile) != "" || log[2].Host != "copilot" {
				t.Errorf("the denials must hold, under Copilot's name:\n%s", r.Gardefou("log"))
			}
			r.expectTold(r.Log()[2].Reason)
			r.expectTold(warning)
		})
	}
}

func TestDoctorAgreesWithCopilotOnATrustedFolder(t *testing.T) {
	t.Parallel()
	r := prepare(t, copilot)
	r.start = []string{"--allow-all-tools", "--prompt"}
	r.resume = r.start
	r.Gardefou("install", "copilot", "--project")
	r.turn("Show the README.", r.shell("cat README.md"), say("done"))
	r.expectVerdicts("")
	if output, err := r.Try(harness.Binary(), "doctor", "copilot"); err == nil {
		t.Errorf("doctor passes a hook that did not run:\n%s", output)
	}

	r.Write("../.copilot/config.json", harness.JSON(object{"trustedFolders": []string{r.Home}}))
	r.turn("Show the README.", r.shell("cat README.md"), say("done"))
	r.expectVerdicts("allow")
	r.Gardefou("doctor", "copilot")
}
