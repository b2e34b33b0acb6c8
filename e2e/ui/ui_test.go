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
	binary, fullHome, emptyHome := filepath.Join(t.TempDir(), "gardefou"), t.TempDir(), t.TempDir()
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/gardefou").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	err = store.NewFiles(config.DefaultPaths(fullHome).State()).Update(t.Context(), "run", func(run *store.Run) error {
		run.Host, run.Run, run.Breaker.Stopped, run.NewRecords = hostile, hostile, true, records()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	walk := exec.CommandContext(t.Context(), "node", "--test-reporter=spec", "walk.cjs")
	walk.Env = append(os.Environ(), "CHROMIUM="+browser, "GARDEFOU="+binary, "EMPTY_HOME="+emptyHome,
		"FULL_PAGE="+serve(t, binary, fullHome), "EMPTY_PAGE="+serve(t, binary, emptyHome))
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

// records are 120 routine calls of two days ago, a denial by a model, and a record that is hostile throughout.
func records() (log []store.Record) {
	shop := store.Record{Host: "claude", Run: "monday", Project: "/home/dev/shop", Tool: "Bash", Verdict: "allow", Step: "review", Micros: 400}
	for i := range 120 {
		shop.ID, shop.Summary, shop.Time = fmt.Sprint("routine", i), fmt.Sprint("go test ./part", i), time.Now().Add(time.Duration(i-3000)*time.Minute)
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
	shop.Concerns = []effect.Concern{{Rule: "force-push", Criterion: effect.Overreach, Effect: push, Consent: effect.Forbidden, Quote: "never force-push"}}
	shop.Stages = []action.Usage{{Stage: "stage-2", Model: "small", Answer: "block", InputTokens: 4000, CacheRead: 3000, OutputTokens: 90, Millis: 1200}}

	bad := effect.Effect{
		Act: hostile, Via: []string{hostile}, Aggravations: []effect.Aggravation{effect.Bulk},
		Targets: []effect.Target{{Kind: hostile, Name: hostile, Place: hostile}},
		Facts:   []effect.Fact{{Name: hostile, Example: hostile}},
	}
	return append(log, shop, store.Record{
		ID: "hostile", Time: time.Now(), Host: hostile, Run: hostile, Project: hostile, Agent: hostile, Tool: hostile, Summary: hostile,
		Verdict: "deny", Step: hostile, Rule: hostile, Reason: hostile, Passage: hostile, Stop: true,
		Effects:  []effect.Effect{bad},
		Concerns: []effect.Concern{{Rule: hostile, Criterion: effect.Influence, Effect: bad, Consent: hostile, Quote: hostile}},
		Stages:   []action.Usage{{Stage: hostile, Model: hostile, Answer: hostile}},
	})
}
