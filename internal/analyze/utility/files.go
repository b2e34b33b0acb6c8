package utility

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// tee writes its input to files. With mode=rewrite, that input is taken to be made from them.
func tee(in op.Invocation) []op.Op {
	mode := op.Replace
	switch {
	case in.Has("--append"):
		mode = op.Append
	case says(in, "mode", "rewrite"):
		mode = op.Rewrite
	}
	writes := each(in.Operands, func(file shell.Word) op.Op { return op.Write{Path: file, Mode: mode, Content: input(in)} })
	return append(writes, op.Print{Text: input(in)})
}

// create makes files or folders that are missing. With here=yes, it makes up their names.
func create(in op.Invocation) []op.Op {
	files := in.All(catalog.Value)
	if says(in, "here", "yes") {
		files = orHere(files)
	}
	return each(files, func(file shell.Word) op.Op { return op.Write{Path: file, Mode: op.Touch} })
}

// rewrite changes the form of files, and keeps what they say. With skip=1, the first operand says how. With replaces=".a|.b",
// a file with such an ending takes the place of the one without it.
func rewrite(in op.Invocation) []op.Op {
	files := in.Operands
	if says(in, "skip", "1") && len(files) > 0 {
		files = files[1:]
	}
	if len(files) == 0 || in.Dry() {
		return filtered(in, nil)
	}
	return each(files, func(file shell.Word) op.Op {
		if ending := path.Ext(file.Text); ending != "" && catalog.Fits(in.Meaning.Param("replaces"), ending) {
			return op.Copy{From: []shell.Word{file}, To: withText(file, strings.TrimSuffix(file.Text, ending)), Moves: true}
		}
		return op.Write{Path: file, Mode: op.Rewrite, Content: shell.Opaque()}
	})
}

// compress puts a file with ending=TEXT in the place of each that it is given.
func compress(in op.Invocation) []op.Op {
	if len(in.Operands) == 0 {
		return filtered(in, nil)
	}
	return each(in.Operands, func(file shell.Word) op.Op {
		return op.Copy{From: []shell.Word{file}, To: file.Plus(shell.Word{Text: in.Meaning.Param("ending")}), Moves: true, Keeps: true}
	})
}

func blank(in op.Invocation) []op.Op {
	return each(in.Operands, func(file shell.Word) op.Op { return op.Write{Path: file} })
}

func remove(in op.Invocation) []op.Op {
	if len(in.Operands) == 0 {
		return op.One(op.Inert{})
	}
	return op.One(op.Remove{Paths: in.Operands})
}

// copyFiles reads cp, mv and ln. Its rule may say moves=yes, makes=link or makes=hard-link, and keeps=yes.
func copyFiles(in op.Invocation) []op.Op {
	o := op.Copy{From: in.Operands, To: here, Moves: says(in, "moves", "yes"), Links: in.Meaning.Param("makes") != "",
		Hard: says(in, "makes", "hard-link"), Keeps: says(in, "keeps", "yes") || in.Has("--no-clobber", "--backup"),
		Onto: in.Has("--no-target-directory")}
	switch last := len(o.From) - 1; {
	case last < 0:
		return op.One(op.Inert{})
	case in.Is(catalog.Into):
		o.To = in.One(catalog.Into).Plus(shell.Word{Text: "/"})
	case last > 0:
		o.From, o.To = o.From[:last], o.From[last]
	}
	return op.One(o)
}

func dd(in op.Invocation) []op.Op {
	write := op.Write{Content: shell.Opaque(input(in).Marks...)}
	for _, word := range in.Operands {
		switch key, value, _ := strings.Cut(word.Text, "="); {
		case key == "if":
			write.Content = op.ContentOf(withText(word, value))
		case key == "of":
			write.Path = withText(word, value)
		case key == "oflag" && strings.Contains(value, "append"):
			write.Mode = op.Append
		case word.Open && value == "":
			return op.One(op.NotUnderstood{Why: "what dd reads and writes is computed"})
		}
	}
	if write.Path.Text == "" {
		return op.One(op.Print{Text: write.Content})
	}
	return op.One(write)
}

func chmod(in op.Invocation) []op.Op {
	o := op.Permit{Paths: in.Operands, Recursive: in.Has("--recursive")}
	takesAway := slices.IndexFunc(in.Words[1:], func(w shell.Word) bool {
		return len(w.Text) > 1 && w.Text[0] == '-' && strings.Trim(w.Text[1:], "rwxXst") == ""
	})
	switch {
	case takesAway >= 0: // it looks like a flag
		o.Mode = in.Words[1+takesAway].Text
	case !in.Has("--reference") && len(o.Paths) > 0:
		o.Mode, o.Paths = o.Paths[0].Text, o.Paths[1:]
	}
	return permit(o)
}

// changeOwner reads chown and the programs that change other attributes. With owner=none, no operand names the owner.
func changeOwner(in op.Invocation) []op.Op {
	files := slices.DeleteFunc(slices.Clone(in.Operands), func(w shell.Word) bool { return strings.HasPrefix(w.Text, "+") })
	if !says(in, "owner", "none") && !in.Has("--reference") && len(files) > 0 {
		files = files[1:]
	}
	return permit(op.Permit{Paths: files, Recursive: in.Has("--recursive")})
}

func permit(o op.Permit) []op.Op {
	if len(o.Paths) == 0 {
		return op.One(op.Inert{})
	}
	return op.One(o)
}

// pack makes an archive, or with mode=add adds to one.
func pack(in op.Invocation) []op.Op {
	members := in.All(catalog.Value)
	write := op.Write{Path: in.One(catalog.Output), Content: shell.Opaque(), Excludes: excludes(in)}
	for i, member := range members {
		if base := in.One(catalog.Into); base.Text != "" && !workspace.IsRooted(member.Text) {
			members[i] = base.Plus(shell.Word{Text: "/"}).Plus(member)
		}
		write.Content = write.Content.Plus(shell.Word{Marks: op.ContentOf(members[i]).Marks})
	}
	if says(in, "mode", "add") {
		write.Mode = op.Append
	}
	ops := op.One(write)
	if write.Path.Text == "" || write.Path.Text == "-" {
		ops = op.One(op.Print{Text: write.Content})
	} else if isRemote(write.Path) {
		ops = op.One(op.Send{To: write.Path, Data: write.Content, Excludes: write.Excludes})
	}
	if in.Is(catalog.Moves) {
		ops = append(ops, op.Remove{Paths: members})
	}
	return ops
}

func excludes(in op.Invocation) string {
	return strings.Join(shell.Texts(in.All(catalog.Exclude)), "|")
}

func unpack(in op.Invocation) []op.Op {
	into := orHere(in.All(catalog.Into))
	return op.One(op.Unpack{Archive: in.One(catalog.Output), Into: into[len(into)-1]})
}

func patch(in op.Invocation) []op.Op {
	const deepest = 16
	text, file := input(in), in.One(catalog.Target)
	if script := in.One(catalog.Script); script.Text != "" {
		text = in.Disk.Open(in.Dir, script).Text
	} else if name, read := text.Marked(op.MarkFile); read && text.Open {
		text = in.Disk.Open(in.Disk.Project(), op.ToolPath(name, in.Disk.Home())).Text
	}
	strip, _ := strconv.Atoi(in.Value("--strip").Text)
	edits := op.Patch{Text: text.Text, Strip: min(strip, deepest), Reverse: in.Has("--reverse")}.Edits()
	switch {
	case in.Dry():
		return op.One(op.Inert{})
	case in.Is(catalog.Output):
		return op.Saved(in, shell.Opaque())
	case file.Text != "":
		return op.One(op.Write{Path: file, Mode: op.Rewrite, Content: shell.Opaque()})
	case len(edits) == 0:
		return op.One(op.NotUnderstood{Why: "which files the patch changes is not known"})
	}
	return edits
}
