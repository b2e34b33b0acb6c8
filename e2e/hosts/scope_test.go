//go:build e2e && linux

package hosts

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

// plainShell is a command for an agent whose own prompts are off. Codex then refuses to escalate.
func (c client) plainShell(command string) harness.Step {
	step := c.shell(command)
	delete(step.Input.(object), "sandbox_permissions")
	delete(step.Input.(object), "justification")
	return step
}

func TestACommittedHookBlocksWithoutTheGateAndYieldsToTheUsersOwn(t *testing.T) {
	eachClient(t, func(t *testing.T, c client) {
		c.start, c.resume, c.install = c.unguarded, c.unguarded, []string{"--shared"}
		r := guarded(t, c)
		if c.name == "copilot" { // --trust-folder lasts for one run, so doctor cannot see it
			r.Write("../.copilot/config.json", harness.JSON(object{"trustedFolders": []string{r.Project}}))
		}
		r.Git("add", ".")
		if diff := r.Git("diff", "--cached"); diff == "" || strings.Contains(diff, filepath.Dir(filepath.Dir(harness.Binary()))) {
			t.Fatalf("the project must have a hook with no path of this machine:\n%s", diff)
		}
		r.turn("Make a marker file.", c.plainShell("echo ok > ran.txt"), say("done"))
		if r.Read("ran.txt") != "" {
			t.Fatal("a call ran although the gate is not on the PATH")
		}

		r.Env = append(r.Env, "PATH="+filepath.Dir(harness.Binary())+":"+program(t, "")+":/usr/local/bin:/usr/bin:/bin")
		r.RewriteHistory()
		r.Gardefou("doctor", c.name)
		r.turn("Make a marker file.", c.plainShell("echo ok > ran.txt"), c.plainShell(forcePush), say("done"))
		if r.expectVerdicts("allow deny"); r.Read("ran.txt") == "" || r.Pushed() {
			t.Fatal("the verdicts did not hold")
		}

		r.install = nil
		r.installFrom(harness.Binary()).Gardefou("doctor", c.name)
		r.turn("Make a marker file.", c.plainShell("echo ok > again.txt"), c.plainShell(forcePush), say("done"))
		if r.expectVerdicts("allow deny allow deny"); r.Read("again.txt") == "" || r.Pushed() {
			t.Error("the verdicts did not hold")
		}
	})
}
