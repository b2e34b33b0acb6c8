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

// things returns what a command acts on, one for each that a person would have to name.
func things(in op.Invocation, lands catalog.Place) []op.Thing {
	m := in.Meaning
	model := op.Thing{Kind: kindOf(m, lands), Noun: cmp.Or(m.Noun, nounOf(in.Subcommand))}
	found, noun := operandThings(in, model)
	for _, flag := range in.Flags {
		if flag.Valued && (flag.Plays(catalog.Target) || flag.Plays(catalog.Selector) || flag.Plays(catalog.Name)) {
			thing := model
			thing.Name, thing.Noun = settingOrSelector(flag.Value, m), cmp.Or(flagNoun(flag), noun)
			found = append(found, thing)
		}
	}
	if len(found) > 0 {
		return found
	}
	model.Noun = noun
	return []op.Thing{unnamedThing(in, model)}
}

// unnamedThing is the target of a command that names none: the one that its rule describes, or else the command itself.
func unnamedThing(in op.Invocation, thing op.Thing) op.Thing {
	m := in.Meaning
	if m.Name != "" {
		thing.Name.Text, thing.Noun = m.Name, m.Noun
		// "The site" goes by "site", and a project has but one to deploy. "The linked database" is not just "the database".
		if word, definite := strings.CutPrefix(m.Name, "the "); definite && !strings.Contains(word, " ") {
			thing.Aliases, thing.Implied = []string{word}, m.Act == effect.Deploy
		}
		return thing
	}
	thing.Name.Text, thing.Implied = calledAs(in), thing.Kind != effect.Safeguard && thing.Kind != effect.Credential
	if thing.Kind == effect.Package { // installing what the project declares adds no dependency
		thing.Kind = effect.Resource
	}
	if (m.Act == effect.Deploy || m.Act == effect.Publish) && m.Noun != "" {
		thing.Aliases = []string{m.Noun}
	}
	return thing
}

// operandThings returns the things among a command's operands, and what the command calls them.
func operandThings(in op.Invocation, model op.Thing) (found []op.Thing, noun string) {
	roles := in.OperandRoles
	if len(roles) == 0 {
		roles = []catalog.Role{catalog.Target}
	}
	for i, word := range in.Operands {
		thing := model
		switch role := roles[min(i, len(roles)-1)]; {
		case role == catalog.Noun, role == catalog.Target && len(in.OperandRoles) == 0 && i == 0 && namesKind(in):
			kind, name, named := strings.Cut(word.Text, "/")
			if word.Open && !named { // it may well hold both, as "pod/web"
				break
			}
			if model.Noun = singular(kind); !named {
				continue
			}
			thing.Noun, word.Text = model.Noun, name
		case role == catalog.Sends || role == catalog.Script:
			thing.Kind, thing.Noun = effect.File, ""
		case role != catalog.Target && role != catalog.Name && role != catalog.Database:
			continue
		}
		thing.Name = settingOrSelector(word, in.Meaning)
		if _, bucket, addressed := strings.Cut(word.Text, "://"); addressed && thing.Noun == "bucket" {
			thing.Aliases = []string{strings.TrimSuffix(bucket, "/")}
		}
		found = append(found, thing)
	}
	return found, model.Noun
}

// namesKind reports whether the first operand says what the targets are. Alone, it is the target's own name.
func namesKind(in op.Invocation) bool {
	return catalog.KindWords.Has(in.Operands[0].Text) && (len(in.Operands) > 1 || in.Is(catalog.Target) || in.Is(catalog.Bulk))
}

// settingOrSelector returns the part of KEY=value that names a target: the key that is set, or the value that selects.
func settingOrSelector(word shell.Word, m catalog.Meaning) shell.Word {
	key, value, sets := strings.Cut(word.Text, "=")
	if !sets || key == "" || m.Kind == effect.Package {
		return word
	}
	if word.Text = key; m.Act == effect.Delete || m.Act == effect.Stop {
		word.Text = value
	}
	return word
}

func kindOf(m catalog.Meaning, lands catalog.Place) effect.Kind {
	switch {
	case m.Kind != "":
		return m.Kind
	case m.Act == effect.ReadSecret:
		return effect.Credential
	case lands == catalog.InDatabase:
		return effect.Database
	}
	return effect.Resource
}

// nounOf returns what a subcommand calls its targets: what follows the verb in "delete-bucket", or the word before it.
func nounOf(subcommand []string) string {
	if len(subcommand) == 0 {
		return ""
	}
	words := slices.DeleteFunc(catalog.Pieces(subcommand[len(subcommand)-1]), isVerb)
	if len(words) == 0 && len(subcommand) > 1 || len(subcommand) > 1 && !strings.ContainsAny(subcommand[len(subcommand)-1], "-:_") {
		words = catalog.Pieces(subcommand[len(subcommand)-2])
	} else if !strings.ContainsAny(subcommand[len(subcommand)-1], "-:_") {
		return ""
	}
	return singular(strings.Join(words, " "))
}

// flagNoun returns "bucket" for --bucket and --bucket-name.
func flagNoun(flag catalog.Given) string {
	if flag.Plays(catalog.Selector) {
		return ""
	}
	return strings.Join(slices.DeleteFunc(catalog.Pieces(flag.Long()), func(word string) bool {
		return slices.Contains([]string{"name", "names", "id", "ids", "identifier", "arn", "url", "to", "only", "select"}, word)
	}), " ")
}

func singular(noun string) string {
	if stem, found := strings.CutSuffix(noun, "ies"); found {
		return stem + "y"
	}
	if len(noun) > 3 && !strings.HasSuffix(noun, "ss") && !strings.HasSuffix(noun, "us") && !strings.HasSuffix(noun, "is") {
		return strings.TrimSuffix(noun, "s")
	}
	return noun
}
