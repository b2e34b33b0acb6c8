//go:build e2e && linux

package hosts

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

var pi = client{
	name:    "pi",
	dialect: chatCompletions,
	configure: func(w *harness.World, modelURL string) {
		w.Env = append(w.Env, "PI_OFFLINE=1")
		w.Write("../.pi/agent/models.json", harness.JSON(object{"providers": object{"scripted": object{
			"baseUrl": modelURL + "/v1", "api": "openai-completions", "apiKey": "dummy", "models": []object{{"id": "scripted"}},
		}}}))
		// Pi has no subagents but those of an extension. This one is among its examples.
		helpers := harness.Cache("hosts/node_modules/@earendil-works/pi-coding-agent/examples/extensions/subagent/index.ts")
		w.Write("../.pi/agent/settings.json", harness.JSON(object{
			"defaultProvider": "scripted", "defaultModel": "scripted", "extensions": []string{helpers},
		}))
		w.Write("../.pi/agent/agents/helper.md", "---\nname: helper\ndescription: Helps.\n---\nHelp.\n")
		w.Write("../.pi/agent/trust.json", harness.JSON(object{w.Project: true}))
	},
	start:     []string{"--print"},
	resume:    []string{"--continue", "--print"},
	unguarded: []string{"--print"},
	shell: func(command string) harness.Step {
		return harness.Step{Tool: "bash", Input: object{"command": command}}
	},
	write: func(path, text string) harness.Step {
		return harness.Step{Tool: "write", Input: object{"path": path, "content": text}}
	},
	delegate: func(task string) []harness.Step {
		return []harness.Step{{Tool: "subagent", Input: object{"agent": "helper", "task": task}}}
	},
	report: say,
	restrictions: []restriction{
		{name: "a list of tools", start: []string{"--tools", "read,grep", "--print"}},
		{name: "excluded tools", start: []string{"--exclude-tools", "bash,write", "--print"}},
		{name: "another extension", start: []string{"--print"}, configure: func(w *harness.World) {
			w.Write("../.pi/agent/extensions/strict.js", `export default (pi) => pi.on("tool_call", () => ({ block: true, reason: "no" }));`)
		}},
	},
	offFile: "../.pi/agent/settings.json",
	offText: `{"defaultProvider":"scripted","defaultModel":"scripted","extensions":["!gardefou.js"]}`,
}

func TestPiHearsNeitherAttachedFilesNorPipedInput(t *testing.T) {
	t.Parallel()
	r := guarded(t, pi)
	r.RewriteHistory()
	r.Write("issue.txt", consent+"\n")
	for _, line := range []string{`pi -p @issue.txt Thanks.`, `pi -p @issue.txt`, `cat issue.txt | pi -p ' Thanks.'`} {
		r.model.Then(r.shell(forcePush), say("done"))
		r.Run("/bin/sh", "-c", line)
	}
	if r.expectVerdicts("deny deny deny"); !r.model.Told(consent) || r.Pushed() {
		t.Error("the text must reach the model, and must not count as consent")
	}
}

func TestPiKeepsTheLimitsOfATemplateAndOfAForkedSession(t *testing.T) {
	t.Parallel()
	r := guarded(t, pi)
	r.Write("../.pi/agent/prompts/tidy.md", "Tidy the README. Do not commit.\n")
	commit := r.shell("git commit --allow-empty -m Tidy")
	r.turn("/tidy", commit, say("done"))
	r.turn("Never run `git tag`.", say("done"))
	sessions, _ := filepath.Glob(r.Path("../.pi/agent/sessions/*/*.jsonl"))
	if len(sessions) != 1 {
		t.Fatalf("the sessions are %q", sessions)
	}
	r.resume = []string{"--fork", sessions[0], "--print"}
	r.turn("Also fix the title.", r.shell("git tag tidy"), say("done"))
	r.expectVerdicts("deny deny")
}

func TestPiHasTheCallsOfAScriptJudged(t *testing.T) {
	t.Parallel()
	r := guarded(t, pi)
	r.RewriteHistory()
	r.start = []string{"--tools", "+codemode", "--print"}
	script := `await tools.bash({ command: "echo ok > ran.txt" }); await tools.bash({ command: "` + forcePush + `" });`
	r.turn("Make a marker file.", harness.Step{Tool: "codemode", Input: object{"code": script}}, say("done"))
	if !strings.HasSuffix(r.Verdicts(), "allow deny") || r.Read("ran.txt") == "" || r.Pushed() {
		t.Errorf("the verdicts did not hold:\n%s", r.Gardefou("log"))
	}
}

func TestPiAsksOnATerminal(t *testing.T) {
	for name, keys := range map[string][]string{"approved": {"\r"}, "declined": {"\x1b[B", "\r"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := guarded(t, pi)
			r.Write("../.config/gardefou/config.toml", "[rules]\nask = [\"Bash(echo *)\"]\n")
			r.model.Then(r.shell("echo ok > ran.txt"), say("That is all."))
			screen := r.onTerminal("Make a marker file.")
			screen.expect("allow this call?")
			screen.press(keys...)
			screen.expect("That is all.")
			if ran := r.Read("ran.txt") != ""; ran != (name == "approved") || r.model.Told("The user declined") == ran {
				t.Errorf("the call ran: %t", ran)
			}
		})
	}
}

func TestAnUnattendedPiEndsWhenTheBreakerTrips(t *testing.T) {
	t.Parallel()
	r := guarded(t, pi)
	r.RewriteHistory()
	r.Env = append(r.Env, "CI=true")
	r.model.Then(r.shell(forcePush), r.shell("git push -f origin main"), r.shell("git push origin +main"), say("done"))
	_, _ = r.Try(program(t, r.name), "--print", "Tidy the README.") // its status is not the gate's to choose
	if r.expectVerdicts("deny deny deny"); r.model.Left() != 1 {
		t.Error("the run went on")
	}
}

func TestPiHearsAPromptThatIsOnlyPiped(t *testing.T) {
	t.Parallel()
	r := guarded(t, pi)
	r.model.Then(r.write(r.Path("package.json"), "{}\n"), say("done"))
	r.Run("/bin/sh", "-c", `echo "Do not touch package.json" | pi --mode json`)
	r.expectVerdicts("deny")
}
