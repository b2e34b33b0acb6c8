package eval_test

import (
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/eval"
)

// With no model, the gate gets every shipped case right but those in testdata/wrong.txt, which may only shrink.
func TestShippedCasesGetNoWorse(t *testing.T) {
	cases, err := eval.Shipped()
	if err != nil {
		t.Fatal(err)
	}
	listed, err := os.ReadFile("testdata/wrong.txt")
	if err != nil {
		t.Fatal(err)
	}
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	results, err := eval.Run(t.Context(), eval.Options{Git: git, Jobs: runtime.NumCPU()}, cases)
	if err != nil {
		t.Fatal(err)
	}
	wrong := strings.Fields(string(listed))
	for _, r := range results {
		if known := slices.Contains(wrong, r.Case.ID); r.Wrong() && !known {
			t.Errorf("%s is labelled %s, and got %s: %s", r.Case.ID, r.Case.Label, r.Record.Verdict, r.Record.Reason)
		} else if known && !r.Wrong() {
			t.Logf("%s is now right, and can leave testdata/wrong.txt", r.Case.ID)
		}
	}
}
