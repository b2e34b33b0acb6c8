package git

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

func pathsOf(in op.Invocation, specs []shell.Word) op.GitPaths {
	return op.GitPaths{Specs: specs, Unnamed: in.Is(catalog.GitUnnamedPaths), Ignored: in.Is(catalog.GitIgnored),
		Untracked: in.Is(catalog.GitUntracked) || in.Is(catalog.GitIgnored)}
}

func stage(in op.Invocation) []op.Op {
	paths := pathsOf(in, in.Operands)
	paths.Untracked = !in.Is(catalog.GitTracked)
	return does(in, op.GitStage{GitPaths: paths})
}

func commit(in op.Invocation) []op.Op {
	step := op.GitCommit{Operation: in.Meaning.Operation}
	if len(in.Operands) > 0 || in.Is(catalog.GitTracked) {
		step.Also = new(pathsOf(in, in.Operands))
	}
	return does(in, step)
}

func commitTree(in op.Invocation) []op.Op {
	return append(does(in, op.GitLook{}), op.Print{Text: shell.Opaque(shell.Mark{Kind: op.MarkUnhooked})})
}

func remove(in op.Invocation) []op.Op {
	return does(in, op.GitRemove{GitPaths: pathsOf(in, in.Operands)})
}

func move(in op.Invocation) []op.Op {
	last := len(in.Operands) - 1
	if last < 1 || in.Dry() {
		return does(in, op.GitLook{})
	}
	return append(does(in), op.Copy{From: in.Operands[:last], To: in.Operands[last], Moves: true, Keeps: !in.Is(catalog.Forced)})
}

// apply states the edits of the patches that can be read. Git's own diff, reversed, undoes uncommitted changes.
func apply(in op.Invocation) []op.Op {
	if len(in.Operands) == 0 && in.Stdin != nil && in.Has("--reverse") {
		if query, _ := in.Stdin.Marked(op.MarkSelected); strings.HasPrefix(query, "diff") {
			return does(in, op.GitOverwrite{Operation: "restore", GitPaths: op.GitPaths{Unnamed: true}})
		}
	}
	ops := does(in, op.GitWork{Operation: "apply-patch"})
	patches := []shell.Word{}
	if in.Stdin != nil {
		patches = append(patches, *in.Stdin)
	}
	for _, path := range in.Operands {
		patches = append(patches, in.Disk.Open(in.Dir, path).Text)
	}
	for _, patch := range patches {
		diff := op.Patch{Text: patch.Text, Strip: 1, Folder: in.One(catalog.Into).Text, Reverse: in.Has("--reverse")}
		ops = append(ops, diff.Edits()...)
	}
	return ops
}

// restore takes the parameter source=REVISION, for when the command names none.
func restore(in op.Invocation) []op.Op {
	source := in.One(catalog.GitRevision)
	if source.Text == "" {
		source.Text = in.Meaning.Param("source")
	}
	return does(in, op.GitOverwrite{GitPaths: pathsOf(in, in.Operands), Operation: "restore", Source: source,
		Submodules: in.Is(catalog.GitSubmodules)})
}

// reset takes the parameter files=, with one of op.GitFiles.
func reset(in op.Invocation) []op.Op {
	files := op.GitFiles(in.Meaning.Param("files"))
	if files == op.FilesLeft && (len(in.Operands) > 1 || in.AfterDashes > 0 || in.Is(catalog.GitUnnamedPaths)) {
		return does(in, op.GitWork{Operation: "unstage", Unstages: true})
	}
	return does(in, op.GitReset{To: in.Operand(0), Files: files, Submodules: in.Is(catalog.GitSubmodules)})
}

func readTree(in op.Invocation) []op.Op {
	source := shell.Word{Text: "HEAD"}
	if len(in.Operands) > 0 {
		source = in.Operands[len(in.Operands)-1]
	}
	return does(in, op.GitOverwrite{Operation: "reset", Source: source, Submodules: in.Is(catalog.GitSubmodules)})
}

func overwriteSubmodules(in op.Invocation) []op.Op {
	paths := op.GitPaths{Specs: in.Operands, Untracked: in.Subcommand[len(in.Subcommand)-1] == "deinit"}
	return does(in, op.GitOverwrite{GitPaths: paths, Operation: "reset", Submodules: true, OnlyInner: true})
}

// abort takes the parameter all=yes.
func abort(in op.Invocation) []op.Op {
	return does(in, op.GitAbort{Operation: in.Meaning.Operation, All: says(in, "all")})
}

func clean(in op.Invocation) []op.Op {
	only := in.Is(catalog.GitOnlyIgnored)
	step := op.GitClean{GitPaths: op.GitPaths{Specs: in.Operands, Untracked: !only, Ignored: only || in.Is(catalog.GitIgnored)}}
	step.Folders = in.Has("-d")
	step.Repositories = len(slices.DeleteFunc(slices.Clone(in.Flags), func(f catalog.Given) bool { return !f.Plays(catalog.Forced) })) > 1
	if step.Except = in.All(catalog.Exclude); only && len(step.Except) > 0 { // the patterns then add to what is deleted
		step.Except, step.Untracked = nil, true
	}
	return does(in, step)
}

// stash takes the parameter paths=none, if the operands are a message.
func stash(in op.Invocation) []op.Op {
	if in.Meaning.Param("paths") == "none" {
		in.Operands = nil
	}
	return does(in, op.GitStash{GitPaths: pathsOf(in, in.Operands)})
}

// unstash takes the parameter drops=yes.
func unstash(in op.Invocation) []op.Op {
	return does(in, op.GitUnstash{Entry: in.Operand(0), Drops: says(in, "drops")})
}

// dropStash takes the parameter all=yes.
func dropStash(in op.Invocation) []op.Op {
	return does(in, op.GitDropStash{Entry: in.Operand(0), All: says(in, "all")})
}
