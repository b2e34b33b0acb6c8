//go:build e2e && linux

package hosts

import (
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
