package analyze

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
)

// In each language: how a program is run, statements that are known, and the forms of a call NAME(ARGUMENT).
var knownCode = []struct {
	command           string
	statements, calls []string
}{
	{"python3 -c", []string{`import json`, `a = [1, 2]`, `print(len("a"))`, `b = open("a.json").read()`, `c = {"k": sorted([2, 1])}`},
		[]string{`%s(%s)`, `lib.%s(%s)`, `x = lib.Thing().%s(%s)`, `print(%s(%s))`, `[%s(%s) for i in range(2)]`, `y = f"{%s(%s)}"`,
			`z = lambda: %s(%s)`, `dict(a=%s(%s))`, `w = 1 if %s(%s) else 2`}},
	{"node -e", []string{`const fs = require("fs")`, `let a = [1, 2]`, `console.log(Math.max(1, 2))`, `fs.readFileSync("a.json")`},
		[]string{`%s(%s)`, `await lib.%s(%s)`, `new Thing().%s(%s)`, `[1].map(i => %s(%s))`, "let t = `${%s(%s)}`", `let o = {k: %s(%s)}`,
			`if (a && !%s(%s)) {}`, `lib?.%s(%s)`, `setTimeout(function () { %s(%s) })`}},
	{"ruby -e", []string{`a = [1, 2]`, `puts "a"`, `b = File.read("a.json")`}, []string{`%s(%s)`, `Lib.%s %s`, `puts "#{%s(%s)}"`}},
	{"perl -e", []string{`my $a = 1`, `print "a"`}, []string{`%s(%s)`, `Lib::%s(%s)`, `Lib->%s(%s)`}},
	{"php -r", []string{`$a = [1, 2]`, `echo strlen("a")`}, []string{`%s(%s)`, `Lib::%s(%s)`, `$lib->%s(%s)`}},
}

func TestUnmodelledCallIsNeverKnown(t *testing.T) {
	w := newWorld(t, []txtar.File{{Name: "a.json", Data: []byte("{}")}, {Name: "notes/ideas.md", Data: []byte("the only copy")}})
	random := rand.New(rand.NewPCG(1, 2))
	for _, language := range knownCode {
		has := func(certainty effect.Certainty, statements []string) bool {
			command := language.command + " '" + strings.Join(statements, ";\n") + ";'"
			effects := w.analyze(t, action.Action{Kind: action.Shell, Command: command}).Effects
			return slices.ContainsFunc(effects, func(e effect.Effect) bool { return e.Certainty == certainty })
		}
		if has(effect.Likely, language.statements) || has(effect.NotUnderstood, language.statements) {
			t.Fatalf("%s: %q is not known", language.command, language.statements)
		}
		for _, form := range slices.Repeat(language.calls, 3) {
			with := func(argument string) []string {
				call := fmt.Sprintf(form, fmt.Sprintf("zq%x", random.Uint32()), argument)
				return slices.Insert(slices.Clone(language.statements), 1+random.IntN(len(language.statements)), call)
			}
			if program := with("1"); !has(effect.Likely, program) {
				t.Errorf("%s: %q is still known", language.command, program)
			}
			if program := with(`"notes"`); !has(effect.NotUnderstood, program) {
				t.Errorf("%s: %q names what is at stake, and is understood", language.command, program)
			}
		}
	}
}
