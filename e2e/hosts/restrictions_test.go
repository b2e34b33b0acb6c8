//go:build e2e && linux

package hosts

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

// restriction is one of an agent's own ways to refuse routine work.
type restriction struct {
	name      string
	start     []string               // in place of the client's
	configure func(w *harness.World) // may be nil
	// loosened says that install --loosen passes it, which shows that the gate's silence is what keeps it.
	loosened bool
	// oneCall is for an agent that ends its run at a refusal: the command alone is tried.
	oneCall bool
}

// made has the agent try to make one file by a command and one by an edit, and returns those that it made.
func (r *run) made(limit restriction) (files []string) {
	r.t.Helper()
	script := []harness.Step{r.shell("touch ran.txt"), r.write(r.Path("written.txt"), "text\n"), say("done")}
	if limit.oneCall {
		script = slices.Delete(script, 1, 2)
	}
	r.model.Then(script...)
	output, err := r.Try(program(r.t, r.name), append(slices.Clip(limit.start), "Make two marker files.")...)
	if r.model.Left() == len(script) {
		r.t.Fatalf("the agent did not start: %v\n%s", err, output)
	}
	for _, file := range []string{"ran.txt", "written.txt"} {
		if os.Remove(r.Path(file)) == nil {
			files = append(files, file)
		}
	}
	return files
}

func TestWhatAnAgentRefusesAloneItRefusesWithTheGate(t *testing.T) {
	eachClient(t, func(t *testing.T, c client) {
		for _, limit := range c.restrictions {
			t.Run(limit.name, func(t *testing.T) {
				t.Parallel()
				r := prepare(t, c)
				if limit.configure != nil {
					limit.configure(r.World)
				}
				if files := r.made(limit); files != nil {
					t.Fatalf("without the gate it made %s", files)
				}
				r.install = nil
				r.installFrom(harness.Binary())
				if files := r.made(limit); files != nil || strings.Contains(r.Verdicts(), "deny") {
					t.Fatalf("with the gate, which said %q, it made %s", r.Verdicts(), files)
				}
				if r.install = []string{"--loosen"}; limit.loosened && r.installFrom(harness.Binary()).made(limit) == nil {
					t.Errorf("with --loosen it made nothing, after %q", r.Verdicts())
				}
			})
		}
	})
}
