package argv

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// This file reads the words that a rule for running a tool leaves unaccounted for.

// unlistedVerb returns what a subcommand seems to do that only a tool's catch-all rule matches, if it destroys or releases.
func unlistedVerb(in op.Invocation) (op.Op, bool) {
	m, catchAll := in.Meaning, len(in.Meanings) > 0 && len(in.Subcommand)+len(in.OperandRoles) == 0
	if !catchAll || m.Act != effect.Run || m.Operation != "" && m.Operation != "build" {
		return nil, false
	}
	r := readVerb("", in.Args, "")
	grave := r.act == effect.Deploy || r.act == effect.Publish || r.act == effect.Delete && catalog.DestroyingWords.Has(r.verb)
	if !r.strong || !grave || r.used == 0 || isOnDisk(in, in.Operands[r.used-1]) {
		return nil, false
	}
	in.Args, in.Meaning = in.Shift(r.used), catalog.Meaning{Act: r.act}
	return guessed(in), true
}

func isOnDisk(in op.Invocation, word shell.Word) bool {
	_, err := in.Disk.ReadDir(in.Disk.Path(in.Dir, word))
	return err == nil || in.Disk.Open(in.Dir, word).Err == nil
}

// reachesOut reports whether a tool is given another machine, or something of the user's outside the project.
func reachesOut(in op.Invocation) bool {
	elsewhere := func(w shell.Word) bool {
		return !w.Open && (workspace.IsRooted(w.Text) || strings.HasPrefix(w.Text, "..")) && in.Disk.Open(in.Dir, w).Place == effect.Elsewhere
	}
	return slices.ContainsFunc(in.Words, isRemoteURL) || len(in.OperandRoles) == 0 && slices.ContainsFunc(in.Operands, elsewhere)
}

// isRemoteURL reports whether a word holds an address on another machine, from which a tool may take code or to which it may send.
func isRemoteURL(word shell.Word) bool {
	_, rest, found := strings.Cut(word.Text, "://")
	return found && !strings.HasPrefix(rest, "localhost") && !strings.HasPrefix(rest, "127.0.0.1") && !strings.HasPrefix(rest, "/")
}

// given returns the reading of the files that a tool is given by their full paths, which may be credentials.
func given(in op.Invocation, act op.Act) (ops []op.Op) {
	for _, file := range in.Operands {
		if act.Act == effect.Run && len(in.OperandRoles) == 0 && !file.Open && workspace.IsRooted(file.Text) {
			ops = append(ops, op.Read{Path: file})
		}
	}
	return ops
}

// rewritten returns the writing of the files outside the project that a formatter is given, that a converter is given last, or
// that an undeclared flag seems to name as a tool's output.
func rewritten(in op.Invocation, act op.Act) (ops []op.Op) {
	if act.Act != effect.Run || in.Remote {
		return nil
	}
	files := outputs(in)
	switch last := len(in.Operands) - 1; {
	case act.Operation == "convert" && last >= 0 && last+len(in.All(catalog.Reads)) > 0:
		files = append(files, in.Operands[last])
	case act.Operation == "format":
		files = append(files, slices.DeleteFunc(slices.Clone(in.Operands), func(w shell.Word) bool {
			return !workspace.IsRooted(w.Text) && !strings.HasPrefix(w.Text, "..") // they go with the folder that it formats
		})...)
	}
	for _, file := range files {
		if file.Open || file.Text == "-" {
			continue
		}
		if place := in.Disk.Open(in.Dir, file).Place; place == effect.Elsewhere || place == effect.System {
			ops = append(ops, op.Write{Path: file, Content: shell.Opaque(), Mode: op.Rewrite})
		}
	}
	return ops
}

// outputs returns the paths that follow the undeclared flags that are named like outputs.
func outputs(in op.Invocation) (files []shell.Word) {
	for i, word := range in.Words {
		flag, value, attached := strings.Cut(word.Text, "=")
		declared := slices.ContainsFunc(in.Flags, func(g catalog.Given) bool { return g.Spelled == flag }) &&
			!slices.Contains(in.Undeclared, flag)
		if !strings.HasPrefix(flag, "-") || flag == "-O" || declared || !catalog.OutputWords.HasAny(catalog.Pieces(flag)) {
			continue
		}
		if word.Text = value; !attached && i+1 < len(in.Words) {
			word = in.Words[i+1]
		}
		if looksLikePath(word.Text) {
			files = append(files, word)
		}
	}
	return files
}
