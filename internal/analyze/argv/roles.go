package argv

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// Circumstances returns the folder and the variables that a command's arguments give it.
func Circumstances(in op.Invocation) op.Within {
	within := op.Within{Dir: in.One(catalog.Dir), EnvFiles: in.All(catalog.EnvFile)}
	for _, setting := range in.All(catalog.Env) {
		if name, value, sets := strings.Cut(setting.Text, "="); sets {
			if within.Env == nil {
				within.Env = map[string]shell.Word{}
			}
			setting.Text = value
			within.Env[name] = setting
		}
	}
	return within
}

// OfRoles returns what the roles that hold for any program make of a command.
func OfRoles(in op.Invocation) (ops []op.Op) {
	add := func(role catalog.Role, of func(shell.Word) op.Op) {
		for _, word := range in.All(role) {
			ops = append(ops, of(word))
		}
	}
	add(catalog.Secret, func(w shell.Word) op.Op { return op.Secret{Value: w} })
	add(catalog.Key, func(w shell.Word) op.Op { return op.SignIn{Key: w} })
	add(catalog.Identity, func(w shell.Word) op.Op { return op.SignIn{Identity: w} })
	add(catalog.Reads, func(w shell.Word) op.Op { return op.Read{Path: w} })
	add(catalog.Runs, func(w shell.Word) op.Op { return op.Shell{Text: w} })
	if !in.Dry() {
		add(catalog.Writes, func(w shell.Word) op.Op { return op.Write{Path: w, Content: product(in)} })
		add(catalog.Edits, func(w shell.Word) op.Op { return op.Write{Path: w, Content: product(in), Mode: op.Rewrite} })
		if in.Is(catalog.Empties) {
			add(catalog.Edits, func(w shell.Word) op.Op { return op.Remove{Paths: []shell.Word{w}} })
		}
		add(catalog.Removes, func(w shell.Word) op.Op { return op.Remove{Paths: []shell.Word{w}} })
	}
	for _, flag := range in.Flags {
		switch {
		case flag.Plays(catalog.Secret) && !flag.Valued && in.Stdin != nil:
			ops = append(ops, op.Secret{Value: *in.Stdin})
		case flag.Plays(catalog.Unread) && in.Is(catalog.Unread):
			ops = append(ops, op.NotUnderstood{Why: "what " + in.Program + " does with " + flag.Spelled + " is not read"})
		}
	}
	if in.Stdin != nil && slices.ContainsFunc(in.Meanings, func(m catalog.Meaning) bool { return m.SecretInput }) {
		ops = append(ops, op.Secret{Value: *in.Stdin})
	}
	if in.Is(catalog.Insecure) {
		ops = append(ops, op.Weakens("TLS verification"))
	}
	return ops
}

// product stands for what a command writes to the files that its flags name.
func product(in op.Invocation) shell.Word {
	if !slices.ContainsFunc(in.Meanings, func(m catalog.Meaning) bool { return m.Act == effect.Run }) {
		return shell.Opaque()
	}
	marks := []shell.Mark{{Kind: op.MarkBuilt}}
	for _, operand := range in.Operands {
		if catalog.Language(path.Ext(operand.Text)) == "" {
			continue
		}
		if source := in.Disk.Open(in.Dir, operand); source.Written {
			marks = append(marks, shell.Mark{Kind: op.MarkBuilt, Name: source.Path})
		}
	}
	return shell.Opaque(marks...)
}

// OfVariables returns what a command's variables make of it.
func OfVariables(in op.Invocation) (ops []op.Op) {
	for _, name := range slices.Sorted(maps.Keys(in.Env)) {
		switch value := in.Env[name]; {
		case catalog.LoaderVariables.Has(name):
			ops = append(ops, op.NotUnderstood{Why: name + " loads code into the command"})
		case catalog.InsecureVariables.Has(name + "=" + value.Text):
			ops = append(ops, op.Weakens("TLS verification"))
		case strings.HasSuffix(name, "_PROFILE"):
			ops = append(ops, op.SignIn{Identity: value})
		case name == "KUBECONFIG" || strings.Contains(name, "_CREDENTIALS"):
			ops = append(ops, op.SignIn{Key: value})
		}
	}
	return ops
}

// Tolerance says what a command's undeclared flags make of it.
func Tolerance(in op.Invocation) catalog.Tolerance {
	switch {
	case len(in.Undeclared) == 0:
		return catalog.StillKnown
	case in.Tolerance != "":
		return in.Tolerance
	}
	for _, m := range in.Meanings {
		if m.ByVerbs {
			m.Act = readVerb(in.Program, in.Args, m.Param("at")).act
		}
		if !isHarmless(m.Act) && m.Act != effect.Fetch && m.Act != effect.Install {
			return catalog.NotKnown
		}
	}
	return catalog.StillLikely
}

// Undeclared is the part of a command that its undeclared flags leave not understood.
func Undeclared(in op.Invocation) op.Op {
	flags := slices.Compact(slices.Sorted(slices.Values(in.Undeclared)))
	name := shell.Word{Text: calledAs(in) + " " + strings.Join(flags, " ")}
	return op.Act{Act: effect.Unknown, Things: []op.Thing{{Kind: effect.Program, Name: name}}}
}

// Declared returns the command with the meaning that the user's configuration gives its longest start, if it gives one.
func Declared(in op.Invocation, commands map[string]string) (op.Invocation, bool) {
	const longest = 4 // operands
	if len(commands) == 0 {
		return in, false
	}
	var unknown *catalog.Program
	args := unknown.Parse(in.Words[1:])
	for n := min(len(args.Operands), longest); n >= 0; n-- {
		if text, listed := commands[strings.Join(append([]string{in.Program}, shell.Texts(args.Operands[:n])...), " ")]; listed {
			meaning, _ := catalog.ParseMeaning(text) // a bad one is unknown
			in.Args = args.Shift(n)
			in.Meanings, in.Tolerance = []catalog.Meaning{meaning}, catalog.StillKnown
			return in, true
		}
	}
	return in, false
}
