package utility

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// echo computes its output, since that often becomes a path or a file's content.
func echo(in op.Invocation) []op.Op {
	words, escapes := in.Words[1:], false
	for len(words) > 0 && len(words[0].Text) > 1 && words[0].Text[0] == '-' && strings.Trim(words[0].Text[1:], "neE") == "" {
		escapes, words = escapes || strings.Contains(words[0].Text, "e"), words[1:]
	}
	out := op.Join(words)
	if escapes {
		out = unescaped(out)
	}
	return op.One(op.Print{Text: out.Plus(shell.Word{Text: "\n"})})
}

// unescaped reads the escapes of echo -e and printf.
func unescaped(text shell.Word) shell.Word {
	var out strings.Builder
	for rest := text.Text; rest != ""; {
		if rest[0] != '\\' {
			out.WriteByte(rest[0])
			rest = rest[1:]
		} else if char, _, tail, err := strconv.UnquoteChar(rest, '"'); err == nil {
			out.WriteRune(char)
			rest = tail
		} else { // shells differ on it
			out.WriteString(shell.Hole)
			rest, text.Open = rest[min(2, len(rest)):], true
		}
	}
	return withText(text, out.String())
}

// printf fills in its format, and uses it again while there are arguments left.
func printf(in op.Invocation) []op.Op {
	words := in.Words[1:]
	if len(words) > 0 && words[0].Text == "--" {
		words = words[1:]
	}
	if len(words) == 0 {
		return op.One(op.Inert{})
	}
	format, args := unescaped(words[0]), words[1:]
	out := withText(format, "")
	for again := true; again && len(out.Text) < shell.MaxText; {
		left := len(args)
		out, args = formatted(out, format.Text, args)
		again = len(args) > 0 && len(args) < left
	}
	return op.One(op.Print{Text: out})
}

func formatted(out shell.Word, format string, args []shell.Word) (_ shell.Word, left []shell.Word) {
	for {
		before, after, found := strings.Cut(format, "%")
		after = strings.TrimLeft(after, "-+ #0123456789.")
		if out = out.Plus(shell.Word{Text: before}); !found || after == "" {
			return out, args
		}
		switch format = after[1:]; {
		case after[0] == '%':
			out = out.Plus(shell.Word{Text: "%"})
		case len(args) > 0 && after[0] == 'b':
			out, args = out.Plus(unescaped(args[0])), args[1:]
		case len(args) > 0:
			out, args = out.Plus(args[0]), args[1:]
		}
	}
}

// filtered reads files, or else standard input, and yields text that is made from theirs. A list of paths stays one only if
// the rule says keeps=lines, for a program that prints whole lines of its input.
func filtered(in op.Invocation, files []shell.Word) (ops []op.Op) {
	for _, file := range files {
		ops = append(ops, op.Read{Path: file, Shows: true, Filters: true})
	}
	if len(files) > 0 && in.Stdin == nil {
		return ops
	}
	text := input(in)
	if !says(in, "keeps", "lines") || !op.IsList(text) {
		text.Marks = withoutLists(text.Marks)
	}
	return append(ops, op.Print{Text: shell.Opaque(text.Marks...)})
}

func withoutLists(marks []shell.Mark) []shell.Mark {
	return slices.DeleteFunc(slices.Clone(marks), func(m shell.Mark) bool { return m.Kind == op.MarkUnder })
}

// filesOf returns the files that a program prints or lists. Its rule may say files=none, or files=archive.
func filesOf(in op.Invocation) []shell.Word {
	switch in.Meaning.Param("files") {
	case "none":
		return nil
	case "archive":
		return in.All(catalog.Output)
	}
	return in.All(catalog.Value)
}

// printFiles reads a program that prints what it makes of files. With exact=yes and no flags, that is their very text.
func printFiles(in op.Invocation) []op.Op {
	files := filesOf(in)
	if to := in.One(catalog.Output); to.Text != "" && to.Text != "-" && !says(in, "files", "archive") {
		write := op.Write{Path: to, Content: shell.Opaque(input(in).Marks...)}
		for _, file := range files {
			if write.Content = write.Content.Plus(op.ContentOf(file)); file.Text == to.Text {
				write.Mode = op.Rewrite
			}
		}
		return op.One(write)
	}
	if !says(in, "exact", "yes") || len(in.Flags) > 0 {
		return filtered(in, files)
	}
	if len(files) == 0 {
		files = shell.Words("-")
	}
	return each(files, func(file shell.Word) op.Op {
		if file.Text == "-" {
			return op.Print{Text: input(in)}
		}
		return op.Read{Path: file, Shows: true}
	})
}

// list reads a program that learns the names and sizes of files. With prints=names, it prints those of a folder's entries.
func list(in op.Invocation) (ops []op.Op) {
	files := filesOf(in)
	if len(files) == 0 && in.Stdin != nil {
		return op.One(op.Print{Text: shell.Opaque()})
	}
	for _, file := range orHere(files) {
		ops = append(ops, op.Read{Path: file, Names: true})
	}
	if first := orHere(files)[0]; says(in, "prints", "names") && !slices.ContainsFunc(files, func(w shell.Word) bool {
		return len(files) > 1 && (w.Glob == "" || w.Glob != first.Glob)
	}) {
		ops = append(ops, op.List{Folder: first, Pattern: "*", Bare: !in.Has("--directory")})
	}
	return ops
}

// search reads grep and its kin.
func search(in op.Invocation) (ops []op.Op) {
	patterns, files := in.All(catalog.Pattern), in.Operands
	if !in.Is(catalog.Pattern) && len(files) > 0 {
		patterns, files = files[:1], files[1:]
	}
	seeks := strings.Join(shell.Texts(slices.Concat(patterns, in.All(catalog.Selector))), "|")
	if in.Stdin != nil && len(files) == 0 {
		if name, _ := in.Stdin.Marked(op.MarkSecret); name == op.Environment && op.SeeksSecrets(seeks) && !in.Has("-c", "-q", "-v") {
			ops = op.One(op.Act{Act: effect.ReadSecret, Operation: "search", Certainty: effect.Known,
				Things: []op.Thing{{Kind: effect.Credential, Name: shell.Word{Text: name}, Aliases: append(strings.Split(seeks, "|"), "env")}}})
		}
		return append(ops, filtered(in, nil)...)
	}
	names := in.Has("-l", "--files")
	for _, file := range orHere(files) {
		ops = append(ops, op.Read{Path: file, Seeks: seeks, Names: in.Has("--files"), Shows: !names, Filters: true})
		if names {
			ops = append(ops, op.List{Folder: file, Pattern: "*"})
		}
	}
	return ops
}

// query reads jq and its kin: a filter, then files.
func query(in op.Invocation) []op.Op {
	filter, files := shell.Opaque(), in.Operands
	if !in.Is(catalog.Pattern) && (len(files) > 1 || len(files) == 1 && !in.Is(catalog.InPlace)) {
		filter, files = files[0], files[1:]
	}
	if !in.Is(catalog.InPlace) {
		return filtered(in, files)
	}
	return each(files, func(file shell.Word) op.Op { return op.Write{Path: file, Mode: op.Rewrite, Content: filter} })
}

// pathPart computes a path's last part, its folder or where it really leads, or else the current folder.
func pathPart(in op.Invocation) []op.Op {
	given, out := in.Operand(0), shell.Opaque()
	switch part := in.Meaning.Param("part"); {
	case part == "current" && in.Dir != "":
		out = shell.Word{Text: in.Dir}
	case given.Open || len(in.Operands) == 0 || in.Has("--relative-to"):
	case part == "base" && len(in.Operands) <= 2 && len(in.Flags) == 0:
		out = shell.Word{Text: strings.TrimSuffix(path.Base(given.Text), in.Operand(1).Text)}
	case len(in.Operands) > 1:
	case part == "folder":
		out = shell.Word{Text: path.Dir(strings.TrimSuffix(given.Text, "/"))}
	case part == "real" && in.Disk.Path(in.Dir, given) != "":
		out = shell.Word{Text: in.Disk.Path(in.Dir, given)}
	}
	return op.One(op.Print{Text: out})
}

// programText returns the program that sed or awk is given, and the operands that are left.
func programText(in op.Invocation, operands []shell.Word) (program shell.Word, files []shell.Word) {
	parts := in.All(catalog.Code)
	for _, script := range in.All(catalog.Script) {
		file := in.Disk.Open(in.Dir, script)
		if file.Err != nil {
			file.Text = shell.Opaque()
		}
		parts = append(parts, file.Text)
	}
	if len(parts) == 0 && len(operands) > 0 {
		parts, operands = operands[:1], operands[1:]
	}
	for _, part := range parts {
		program = program.Plus(part).Plus(shell.Word{Text: "\n"})
	}
	return program, operands
}
