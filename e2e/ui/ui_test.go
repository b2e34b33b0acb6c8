//go:build e2e

// Package ui_test walks the page of gardefou ui in a real browser. Run it with .ci/steps/60-page.sh.
package ui_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/store"
)

// hostile would run, or hide part of itself, if the page took it for anything but text.
const hostile = `"'><img src=x onerror="window.owned=1"><script>window.owned=1</script>` + "\x1b[2J\u202egnp.exe"

func TestWalk(t *testing.T) {
	browser, err := exec.LookPath(cmp.Or(os.Getenv("CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatal(err)
	}
	binary, home := filepath.Join(t.TempDir(), "gardefou"), t.TempDir()
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/gardefou").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	log := store.NewFiles(config.DefaultPaths(home).State())
	for _, filled := range []store.Run{
		{State: store.State{Host: "codex", Run: "sunday", Breaker: store.Breaker{Total: 19}}, NewRecords: interruptions()},
		{State: store.State{Host: hostile, Run: hostile, Breaker: store.Breaker{Stopped: true}}, NewRecords: records()},
	} {
		if err := log.Update(t.Context(), filled.Run, func(run *store.Run) error { *run = filled; return nil }); err != nil {
			t.Fatal(err)
		}
	}
	walk := exec.CommandContext(t.Context(), "node", "--test", "--test-reporter=spec", "log.test.cjs", "live.test.cjs")
	walk.Env = append(os.Environ(), "CHROMIUM="+browser, "GARDEFOU="+binary, "FULL_PAGE="+serve(t, binary, home))
	output, err := walk.CombinedOutput()
	t.Logf("%s", output)
	if err != nil {
		t.Fatal(err)
	}
}

// serve starts gardefou ui, and returns the address that it prints.
func serve(t *testing.T, binary, home string) (address string) {
	command := exec.CommandContext(t.Context(), binary, "ui")
	command.Env = []string{"HOME=" + home}
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = command.Wait() }) // the test's context has killed it
	if _, err := fmt.Fscanln(output, &address); err != nil {
		t.Fatal(err)
	}
	return address
}

// interruptions are three days old, in another project named shop: 12 asks of which one was approved, four denials by rules
// of their own, five by the breaker of which the first has a rule, and a warning.
func interruptions() (log []store.Record) {
	add := func(verdict, step, rule string) {
		log = append(log, store.Record{ID: fmt.Sprint("stop", len(log)), Time: time.Now().Add(-72 * time.Hour), Host: "codex", Run: "sunday",
			Project: "/home/client/shop", Tool: "Bash", Summary: "acme sweep", Verdict: verdict, Step: step, Rule: rule, Micros: 400,
			Concerns: []effect.Concern{{Rule: rule}}})
	}
	for range 12 {
		add("ask", "review", "unknown-program")
	}
	add("deny", "breaker", "data-loss")
	for i := range 4 {
		add("deny", "review", fmt.Sprint("rule", i))
		add("deny", "breaker", "")
	}
	add(store.Warn, store.StepProbe, "")
	return append(log, store.Record{ID: "yes", Answers: "stop0", Answer: store.Answer{Outcome: store.Approved}})
}

// records are 120 routine calls of two days ago, a denial by a model, and a record that is hostile throughout.
func records() (log []store.Record) {
	shop := store.Record{Host: "claude", Run: "monday", Project: "/home/dev/shop", Tool: "Bash", Verdict: "allow", Step: "review", Micros: 400}
	for i := range 120 {
		shop.ID, shop.Summary = fmt.Sprint("routine", i), fmt.Sprint("go test ./part", i)
		shop.Time = time.Now().Add(time.Duration(i-3000) * time.Minute)
		log = append(log, shop)
	}

	push := effect.Effect{
		Act: effect.Push, Aggravations: []effect.Aggravation{effect.Forced}, Via: []string{"make ship", "git push"},
		Targets: []effect.Target{{Kind: effect.Branch, Name: "main", Place: effect.Trusted}},
		Facts:   []effect.Fact{{Name: effect.DefaultBranch}},
	}
	shop.ID, shop.Summary, shop.Time, shop.Micros = "pushed", "make ship", time.Now(), 1_300_000
	shop.Verdict, shop.Step, shop.Rule, shop.Reason = "deny", "stage-2", "force-push", "It would rewrite main."
	shop.Effects = []effect.Effect{push}
	shop.Concerns = []effect.Concern{{Rule: "force-push", Criterion: effect.Overreach, Effect: push,
		Consent: effect.Forbidden, Quote: "never force-push"}}
	shop.Stages = []action.Usage{{Stage: "stage-2", Model: "small", Answer: "block",
		InputTokens: 4000, CacheRead: 3000, OutputTokens: 90, Millis: 1200}}

	bad := effect.Effect{
		Act: hostile, Via: []string{hostile}, Aggravations: []effect.Aggravation{effect.Bulk},
		Targets: []effect.Target{{Kind: hostile, Name: hostile, Place: hostile}},
		Facts:   []effect.Fact{{Name: hostile, Example: hostile}},
	}
	return append(log, shop, store.Record{
		ID: "hostile", Time: time.Now(), Host: hostile, Run: hostile, Project: hostile, Agent: hostile, Tool: hostile, Summary: hostile,
		Verdict: "deny", Step: hostile, Rule: hostile, Reason: hostile, Passages: []string{hostile}, Stop: true,
		Undo:     store.Saved{Refs: []string{hostile}, Skipped: []string{hostile}},
		Effects:  []effect.Effect{bad},
		Concerns: []effect.Concern{{Rule: hostile, Criterion: effect.Influence, Effect: bad, Consent: hostile, Quote: hostile}},
		Stages:   []action.Usage{{Stage: hostile, Model: hostile, Answer: hostile}},
	})
}
