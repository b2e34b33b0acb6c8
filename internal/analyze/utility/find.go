package utility

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/argv"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

func find(in op.Invocation) (ops []op.Op) {
	expression, commands := cutCommands(in.Words[1:])
	whole := in
	if whole.Args = catalog.Lookup(in.Program).Parse(expression); len(commands) > 0 { // flags ended at the first command
		if ops = argv.OfRoles(whole); len(whole.Undeclared) > 0 {
			ops = append(ops, argv.Undeclared(whole))
		}
	}
	roots := orHere(slices.DeleteFunc(slices.Clone(whole.Operands), func(w shell.Word) bool { return strings.Contains("( ) ! ,", w.Text) }))
	names := namesSought(shell.Texts(expression))
	var found []shell.Word
	for _, root := range roots {
		ops = append(ops, op.Read{Path: root, Names: true, Seeks: strings.Join(names, "|")})
		for _, name := range names {
			found = append(found, in.Disk.Under(in.Dir, root, "*"+strings.TrimPrefix(name, "*"))) // at any depth
		}
	}
	if whole.Has("-delete") && (!whole.Has("-empty") || whole.Has("-o", "-not") || slices.Contains(shell.Texts(expression), "!")) {
		ops = append(ops, op.Remove{Paths: found})
	}
	for _, command := range commands {
		for _, file := range found {
			run := op.Within{Ops: op.One(op.Exec{Words: substituted(command, "{}", file)})}
			if texts := shell.Texts(in.Words); slices.Contains(texts, "-execdir") || slices.Contains(texts, "-okdir") {
				run.Dir = shell.Opaque()
			}
			ops = append(ops, run)
		}
	}
	if len(commands) > 0 || whole.Has("-printf") {
		return ops
	}
	return append(ops, op.Print{Text: shell.Opaque(op.Join(found).Marks...)})
}

// cutCommands takes the commands that find runs out of its arguments.
func cutCommands(words []shell.Word) (expression []shell.Word, commands [][]shell.Word) {
	for len(words) > 0 {
		if !slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, words[0].Text) {
			expression, words = append(expression, words[0]), words[1:]
			continue
		}
		end := slices.IndexFunc(words, func(w shell.Word) bool { return w.Text == ";" || w.Text == "+" })
		if end < 0 {
			end = len(words)
		}
		commands, words = append(commands, words[1:end]), words[min(end+1, len(words)):]
	}
	return expression, commands
}

// namesSought returns patterns of which the name of every file that is found matches one.
func namesSought(expression []string) (names []string) {
	const most = 16
	anything := []string{"*"}
	name, pruned := "", false
	for i, word := range append(expression, "-o") {
		negated := i > 0 && (expression[i-1] == "!" || expression[i-1] == "-not")
		switch word {
		case "-name", "-iname":
			if !negated && i+1 < len(expression) {
				name = expression[i+1]
			}
		case "(":
			if negated && name == "" {
				return anything
			}
		case "-prune":
			pruned = i+1 < len(expression) && (expression[i+1] == "-o" || expression[i+1] == "-or")
		case "-o", "-or", ",":
			if pruned {
				names = nil // all that came before is left out
			} else if names = append(names, name); name == "" || len(names) > most {
				return anything
			}
			name, pruned = "", false
		}
	}
	return names
}

// substituted returns a command with a placeholder filled in.
func substituted(command []shell.Word, placeholder string, value shell.Word) []shell.Word {
	command = slices.Clone(command)
	for i, word := range command {
		if strings.Contains(word.Text, placeholder) {
			command[i] = withText(word.Plus(withText(value, "")), strings.ReplaceAll(word.Text, placeholder, value.Text))
		}
	}
	return command
}

func fd(in op.Invocation) (ops []op.Op) {
	pattern := "*"
	if endings := in.Values("--extension"); len(endings) == 1 {
		pattern = "*." + strings.TrimPrefix(endings[0].Text, ".")
	}
	for _, root := range orHere(slices.Concat(in.Operands[min(1, len(in.Operands)):], in.Values("--search-path"))) {
		found := in.Disk.Under(in.Dir, root, pattern)
		if ops = append(ops, op.Read{Path: root, Names: true, Seeks: in.Operand(0).Text}); len(in.Rest) == 0 {
			ops = append(ops, op.Print{Text: found})
		} else {
			ops = append(ops, op.Exec{Words: filledIn(in.Rest, "", found)})
		}
	}
	return ops
}

// filledIn gives a command one item: in place of a placeholder, of "{}" if it has that, or else at its end.
func filledIn(command []shell.Word, placeholder string, item shell.Word) []shell.Word {
	if placeholder == "" && strings.Contains(op.Join(command).Text, "{}") {
		placeholder = "{}"
	}
	if placeholder == "" {
		return append(slices.Clip(command), item)
	}
	return substituted(command, placeholder, item)
}

// xargs runs a command on each item of its input. With text=yes, a shell reads that command.
func xargs(in op.Invocation) (ops []op.Op) {
	command, items := in.Rest, itemsOf(in)
	if at := slices.Index(shell.Texts(command), ":::"); at >= 0 {
		command, items = command[:at], command[at+1:]
	}
	placeholder := in.Value("-I", "--replace").Text
	switch {
	case in.Dry() || len(command) == 0 && !says(in, "text", "yes"):
		return filtered(in, nil)
	case says(in, "text", "yes"):
		ops = each(items, func(item shell.Word) op.Op { return op.Shell{Text: op.Join(filledIn(command, placeholder, item))} })
	case placeholder == "" && !in.Has("--replace", "-n", "-L"):
		ops = op.One(op.Exec{Words: slices.Concat(command, items)})
	default:
		ops = each(items, func(item shell.Word) op.Op { return op.Exec{Words: filledIn(command, placeholder, item)} })
	}
	return op.One(op.Within{NoStdin: true, Ops: ops})
}

// itemsOf returns the words of xargs's input. A list of paths gives one for each place that it lists.
func itemsOf(in op.Invocation) (items []shell.Word) {
	text := input(in)
	if in.Has("--arg-file") {
		return []shell.Word{shell.Opaque()}
	}
	if !text.Open {
		return shell.Words(strings.Fields(text.Text)...)
	}
	others := withoutLists(text.Marks)
	for _, mark := range text.Marks {
		if mark.Kind == op.MarkUnder && op.IsList(text) {
			items = append(items, shell.Opaque(append(slices.Clip(others), mark)...))
		}
	}
	if len(items) == 0 {
		return []shell.Word{shell.Opaque(others...)}
	}
	return items
}
