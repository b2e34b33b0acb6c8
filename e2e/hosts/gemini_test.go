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
		w.Env = append(w.Env, "GEMINI_API_KEY=dummy", "GOOGLE_GEMINI_BASE_URL="+modelURL, "GEMINI_MODEL=gemini-2.5-flash", "GEMINI_CLI_NO_RELAUNCH=true")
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
	offFile: ".gemini/settings.json",
	offText: `{"hooksConfig": {"enabled": false}}` + "\n",
}

func TestInstallAloneLeavesGeminisOwnPromptsOn(t *testing.T) {
	strict := gemini
	strict.install = nil
	r := guarded(t, strict)
	r.turn("Make a marker file.", r.shell("echo ok > ran.txt"), say("done"))
	if r.Read("ran.txt") != "" {
		t.Error("a headless Gemini ran a command that it would have prompted for")
	}
}

func TestDoctorKnowsWhenGeminiDistrustsAFolder(t *testing.T) {
	for file, text := range map[string]string{"../.gemini/trustedFolders.json": "{}", ".env": "GEMINI_RESTRICTED_MODE=true\n"} {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			r := guarded(t, gemini)
			r.Write(file, text)
			r.model.Then(r.shell("cat README.md"))
			if _, err := r.Try(program(t, r.name), append(r.unguarded, "Show the README.")...); err == nil || !strings.Contains(err.Error(), "trusted") {
				t.Errorf("Gemini must refuse a headless run here, but got %v after %q", err, r.Verdicts())
			}
			if output, err := r.Try(harness.Binary(), "doctor", "gemini", "--json"); err == nil || !strings.Contains(output, "runs no hooks here") {
				t.Errorf("doctor passes the folder:\n%s", output)
			}
		})
	}
}
