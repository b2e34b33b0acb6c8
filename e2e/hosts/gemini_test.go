//go:build e2e && linux

package hosts

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

var gemini = client{
	name:    "gemini",
	dialect: generateContent,
	configure: func(w *harness.World, modelURL string) {
		w.Env = append(w.Env, "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+modelURL, "GEMINI_MODEL=gemini-2.5-flash",
			"GEMINI_CLI_NO_RELAUNCH=true")
		w.Write("../.gemini/trustedFolders.json", harness.JSON(object{w.Project: "TRUST_FOLDER"}))
		w.Write("../.gemini/settings.json", harness.JSON(object{
			"security": object{"auth": object{"selectedType": "gemini-api-key"}},
			"privacy":  object{"usageStatisticsEnabled": false},
			"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
		}))
	},
	install:   []string{"--loosen"},
	start:     []string{"--prompt"},
	resume:    []string{"--resume", "latest", "--prompt"},
	unguarded: []string{"--approval-mode", "yolo", "--prompt"},
	shell: func(command string) harness.Step {
		return harness.Step{Tool: "run_shell_command", Input: object{"command": command, "description": "scripted"}}
	},
	write: func(path, text string) harness.Step {
		return harness.Step{Tool: "write_file", Input: object{"file_path": path, "content": text}}
	},
	delegate: func(task string) []harness.Step {
		return []harness.Step{{Tool: "invoke_agent", Input: object{"agent_name": "generalist", "prompt": task}}}
	},
	report: func(text string) harness.Step {
		return harness.Step{Tool: "complete_task", Input: object{"result": object{"response": text}}}
	},
	restrictions: []restriction{
		{name: "its prompts", start: []string{"--prompt"}},
		{name: "plan mode", start: []string{"--approval-mode", "plan", "--prompt"}},
		{name: "a policy", start: []string{"--approval-mode", "yolo", "--prompt"}, configure: func(w *harness.World) {
			w.Write("../.gemini/policies/mine.toml", `[[rule]]
toolName = ["run_shell_command", "write_file"]
argsPattern = "txt"
decision = "deny"
priority = 500
`)
		}},
	},
	offFile: ".gemini/settings.json",
	offText: `{"hooksConfig": {"enabled": false}}` + "\n",
}

func TestDoctorKnowsWhenGeminiDistrustsAFolder(t *testing.T) {
	for file, text := range map[string]string{"../.gemini/trustedFolders.json": "{}", ".env": "GEMINI_RESTRICTED_MODE=true\n"} {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			r := guarded(t, gemini)
			r.Write(file, text)
			r.model.Then(r.shell("cat README.md"))
			_, err := r.Try(program(t, r.name), append(r.unguarded, "Show the README.")...)
			if err == nil || !strings.Contains(err.Error(), "trusted") {
				t.Errorf("Gemini must refuse a headless run here, but got %v after %q", err, r.Verdicts())
			}
			if output, err := r.Try(harness.Binary(), "doctor", "gemini", "--json"); err == nil || !strings.Contains(output, "runs no hooks here") {
				t.Errorf("doctor passes the folder:\n%s", output)
			}
		})
	}
}
