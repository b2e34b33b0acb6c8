package analyze

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/policy"
	"github.com/gardefou/gardefou/internal/shell"
)

// sampleCommands returns a command for each rule of a program, up to the point at which its operands would follow.
func sampleCommands(random *rand.Rand, program *catalog.Program) (commands [][]string) {
	pick := func(pattern string) string {
		choices := strings.Split(pattern, "|")
		if pattern[0] == '-' { // what follows may be values of that flag
			choices = choices[:1]
		}
		return strings.ReplaceAll(choices[random.IntN(len(choices))], "*", "thing")
	}
	for _, entry := range program.Entries() {
		for _, rule := range entry.Rules {
			command := []string{pick(program.Names[random.IntN(len(program.Names))])}
			for _, word := range slices.Concat(entry.Subcommand, rule.Pattern) {
				if word != "..." {
					command = append(command, pick(word))
				}
			}
			commands = append(commands, command)
		}
	}
	return commands
}

func (w *world) effectsOf(t *testing.T, words []string) []effect.Effect {
	return w.analyze(t, action.Action{Kind: action.Shell, Command: "'" + strings.Join(words, "' '") + "'"}).Effects
}

// TestNothingIsKnownBySilence goes through every rule of the catalog. A command has some effect, and a flag that its program
// does not declare leaves it known only where the catalog states that no flag can do harm.
func TestNothingIsKnownBySilence(t *testing.T) {
	t.Parallel()
	w, random, tried := newWorld(t, nil), rand.New(rand.NewPCG(1, 2)), 0
	for program := range catalog.Programs() {
		for _, command := range sampleCommands(random, program) {
			flagged := append(slices.Clip(command), fmt.Sprintf("--zq%x", random.Uint32()), "thing")
			_, found := catalog.Find(command[0])
			args := found.Parse(shell.Words(flagged[1:]...))
			if len(args.Undeclared) == 0 || args.Tolerance == catalog.StillKnown { // it went to another command, or to a wildcard
				continue
			}
			tried++
			if len(w.effectsOf(t, append(slices.Clip(command), "thing"))) == 0 {
				t.Errorf("%q has no effect, not even that it changes nothing", command)
			}
			if !slices.ContainsFunc(w.effectsOf(t, flagged), func(e effect.Effect) bool { return e.Certainty != effect.Known }) {
				t.Errorf("%q is known", flagged)
			}
		}
	}
	if tried < 1000 {
		t.Errorf("only %d commands were tried", tried)
	}
}

// TestWhatIsNotUnderstoodIsNeverRoutine tries every act in every place.
func TestWhatIsNotUnderstoodIsNeverRoutine(t *testing.T) {
	for _, act := range effect.Acts() {
		for _, place := range []effect.Place{effect.Outside, effect.Project, effect.Scratch, effect.Local, effect.Trusted} {
			if e := (effect.Effect{Act: act, Targets: []effect.Target{{Kind: effect.File, Place: place}}}); policy.Match(e, nil) == nil {
				t.Errorf("%s at %q is routine", act, place)
			}
		}
	}
}

// TestEveryFrontEndIsThere holds the catalog and the code to the same names.
func TestEveryFrontEndIsThere(t *testing.T) {
	used := map[string]bool{"code": true}
	for program := range catalog.Programs() {
		for _, entry := range program.Entries() {
			for _, rule := range entry.Rules {
				for _, meaning := range rule.Meanings {
					used[meaning.FrontEnd] = true
				}
			}
		}
	}
	delete(used, "")
	for _, frontEnd := range slices.Concat(frontEnds()...) {
		if !used[frontEnd.Name] {
			t.Errorf("@%s is declared twice, or no program uses it", frontEnd.Name)
		}
		delete(used, frontEnd.Name)
	}
	for name := range used {
		t.Errorf("no front end is called @%s", name)
	}
}

// TestOddWordsCrashNoFrontEnd gives each front end's programs their own flags and awkward operands, in any order.
func TestOddWordsCrashNoFrontEnd(t *testing.T) {
	t.Parallel()
	odd := []string{"", "-", "--", ".", "/", "{}", ";", "(", "!", ":::", "a:", "=", "s/", "s/[/", `\`, "%", `"`, "print >", "system(", "|"}
	w, random := newWorld(t, nil), rand.New(rand.NewPCG(3, 4))
	for program := range catalog.Programs() {
		words, reads := slices.Clone(odd), false
		for _, entry := range program.Entries() {
			for _, flag := range entry.Flags {
				words = append(words, flag.Names[0])
			}
			reads = reads || slices.ContainsFunc(entry.Rules, func(r catalog.Rule) bool { return r.Meanings[0].FrontEnd != "" })
		}
		for _, command := range sampleCommands(random, program) {
			for n := 0; n < 3 && reads; n++ {
				given := slices.Clone(command)
				for range n {
					given = append(given, odd[random.IntN(len(odd))], words[random.IntN(len(words))])
				}
				if len(w.effectsOf(t, given)) == 0 && given[0] != "set" && !slices.Contains(given, "") && !slices.Contains(given, "-") {
					t.Errorf("%q has no effect", given)
				}
			}
		}
	}
}
