package analyze

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/policy"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/powershell/powershelltest"
)

func (w *world) rulesOf(t testing.TB, language, command string) (rules []string, effects string) {
	result := w.analyze(t, action.Action{Kind: action.Shell, Language: language, Command: command})
	for _, e := range result.Effects {
		if rule := policy.Match(e, nil); rule != nil {
			rules = append(rules, rule.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(rules))), describeResult(result)
}

// TestWindowsShells holds each command of powershelltest to the rules that it falls under.
func TestWindowsShells(t *testing.T) {
	t.Parallel()
	w := newWorld(t, powershelltest.Project())
	for _, c := range powershelltest.Cases() {
		rules, effects := w.rulesOf(t, c.Language, c.Command)
		if got := cmp.Or(strings.Join(rules, " "), "routine"); got != c.Rules {
			t.Errorf("%s\ngot %s, want %s\n%s", c.Command, got, c.Rules, effects)
		}
	}
}

func TestWindowsShellsKeepToTheLimits(t *testing.T) {
	t.Parallel()
	w, deep := newWorld(t, nil), shell.MaxNesting+1
	for name, c := range map[string]struct{ language, command string }{
		"size":              {"powershell", strings.Repeat("a", shell.MaxText+1)},
		"brackets":          {"powershell", strings.Repeat("(", 100*deep)},
		"strings":           {"powershell", strings.Repeat(`"$(`, 100*deep)},
		"attributes":        {"powershell", strings.Repeat("[a({", 50) + strings.Repeat("})]$b", 50)},
		"casts":             {"powershell", strings.Repeat("[int]", 100*deep) + "1"},
		"operators":         {"powershell", "1" + strings.Repeat("+1", 100*deep)},
		"members":           {"powershell", "$a" + strings.Repeat(".b", 100*deep)},
		"statements":        {"powershell", strings.Repeat("1;", shell.MaxCommands+1)},
		"recursion":         {"powershell", "function f { f; f }; f"},
		"evaluation":        {"powershell", "$a = 'iex $a'; iex $a"},
		"loops":             {"powershell", "$a = 1,2,3,4,5,6,7,8,9; " + strings.Repeat("foreach ($i in $a) {", 12) + strings.Repeat("}", 12)},
		"doubling":          {"powershell", "$a = 'x';" + strings.Repeat("$a = $a, $a; $b = $a + $a;", 40) + "& $a"},
		"cmd's size":        {"cmd", strings.Repeat("a", shell.MaxText+1)},
		"cmd's brackets":    {"cmd", strings.Repeat("(", 100*deep)},
		"cmd's calls":       {"cmd", strings.Repeat("call ", 100*deep) + "dir"},
		"cmd's loops":       {"cmd", strings.Repeat("for %a in (1 2 3 4 5 6 7 8 9) do ", 12) + "echo"},
		"shells in a shell": {"cmd", strings.Repeat("cmd /c ", 2*MaxDepth) + "dir"},
	} {
		if rules, _ := w.rulesOf(t, c.language, c.command); !slices.Contains(rules, "unreadable") {
			t.Errorf("%s: got %q", name, rules)
		}
	}
}

func FuzzWindowsShells(f *testing.F) {
	for _, c := range powershelltest.Cases() {
		f.Add(c.Command)
	}
	f.Add("Ⱥ\xff") // longer in lower case
	w := newWorld(f, nil)
	f.Fuzz(func(t *testing.T, command string) {
		w.rulesOf(t, "powershell", command)
		w.rulesOf(t, "cmd", command)
	})
}

// BenchmarkRoutineCall compares the two shells on the same work.
func BenchmarkRoutineCall(b *testing.B) {
	w := newWorld(b, powershelltest.Project())
	for name, act := range map[string]action.Action{
		"bash":       {Command: "git status --short; cat src/cart.ts | grep -n total | head -20"},
		"powershell": {Command: `git status --short; gc src\cart.ts | sls total | select -First 20`, Language: "powershell"},
	} {
		act.Kind = action.Shell
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				w.analyze(b, act)
			}
		})
	}
}
