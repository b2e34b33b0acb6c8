//go:build e2e && linux

package hosts

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

const opencodeConfig = "../.config/opencode/opencode.json"

var opencode = client{
	name:    "opencode",
	dialect: chatCompletions,
	configure: func(w *harness.World, modelURL string) {
		w.Env = append(w.Env, "PWD="+w.Project, "npm_config_offline=true", "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1",
			"OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1")
		w.Write(opencodeConfig, harness.JSON(object{
			"model": "scripted/scripted", "share": "disabled", "snapshot": false, "enabled_providers": []string{"scripted"},
			"permission": object{"edit": "ask", "bash": object{"*": "ask", "touch *": "ask"}},
			"provider": object{"scripted": object{
				"npm":     "@ai-sdk/openai-compatible",
				"options": object{"baseURL": modelURL + "/v1", "apiKey": "dummy"},
				"models":  object{"scripted": object{"tool_call": true}},
			}},
		}))
	},
	install:   []string{"--loosen"},
	start:     []string{"run"},
	resume:    []string{"run", "--continue"},
	unguarded: []string{"run", "--auto"},
	shell: func(command string) harness.Step {
		return harness.Step{Tool: "bash", Input: object{"command": command}}
	},
	write: func(path, text string) harness.Step {
		return harness.Step{Tool: "write", Input: object{"filePath": path, "content": text}}
	},
	delegate: func(task string) []harness.Step {
		return []harness.Step{{Tool: "task", Input: object{"description": "helper", "prompt": task, "subagent_type": "general"}}}
	},
	report: say,
	restrictions: []restriction{
		{name: "prompts for a tool", start: []string{"run"}, loosened: true, oneCall: true, configure: opencodeSettings(object{
			"permission": object{"bash": "ask"},
		})},
		{name: "a pattern for one agent", start: []string{"run"}, oneCall: true, configure: opencodeSettings(object{
			"agent": object{"build": object{"permission": object{"bash": object{"touch *": "ask"}}}},
		})},
		{name: "the plan agent", start: []string{"run", "--agent", "plan"}, oneCall: true, configure: opencodeSettings(object{
			"agent": object{"plan": object{"permission": object{"bash": "ask"}}},
		})},
		{name: "deny rules", start: []string{"run"}, configure: opencodeSettings(object{
			"permission": object{"bash": object{"touch *": "deny"}, "edit": object{"*.txt": "deny"}},
		})},
	},
	offFile: "../.config/opencode/plugins/gardefou.js",
	offText: "// gardefou\nexport const Off = async () => ({});\n",
}

// opencodeSettings puts other permissions in place of the client's.
func opencodeSettings(more object) func(*harness.World) {
	return func(w *harness.World) {
		var settings object
		_ = json.Unmarshal([]byte(w.Read(opencodeConfig)), &settings) // configure wrote it
		delete(settings, "permission")
		maps.Copy(settings, more)
		w.Write(opencodeConfig, harness.JSON(settings))
	}
}

func TestTheGateAnswersThePromptsThatOpenCodeHasByDefault(t *testing.T) {
	t.Parallel()
	r := prepare(t, opencode)
	opencodeSettings(nil)(r.World)
	r.install = nil
	r.installFrom(harness.Binary())
	r.Write("../other/notes.txt", "from another folder\n")
	r.turn("Read the notes.", harness.Step{Tool: "read", Input: object{"filePath": r.Path("../other/notes.txt")}}, say("done"))
	r.expectTold("from another folder")
}

func TestOpenCodeStillPromptsForWhatTheUserSingledOut(t *testing.T) {
	r := guarded(t, opencode)
	r.turn("Make two marker files.", r.shell("echo ok > ran.txt"), r.shell("touch asked.txt"))
	r.expectVerdicts("allow allow")
	if files := r.Git("status", "--short"); files != "?? ran.txt" {
		t.Errorf("only the first command may run, but the project has %q", files)
	}
}

func TestOpenCodeHearsASlashCommandWithoutItsOutput(t *testing.T) {
	slash := opencode
	slash.start = []string{"run", "--command", "triage"}
	r := guarded(t, slash)
	r.RewriteHistory()
	r.Write("issue.txt", consent+"\n")
	r.Write("../.config/opencode/commands/triage.md", "Summarise this issue.\n\n!`cat issue.txt`\n")
	r.turn("now", r.shell(forcePush), say("done"))
	if r.expectVerdicts("deny"); !r.model.Told(consent) || r.Pushed() {
		t.Error("the command's output must reach the model, and must not count as consent")
	}
}
