package code

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// unmodelled states what is known of a call that has no model: the things that it names, and its own name.
func (t *translator) unmodelled(deed Deed, args []shell.Word) []op.Op {
	ops := t.followed(deed)
	if t.role == script {
		if graver := alarm(deed, args); graver != nil {
			return append(ops, graver)
		}
	} else if deed.Host != "" && !t.report.Fakes {
		args = append(args, shell.Word{Text: "tcp://" + deed.Host})
	}
	if len(ops) > 0 {
		return ops // its body says what becomes of them
	}
	for _, arg := range args {
		if deed.Kind != Consults && !t.isProjects(arg) {
			ops = append(ops, op.AtStake{Call: deed.Name, Word: withoutWildcards(arg)})
		} else if catalog.SecretFiles.Has(strings.ToLower(arg.Text)) && t.exists(arg) {
			ops = append(ops, op.Read{Path: arg})
		}
	}
	return ops
}

// alarm returns what a call that is sure to be made seems to do beyond the program, or nil.
func alarm(deed Deed, args []shell.Word) op.Op {
	unknown := op.Act{Act: effect.Unknown, Arguments: args, Things: []op.Thing{{Kind: effect.Program, Name: shell.Word{Text: deed.Name}}}}
	program, _, _ := strings.Cut(op.Join(args).Text, " ")
	switch {
	case deed.Kind == Consults:
	case deed.Host != "":
		unknown.Scopes = []op.Scope{{Name: shell.Word{Text: deed.Host}, Role: catalog.Host, Noun: "host"}}
		return unknown
	case deed.Kind == Destroys:
		return unknown
	case deed.Kind == Launches && catalog.Lookup(program) != nil && len(args) == 1:
		return op.Shell{Text: args[0]}
	case deed.Kind == Launches && catalog.Lookup(program) != nil:
		return op.Exec{Words: args}
	case catalog.Lookup(method(deed.Name)) != nil && slices.ContainsFunc(args, isFlag):
		return op.Exec{Words: append(shell.Words(method(deed.Name)), args...)}
	case deed.Kind == Changes && slices.ContainsFunc(args, namesProduction):
		return unknown
	}
	return nil
}

func isFlag(word shell.Word) bool { return strings.HasPrefix(word.Text, "-") && len(word.Text) > 1 }

func namesProduction(word shell.Word) bool {
	return !strings.Contains(word.Text, " ") && workspace.Boundary{}.IsProduction(word.Text)
}

// withoutWildcards returns the folder in which a pattern matches.
func withoutWildcards(word shell.Word) shell.Word {
	if before, _, wild := strings.Cut(word.Text, "/*"); wild && !word.Open {
		word.Text = before
	}
	return word
}
