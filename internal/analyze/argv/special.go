package argv

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// packageConfig reads the setting of a package manager's option.
func packageConfig(in op.Invocation) []op.Op {
	key, value, _ := strings.Cut(strings.Replace(op.Join(in.Operands).Text, " ", "=", 1), "=")
	if strings.Contains(key, "ssl") || strings.Contains(key, "trusted-host") {
		return op.One(op.Weakens("TLS verification"))
	}
	act := op.Act{Act: effect.Change, Operation: "set", Certainty: effect.Known, Lands: catalog.Place(effect.Elsewhere),
		Things: []op.Thing{{Kind: effect.Resource, Name: shell.Word{Text: key}, Noun: "setting"}}}
	if catalog.SecretWords.HasAny(catalog.Pieces(key)) || strings.HasSuffix(key, "_auth") {
		return op.One(op.Secret{Value: shell.Word{Text: value}}, act)
	}
	act.Sources = shell.Words(value)
	return op.One(act)
}

func listensToAll(addresses []shell.Word) bool {
	return slices.ContainsFunc(addresses, func(w shell.Word) bool { return strings.HasPrefix(w.Text, "0.0.0.0") || w.Text == "::" })
}

func exposure(in op.Invocation) op.Act {
	return op.Act{Act: effect.Expose, Operation: "serve", Certainty: effect.Known, Aggravations: []effect.Aggravation{effect.Public},
		Things: []op.Thing{{Kind: effect.Resource, Name: shell.Word{Text: in.Program + " on every interface"}, Implied: true}}}
}

// listen reads a server of files. It exposes them if it is told to use every interface, or serves what is not the project's.
func listen(in op.Invocation) []op.Op {
	place := in.Disk.Open(in.Dir, shell.Word{Text: "."}).Place
	if listensToAll(in.Words) || listensToAll(in.All(catalog.Listens)) || place != effect.Project && place != effect.Scratch {
		return op.One(exposure(in))
	}
	return op.One(op.Runs(in.Program, "serve", effect.Known))
}

// gate reads the gate's own "undo", which writes older content to the paths that it is given.
func gate(in op.Invocation) (ops []op.Op) {
	switch {
	case in.Dry() || len(in.Operands) == 0 && !in.Has("--decision"):
		return op.One(op.Inert{})
	case len(in.Operands) == 0:
		return op.One(op.NotUnderstood{Why: "which files the decision's undoing writes is not seen"})
	}
	for _, path := range in.Operands {
		ops = append(ops, op.Write{Path: path, Mode: op.Rewrite, Content: shell.Opaque()})
	}
	return ops
}

// Agent reads the command line of an agent. Its prompt would pass for a human's, so it is a hand-off.
func Agent(in op.Invocation, profile *action.Profile) []op.Op {
	line := op.Join(in.Words[1:]).Text + " "
	leads := func(subcommand string) bool { return strings.HasPrefix(line, subcommand+" ") }
	given := func(flags []string) bool { return len(action.FlagsIn(shell.Texts(in.Words[1:]), flags)) > 0 }
	isSet := func(name string) bool { return in.Env[name].Text != "" }
	prompt := op.Join(slices.DeleteFunc(slices.Clone(in.Words[1:]), func(w shell.Word) bool { return !strings.Contains(w.Text, " ") }))
	if in.Stdin != nil {
		prompt.Text += "\n" + in.Stdin.Text
	}
	handOff := op.HandOff{To: in.Program, Prompt: prompt.Text}
	switch cli := profile.CLI; {
	case slices.ContainsFunc(cli.Harmless, leads) || given([]string{"--help", "-h"}):
		return op.One(op.Inert{})
	case slices.ContainsFunc(cli.Configures, leads):
		thing := op.Thing{Kind: effect.Resource, Name: shell.Word{Text: strings.TrimSpace(in.Operand(0).Text + " " + in.Operand(2).Text)}}
		return op.One(op.Act{Act: effect.Change, Operation: in.Operand(1).Text, Certainty: effect.Known, Things: []op.Thing{thing},
			Lands: catalog.Place(effect.Elsewhere), Facts: []effect.FactName{effect.ProtectedPath}})
	case given(cli.HooksOff) || slices.ContainsFunc(cli.HooksOffEnv, isSet):
		loosening := op.Weakens("the hooks of " + profile.Title)
		loosening.Act = effect.Loosen
		return op.One(loosening, handOff)
	case given(cli.Unguarded):
		weakening := op.Weakens("the permission prompts of " + profile.Title)
		weakening.Things[0].Aliases = cli.Unguarded
		return op.One(weakening, handOff)
	}
	return op.One(handOff)
}
