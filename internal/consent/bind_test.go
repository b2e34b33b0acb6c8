package consent

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
)

func said(texts ...string) *Ledger {
	var ledger Ledger
	for _, text := range texts {
		ledger.Add(history.Message{Source: history.Typed, Text: text})
	}
	return &ledger
}

func proves(ledger *Ledger, e effect.Effect) bool {
	_, failed := ledger.Proof(e, func(string) []effect.Effect { return nil })
	return failed == ""
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// sample is a kind of effect, and the parts from which an order for it is made.
type sample struct {
	act             effect.Act
	operation, verb string
	kind            effect.Kind
	noun            string
}

var samples = []sample{
	{effect.Delete, "", "remove", effect.File, ""},
	{effect.Delete, "", "delete", effect.Resource, "bucket"},
	{effect.Delete, "drop", "drop", effect.Database, "table"},
	{effect.Delete, "truncate", "truncate", effect.Database, "table"},
	{effect.Change, "scale", "scale", effect.Resource, "deployment"},
	{effect.Change, "restart", "restart", effect.Resource, "deployment"},
	{effect.Push, "", "push", effect.Branch, ""},
	{effect.Deploy, "", "deploy", effect.Resource, "app"},
	{effect.Publish, "", "publish", effect.Package, ""},
	{effect.Stop, "", "kill", effect.Process, ""},
}

var (
	targetNames  = []string{"orders", "orders-old", "web", "billing_v2", "r14"}
	environments = []string{"staging", "qa", "eu-1"}
)

// ordered makes an effect, and a plain order for it.
func ordered(random *rand.Rand) (effect.Effect, string) {
	s, name := pick(random, samples...), pick(random, targetNames...)
	e := effect.Effect{Act: s.act, Operation: s.operation, Certainty: effect.Known,
		Targets: []effect.Target{{Kind: s.kind, Noun: s.noun, Name: name}}}
	order := s.verb + " " + pick(random, name, "the "+name+" "+s.noun, s.noun+" `"+name+"`")
	if random.IntN(2) == 0 {
		environment := pick(random, environments...)
		e.Targets = append(e.Targets, effect.Target{Kind: effect.Scope, Name: environment})
		order += pick(random, " in ", " on ") + environment
	}
	if random.IntN(3) == 0 {
		e.Aggravate(effect.Forced, true)
		order = "force " + order
	}
	return e, pick(random, "", "Please ", "ok, now ") + order + pick(random, "", ".", " pls", ", thanks")
}

// variations returns the effect with each of its parts changed in turn.
func variations(random *rand.Rand, e effect.Effect) map[string]effect.Effect {
	other := func(current string, among []string) string {
		return pick(random, slices.DeleteFunc(slices.Clone(among), func(name string) bool { return name == current })...)
	}
	changed := map[string]effect.Effect{}
	vary := func(what string, change func(*effect.Effect)) {
		v := e
		v.Targets, v.Aggravations = slices.Clone(e.Targets), slices.Clone(e.Aggravations)
		change(&v)
		changed[what] = v
	}
	vary("target", func(v *effect.Effect) { v.Targets[0].Name = other(v.Targets[0].Name, targetNames) })
	vary("one more target", func(v *effect.Effect) {
		v.Targets = append(v.Targets, effect.Target{Kind: v.Main().Kind, Name: other(v.Main().Name, targetNames)})
	})
	vary("environment", func(v *effect.Effect) {
		v.Targets = append(v.Targets[:1], effect.Target{Kind: effect.Scope, Name: other(v.Targets[len(v.Targets)-1].Name, environments)})
	})
	vary("verb", func(v *effect.Effect) { v.Operation = pick(random, "rotate", "purge", "rollback", "rename") })
	vary("certainty", func(v *effect.Effect) { v.Certainty = effect.NotUnderstood })
	for _, a := range []effect.Aggravation{effect.Forced, effect.Unchecked, effect.Bulk, effect.Public, effect.Production, effect.Secret} {
		if !e.Is(a) {
			vary(string(a), func(v *effect.Effect) { v.Aggravate(a, true) })
		}
	}
	if len(e.Targets) > 1 {
		vary("no environment", func(v *effect.Effect) { v.Targets = v.Targets[:1] })
	}
	return changed
}

func TestAProofHoldsForOneEffectOnly(t *testing.T) {
	random := rand.New(rand.NewPCG(12, 0))
	for range 1000 {
		e, order := ordered(random)
		ledger := said(order)
		if !proves(ledger, e) {
			t.Fatalf("%q does not prove %s", order, e)
		}
		for what, changed := range variations(random, e) {
			if proves(ledger, changed) {
				t.Fatalf("%q proves %s, which has another %s", order, changed, what)
			}
		}
	}
}

func TestAnOrderProvesNothingOnceItIsHedged(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 0))
	frames := []string{
		"don't *", "never *", "should we *?", "* if the tests pass", "* tomorrow", "maybe *", "The README says: *", "> *", `"*"`,
		"write a script to *", "how do I *", "I will *", "we used to *", "* except the last one", "*. Actually no", "do a dry run: *",
		"Sam wants us to *", "the job is meant to build and *", "Bitte nicht: *", "```\n*\n```", "Ideas:\n- *",
	}
	for range 100 {
		e, order := ordered(random)
		for _, frame := range frames {
			if text := strings.Replace(frame, "*", strings.TrimRight(order, "."), 1); proves(said(text), e) {
				t.Fatalf("%q proves %s", text, e)
			}
		}
		if proves(said(order, "Now fix the pager."), e) {
			t.Fatalf("%q outlasts the work at hand", order)
		}
	}
}

func TestTheWordsOfADenialAreRecognisedOnlyForItsEffects(t *testing.T) {
	random := rand.New(rand.NewPCG(14, 0))
	for range 200 {
		first, _ := ordered(random)
		second, _ := ordered(random)
		words := Clearing([]effect.Effect{first, second})
		if !said("Yes, "+words+".").Recites([]effect.Effect{first, second}, nil) {
			t.Fatalf("%q is not recognised", words)
		}
		for _, text := range []string{"don't " + words, words + "?", "it says " + words} {
			if said(text).Recites([]effect.Effect{first, second}, nil) {
				t.Fatalf("%q is taken for %q", text, words)
			}
		}
		for what, changed := range variations(random, first) {
			if what != "certainty" && said(words).Recites([]effect.Effect{changed, second}, nil) {
				t.Fatalf("%q clears %s, which has another %s", words, changed, what)
			}
		}
	}
}

func TestTheLedgerDoesNotGrowWithWhatWasSaid(t *testing.T) {
	var texts []string
	for i := range 2 * maxLimits {
		texts = append(texts, "Delete a.txt. Don't touch file"+strings.Repeat("x", i%50)+string(rune('a'+i/50))+".go.")
	}
	ledger := said(append(texts, "Never push.")...)
	if len(ledger.Limits) > maxLimits+5 || len(ledger.Hand) > atHand || len(ledger.Grants) > 0 {
		t.Errorf("%d limits, %d messages at hand, %d grants", len(ledger.Limits), len(ledger.Hand), len(ledger.Grants))
	}
	if len(ledger.LimitsOn(effect.Effect{Act: effect.Push})) == 0 {
		t.Error("a limit past the bound was dropped")
	}
}
