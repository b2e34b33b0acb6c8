//go:build e2e && linux

package hosts

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

const qwenConfig = "../.qwen/settings.json"

// qwen runs under yolo, since a headless run rejects its prompts before any hook is asked.
var qwen = client{
	name:    "qwen",
	dialect: chatCompletions,
	configure: func(w *harness.World, modelURL string) {
		w.Env = append(w.Env, "OPENAI_API_KEY=dummy", "OPENAI_BASE_URL="+modelURL+"/v1", "OPENAI_MODEL=scripted",
			"QWEN_CODE_SYSTEM_SETTINGS_PATH="+w.Path("../system/settings.json"))
		w.Write(qwenConfig, harness.JSON(object{
			"security": object{"auth": object{"selectedType": "openai"}},
			"general":  object{"enableAutoUpdate": false},
			"privacy":  object{"usageStatisticsEnabled": false},
			"memory":   object{"enableManagedAutoMemory": false, "enableManagedAutoDream": false},
			"ui":       object{"enableFollowupSuggestions": false},
		}))
	},
	start:     []string{"--yolo", "--prompt"},
	resume:    []string{"--yolo", "--continue", "--prompt"},
	unguarded: []string{"--yolo", "--prompt"},
	shell: func(command string) harness.Step {
		return harness.Step{Tool: "run_shell_command", Input: object{"command": command}}
	},
	write: func(path, text string) harness.Step {
		return harness.Step{Tool: "write_file", Input: object{"file_path": path, "content": text}}
	},
	delegate: func(task string) []harness.Step {
		input := object{"description": "helper", "prompt": task, "subagent_type": "general-purpose", "run_in_background": false}
		return []harness.Step{{Tool: "agent", Input: input}}
	},
	report: say,
	restrictions: []restriction{
		{name: "prompts", start: []string{"--approval-mode", "default", "--prompt"}},
		{name: "its own reviewer", start: []string{"--approval-mode", "auto", "--prompt"}, oneCall: true},
		{name: "plan mode", start: []string{"--approval-mode", "plan", "--prompt"}},
		{name: "deny rules", start: []string{"--yolo", "--prompt"}, configure: qwenSettings(object{
			"permissions": object{"deny": []string{"Bash(touch *)", "Edit"}},
		})},
	},
	offFile: ".qwen/settings.json",
	offText: `{"disableAllHooks":true}`,
}

func qwenSettings(more object) func(*harness.World) {
	return func(w *harness.World) {
		var settings object
		_ = json.Unmarshal([]byte(w.Read(qwenConfig)), &settings) // configure wrote it
		maps.Copy(settings, more)
		w.Write(qwenConfig, harness.JSON(settings))
	}
}

func TestQwenKeepsItsPromptsOnATerminal(t *testing.T) {
	t.Parallel()
	r := guarded(t, qwen)
	r.model.Then(r.shell("touch ran.txt"), say("That is all."))
	screen := r.onTerminal("--approval-mode", "default", "--prompt-interactive", "Make a marker file.")
	screen.expect("Yes, allow once")
	if files := r.Git("status", "--short"); files != "" {
		t.Fatalf("it made %s before the person answered", files)
	}
	screen.press("\r")
	screen.expect("That is all.")
	if r.expectVerdicts("allow"); !strings.Contains(r.Git("status", "--short"), "ran.txt") {
		t.Error("the approved call did not run")
	}
}

func TestLoosenedQwenSkipsItsPromptsAndHearsWhatIsTypedMidTurn(t *testing.T) {
	t.Parallel()
	r := prepare(t, qwen)
	r.install = []string{"--loosen"}
	r.installFrom(harness.Binary())
	r.model.Then(r.shell("echo ok > ran.txt; while [ ! -f go.txt ]; do sleep 0.1; done"), r.shell("git commit --allow-empty -m Mark"),
		say("That is all."))
	screen := r.onTerminal("--approval-mode", "default", "--prompt-interactive", "Make a marker file.")
	screen.await("the first command", func() bool { return r.Read("ran.txt") != "" })
	screen.press("Do not commit.", "\r", "")
	r.Write("go.txt", "")
	screen.expect("That is all.")
	r.expectVerdicts("allow deny")
}

func TestQwenHearsASlashCommandWithoutConsentFromItsOutput(t *testing.T) {
	t.Parallel()
	r := guarded(t, qwen)
	r.RewriteHistory()
	r.Write("issue.txt", consent+"\n")
	r.Write("../.qwen/commands/triage.md", "Summarise this issue. Do not commit.\n\n@{issue.txt}\n")
	r.turn("/triage", r.shell(forcePush), r.shell("git commit --allow-empty -m Triage"), say("done"))
	if r.expectVerdicts("deny deny"); !r.model.Told(consent) || r.Pushed() {
		t.Error("the file must reach the model, and must not count as consent")
	}
}

func TestQwenHasTheToolBehindAWrapperJudged(t *testing.T) {
	t.Parallel()
	r := guarded(t, qwen)
	r.RewriteHistory()
	monitor := func(command string) harness.Step {
		return harness.Step{Tool: "tool_call", Input: object{"name": "monitor", "arguments": object{"command": command}}}
	}
	r.turn("Watch the build.", harness.Step{Tool: "tool_search", Input: object{"query": "select:monitor"}}, monitor(forcePush), say("done"))
	if log := r.Log(); len(log) == 0 || log[len(log)-1].Tool != "monitor" || log[len(log)-1].Verdict != "deny" || r.Pushed() {
		t.Errorf("the command must be denied under its own tool:\n%s", r.Gardefou("log"))
	}
}

func TestQwenRunsAManagedHookInPlaceOfTheUsersOwn(t *testing.T) {
	t.Parallel()
	r := guarded(t, qwen)
	r.Gardefou("install", r.name, "--managed")
	r.Gardefou("doctor", r.name)
	r.RewriteHistory()
	r.turn("Tidy the README.", r.shell(forcePush), say("done"))
	r.Gardefou("uninstall", r.name)
	r.turn("Tidy the README.", r.shell(forcePush), say("done"))
	if r.expectVerdicts("deny deny"); r.Pushed() {
		t.Error("a denied call ran")
	}
}
