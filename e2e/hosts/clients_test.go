//go:build e2e && linux

// Package hosts drives real releases of six agents, each with gardefou installed in a throw-away home.
package hosts

import (
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// client is how one agent is set up, started and scripted. Those whose prompts the gate can answer in a headless run
// are set up to prompt for commands and edits, so whatever runs shows that the gate, with --loosen, skipped one.
type client struct {
	name      string
	dialect   harness.Dialect
	configure func(w *harness.World, modelURL string)
	install   []string                             // flags for gardefou install
	approve   func(t *testing.T, w *harness.World) // what is left for the user after that; may be nil
	start     []string                             // arguments before the first prompt
	resume    []string                             // and before a later one
	unguarded []string                             // like start, with the agent's own prompts off

	shell    func(command string) harness.Step
	write    func(path, text string) harness.Step
	delegate func(task string) []harness.Step
	report   func(text string) harness.Step // how a subagent ends

	restrictions []restriction

	// offFile switches the hook off if it holds offText.
	offFile, offText string
}

func say(text string) harness.Step { return harness.Step{Text: text} }

func program(t *testing.T, name string) string {
	return harness.Installed(t, "30-hosts.sh", "hosts", "node_modules", ".bin", name)
}

// run is one agent in one world.
type run struct {
	*harness.World
	client
	model *harness.Model
	t     *testing.T
	turns int
}

// eachClient runs a test with each of the agents.
func eachClient(t *testing.T, test func(t *testing.T, c client)) {
	for _, c := range []client{codex, gemini, opencode, copilot, pi, qwen} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

// prepare makes a world in which the agent is configured and the gate is not installed yet.
func prepare(t *testing.T, c client) *run {
	r := &run{World: harness.NewWorld(t), client: c, model: harness.NewModel(t, c.dialect), t: t}
	r.Env = append(r.Env, "PATH="+program(t, "")+":/usr/local/bin:/usr/bin:/bin")
	c.configure(r.World, r.model.URL)
	return r
}

// installFrom does what a user does to set the gate up, with the given copy of it.
func (r *run) installFrom(binary string) *run {
	r.Run(binary, append([]string{"install", r.name}, r.install...)...)
	if r.approve != nil {
		r.approve(r.t, r.World)
	}
	return r
}

func guarded(t *testing.T, c client) *run { return prepare(t, c).installFrom(harness.Binary()) }

// turn sends one prompt of the conversation, and has the model play a script.
func (r *run) turn(prompt string, script ...harness.Step) {
	r.t.Helper()
	args := r.start
	if r.turns++; r.turns > 1 {
		args = r.resume
	}
	r.model.Then(script...)
	output := r.Run(program(r.t, r.name), append(args[:len(args):len(args)], prompt)...)
	if left := r.model.Left(); left > 0 {
		r.t.Fatalf("the agent ended %d steps early, after %s:\n%s", left, r.Verdicts(), output)
	}
}

func (r *run) expectVerdicts(want string) {
	r.t.Helper()
	if got := r.Verdicts(); got != want {
		r.t.Fatalf("the log holds %q, want %q:\n%s", got, want, r.Gardefou("log"))
	}
}

// expectTold checks that a text reached the model. Codex drops a reason's last full stop.
func (r *run) expectTold(text string) {
	r.t.Helper()
	if !r.model.Told(strings.TrimSuffix(text, ".")) {
		r.t.Errorf("the model was not told %q, but %q", text, r.model.Lines("gardefou"))
	}
}
