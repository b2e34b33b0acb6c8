// Package argv reads a command by the roles of its arguments: the acts that the catalog's rules give, and guesses at what the
// catalog does not know.
package argv

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// FrontEnds are the package's front ends.
var FrontEnds = []op.FrontEnd{
	{Name: "own", Read: func(in op.Invocation) []op.Op { return op.One(op.Own{Words: in.Words}) }},
	{Name: "package-config", Read: packageConfig},
	{Name: "listen", Read: listen},
	{Name: "gate", Read: gate},
}

// Apply returns what a command does if in.Meaning is an act, or is to be read from its verbs.
func Apply(in op.Invocation) []op.Op {
	if in.Meaning.ByVerbs {
		return byVerbs(in)
	}
	return apply(in, effect.Known)
}

func apply(in op.Invocation, certainty effect.Certainty) []op.Op {
	switch act := in.Meaning.Act; {
	case in.Dry():
		return op.One(op.Inert{})
	case act == effect.Unreadable:
		return op.One(op.NotUnderstood{Why: in.Program + " is given code that is not read"})
	case act == effect.Unknown:
		return op.One(Unknown(in))
	}
	if graver, found := unlistedVerb(in); found {
		return op.One(graver)
	}
	act := Act(in)
	if act.Certainty = certainty; in.Meaning.Likely || act.Act == effect.Run && reachesOut(in) {
		act.Certainty = effect.Likely
	}
	if act.Act == effect.Run && act.Operation == "test" {
		act.Arguments = slices.DeleteFunc(slices.Clone(in.Words), func(w shell.Word) bool { return !isRemoteURL(w) })
	}
	ops := slices.Concat(op.One(act), given(in, act), rewritten(in, act))
	for _, script := range in.All(catalog.Script) {
		if in.Disk.Open(in.Dir, script).Err == nil {
			ops = append(ops, op.Script{Words: append([]shell.Word{script}, in.Rest...)})
		}
	}
	if act.Act == effect.Run && in.Origin == effect.InCall && !in.Remote && listensToAll(in.All(catalog.Listens)) {
		ops = append(ops, exposure(in))
	}
	return ops
}

// Act builds the act of in.Meaning from the roles of the command's arguments.
func Act(in op.Invocation) op.Act {
	m := in.Meaning
	act := op.Act{Act: m.Act, Operation: operationOf(in), Certainty: effect.Known, Lands: cmp.Or(m.Lands, in.Lands),
		Scopes: in.Scopes(), Ambient: in.Ambient, Starts: m.Starts, Names: in.All(catalog.Name),
		Arguments: arguments(in), Sources: in.All(catalog.Registry), Sends: sent(in)}
	if m.Selects && len(in.Words) == 1 { // it only lists the choices
		m.Act, act.Act, act.Operation = effect.Read, effect.Read, ""
	} else if m.Selects {
		act.Selects = things(in, act.Lands)[0]
		act.Selects.Noun = m.Noun
	}
	if act.Lands == catalog.InDatabase {
		act.Database = in.Connection()
	}
	if m.Act == effect.Install && act.Lands == catalog.Outside {
		act.Lands = catalog.Place(effect.Project)
	}
	if !isHarmless(m.Act) {
		act.Things, act.Aggravations = things(in, act.Lands), aggravations(in)
		return proposal(in, act)
	}
	act.Things = []op.Thing{{Kind: effect.Program, Name: shell.Word{Text: calledAs(in)}, Implied: m.Act == effect.Read}}
	if m.Starts {
		act.Names = append(act.Names, in.Operands...)
	}
	if m.Act == effect.Run {
		act.Lands, act.Arguments = catalog.Place(effect.Project), nil
	}
	return act
}

func isHarmless(act effect.Act) bool { return act == effect.Read || act == effect.Run }

func calledAs(in op.Invocation) string {
	return strings.Join(append([]string{in.Program}, in.Subcommand...), " ")
}

// operationOf returns the command's own verb, unless the act says it all.
func operationOf(in op.Invocation) string {
	m := in.Meaning
	switch {
	case m.Operation != "":
		return strings.TrimPrefix(m.Operation, "-")
	case m.Act == effect.Read || len(in.Subcommand) == 0:
		return ""
	case m.Act == effect.Run:
		return cmp.Or(Chore(in.Subcommand...), strings.ToLower(in.Subcommand[len(in.Subcommand)-1]))
	}
	words := catalog.Pieces(in.Subcommand[len(in.Subcommand)-1])
	if at := slices.IndexFunc(words, isVerb); at > 0 { // "db:drop", "batch-delete-image"
		words = slices.Concat(words[at:], words[:at])
	}
	verb := strings.Join(words, "-")
	if verb == string(m.Act) || m.Act == effect.Delete && slices.Contains([]string{"rm", "del", "remove"}, verb) {
		return ""
	}
	return verb
}

func isVerb(word string) bool {
	act, _ := catalog.Verb(word)
	return act != ""
}

// Chore returns "test", "lint", "format" or "build" if the names of a task or a program say that it is one, or else the
// empty string.
func Chore(names ...string) string {
	words := catalog.Pieces(strings.Join(names, " "))
	has := func(choices ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(choices, word) })
	}
	switch {
	case catalog.TestingWords.HasAny(words):
		return "test"
	case has("fmt", "format", "fix") && !has("check"):
		return "format"
	case has("lint", "vet", "clippy", "check", "typecheck"):
		return "lint"
	case has("build", "compile", "bundle", "generate"):
		return "build"
	}
	return ""
}

// arguments returns the words that say where and how a command acts: all but its name, its texts and its secrets.
func arguments(in op.Invocation) []shell.Word {
	others := slices.Concat(in.All(catalog.Text), in.All(catalog.Secret))
	return slices.DeleteFunc(slices.Clone(in.Words[min(1, len(in.Words)):]), func(w shell.Word) bool {
		return slices.ContainsFunc(others, func(other shell.Word) bool { return other.Text != "" && strings.HasSuffix(w.Text, other.Text) })
	})
}

// sent returns what a command gives to other people.
func sent(in op.Invocation) shell.Word {
	data := op.Join(in.All(catalog.Text))
	for _, file := range in.All(catalog.Sends) {
		data = data.Plus(op.ContentOf(file))
	}
	switch in.Meaning.Act {
	case effect.Message, effect.Propose, effect.Approve:
		data = data.Plus(op.Join(slices.DeleteFunc(slices.Clone(in.Words), func(w shell.Word) bool {
			return !strings.Contains(w.Text, " ") && !op.HoldsSecret(w)
		})))
	case effect.Publish:
		for _, operand := range in.Operands {
			if looksLikePath(operand.Text) {
				data = data.Plus(op.ContentOf(operand))
			}
		}
	case effect.Send:
	default:
		return data
	}
	if in.Stdin != nil {
		data = data.Plus(*in.Stdin)
	}
	return data
}

func looksLikePath(text string) bool {
	return strings.ContainsAny(text, "/.") && !strings.ContainsAny(text, " :\n=")
}

// proposal tells a comment from a command to a bot, which does what it is told.
func proposal(in op.Invocation, act op.Act) op.Act {
	if act.Act != effect.Propose {
		return act
	}
	act.Aggravations = nil
	for _, text := range in.All(catalog.Text) {
		if len(text.Text) < 60 && catalog.BotCommands.Has(text.Text) {
			act.Act, act.Operation = effect.Change, "comment"
		}
	}
	return act
}

// aggravations returns what a command's rule, flags and arguments say about how grave it is.
func aggravations(in op.Invocation) []effect.Aggravation {
	e := effect.Effect{Act: in.Meaning.Act, Aggravations: in.Meaning.Aggravations}
	removes := e.Act == effect.Delete || e.Act == effect.Stop
	for _, flag := range in.Flags {
		for _, role := range flag.Roles {
			if aggravation := role.Aggravation(); aggravation != "" && in.Is(role) {
				e.Aggravate(aggravation, aggravation != effect.Bulk || removes || !slices.Contains(in.Undeclared, flag.Spelled))
			}
		}
	}
	shares := slices.Contains([]effect.Act{effect.Publish, effect.Grant, effect.Change, effect.Deploy, effect.Send}, e.Act)
	for i, word := range in.Words[min(1, len(in.Words)):] {
		text := strings.ToLower(word.Text)
		name, value, _ := strings.Cut(text, "=")
		e.Aggravate(effect.Bulk, slices.Contains([]string{".+", ".*"}, strings.Trim(value, `~"'`)))
		e.Aggravate(effect.Public, shares && catalog.PublicWords.Has(text) && in.Words[i].Text != "--access" && name != "--access")
		e.Aggravate(effect.Privileged, (e.Act == effect.Grant || strings.HasSuffix(name, "-role")) && catalog.PrivilegedWords.Has(text))
	}
	return e.Aggravations
}
