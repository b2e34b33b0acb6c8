package argv

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// Guess reads a command that the catalog has no rule for, by its words alone. Nothing that it returns is known. dependency says
// that the program is installed among the project's dependencies.
func Guess(in op.Invocation, dependency bool) []op.Op {
	if asksForHelp(in) || in.Dry() {
		return op.One(op.Within{Likely: true, Ops: op.One(op.Inert{})})
	}
	listed := catalog.Lookup(in.Program) != nil
	r := readVerb(onlyIf(!listed, in.Program), in.Args, "")
	switch {
	case !listed && (dependency || in.Origin == effect.InEverydayTask) && (r.act == "" || r.act == effect.Change || isHarmless(r.act)):
		return Own(in, false)
	case !listed && drivesBrowser(in, r.act):
		return op.One(op.Runs(in.Program, "", effect.Likely))
	case r.act == "":
		return append(secretsOf(in), Unknown(in))
	}
	in.Args, in.Meaning = in.Shift(r.used), catalog.Meaning{Act: r.act, Operation: onlyIf(r.used == 0 && !isHarmless(r.act), r.verb)}
	if isHarmless(r.act) {
		return slices.Concat(secretsOf(in), apply(in, effect.Likely), filesOf(in))
	}
	return append(secretsOf(in), guessed(in))
}

func asksForHelp(in op.Invocation) bool {
	return in.Is(catalog.Help) || in.Has("-h") && len(in.Flags) == 1 && in.Words[len(in.Words)-1].Text == "-h" ||
		len(in.Words) == 2 && slices.Contains([]string{"-V", "-v", "-version", "-help", "version", "help"}, in.Words[1].Text)
}

// drivesBrowser reports whether a program is named for a browser, and neither its name nor its verb, which gave act, says more.
func drivesBrowser(in op.Invocation, act effect.Act) bool {
	name := catalog.Pieces(in.Program)
	return catalog.BrowserWords.HasAny(name) && !slices.Contains([]effect.Act{effect.Delete, effect.Publish, effect.Deploy}, act) &&
		!catalog.BrowserHazards.HasAny(slices.Concat(name, catalog.Pieces(in.Operand(0).Text)))
}

func onlyIf(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// secretsOf returns the uses of credentials that an unknown program's flags seem to make.
func secretsOf(in op.Invocation) []op.Op {
	if catalog.Lookup(in.Program) != nil {
		return nil // its roles have been dealt with
	}
	return OfRoles(in)
}

// filesOf returns the reading of the files that an unknown program seems to be given.
func filesOf(in op.Invocation) (ops []op.Op) {
	for _, word := range in.Operands {
		if looksLikePath(word.Text) {
			ops = append(ops, op.Read{Path: word})
		}
	}
	return ops
}

// guessed is an act that only a verb speaks for. One approval covers like uses of the program, unless they destroy or reach
// other people: then it covers the same things alone.
func guessed(in op.Invocation) op.Act {
	act := Act(in)
	act.Certainty, act.Facts = effect.NotUnderstood, []effect.FactName{effect.Guessed}
	named := slices.DeleteFunc(act.Things, func(t op.Thing) bool { return t.Implied || act.Act == effect.Change })
	act.Things = append([]op.Thing{{Kind: effect.Program, Name: shell.Word{Text: calledAs(in)}, Aliases: []string{in.Program}}}, named...)
	return act
}

// Unknown is a command of which nothing is known. It goes by its program and its subcommand, so that one approval covers its
// like uses.
func Unknown(in op.Invocation) op.Op {
	if word := in.Operand(0).Text; len(in.Subcommand) == 0 && isCommandWord(word) && !strings.ContainsAny(word, "0123456789") {
		in.Args = in.Shift(1)
	}
	in.Meaning = catalog.Meaning{Act: effect.Unknown}
	thing := op.Thing{Kind: effect.Program, Name: shell.Word{Text: calledAs(in)}, Aliases: []string{in.Program}}
	return op.Act{Act: effect.Unknown, Things: []op.Thing{thing}, Scopes: in.Scopes(), Ambient: in.Ambient,
		Arguments: arguments(in), Aggravations: aggravations(in)}
}

// Computed is a command whose name is not known. In the project's everyday tasks it is one of their tools, such as $(CC).
func Computed(name shell.Word, origin effect.Origin) op.Op {
	if origin == effect.InEverydayTask {
		return op.Runs(name.Text, "", effect.Likely)
	}
	return op.NotUnderstood{Why: "the name of the program is computed: " + name.Text}
}

// Own reads a program of the project's own. It likely just runs, unless its words say that it destroys something or reaches
// beyond the project. read says that its text was read through, and showed nothing of the kind.
func Own(in op.Invocation, read bool) []op.Op {
	certainty := effect.Likely
	if read || len(in.Words) == 1 {
		certainty = effect.Known
	}
	if in.Dry() || asksForHelp(in) {
		return op.One(op.Runs(in.Program, "", certainty))
	}
	r := readVerb(in.Program, in.Args, "")
	chore := Chore(in.Program, in.Operand(0).Text)
	if verb, act := alarm(in, r, read, chore); act != "" {
		in.Args, in.Meaning = in.Shift(r.used), catalog.Meaning{Act: act, Operation: verb}
		return op.One(guessed(in))
	}
	run := op.Runs(in.Program, chore, certainty)
	if !isHarmless(r.act) {
		run.Arguments = in.Words
	}
	ops := append(secretsOf(in), run)
	if in.Origin == effect.InCall && !in.Remote && listensToAll(in.All(catalog.Listens)) {
		ops = append(ops, exposure(in))
	}
	return append(ops, filesOf(in)...)
}

// alarm returns the verb and the act by which the project's own program says that it does more than run.
func alarm(in op.Invocation, r reading, read bool, chore string) (verb string, act effect.Act) {
	reaches := slices.Contains([]effect.Act{effect.Deploy, effect.Publish, effect.Pay, effect.Message}, r.act)
	switch {
	case r.verb == "release" && chore == "build": // the configuration that it builds
		return "", ""
	case reaches && !slices.Contains([]string{"sync", "up", "install", "apply", "upgrade", "post", "comment"}, r.verb):
		return r.verb, r.act
	case r.act == effect.Delete && catalog.DestroyingWords.Has(r.verb) && (!read || r.verb != "reset"):
		return r.verb, r.act
	case read || chore != "" || isHarmless(r.act) && r.strong:
		return "", ""
	}
	for _, flag := range in.Flags {
		words := catalog.Pieces(flag.Spelled)
		if catalog.DestroyingWords.HasAny(words) && words[0] != "no" || catalog.DestroyingWords.Has(strings.Join(words, "")) {
			return strings.Join(words, "-"), effect.Delete
		}
		if catalog.ConfirmingFlags.Has(flag.Spelled) && in.Origin != effect.InEverydayTask {
			return r.verb, effect.Unknown
		}
	}
	return "", ""
}
