// Package git reads the commands of git and Jujutsu. Which subcommand goes to which front end is in the catalog.
package git

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

// FrontEnds are the package's front ends.
var FrontEnds = []op.FrontEnd{
	{Name: "git-read", Read: read},
	{Name: "git-work", Read: work},
	{Name: "git-other", Read: other},
	{Name: "git-foreach", Read: foreach},
	{Name: "git-erase", Read: erase},
	{Name: "git-collect", Read: collect},

	{Name: "git-stage", Read: stage},
	{Name: "git-commit", Read: commit},
	{Name: "git-commit-tree", Read: commitTree},
	{Name: "git-remove", Read: remove},
	{Name: "git-move", Read: move},
	{Name: "git-apply", Read: apply},
	{Name: "git-restore", Read: restore},
	{Name: "git-reset", Read: reset},
	{Name: "git-read-tree", Read: readTree},
	{Name: "git-overwrite-submodules", Read: overwriteSubmodules},
	{Name: "git-abort", Read: abort},
	{Name: "git-clean", Read: clean},
	{Name: "git-stash", Read: stash},
	{Name: "git-unstash", Read: unstash},
	{Name: "git-drop-stash", Read: dropStash},

	{Name: "git-switch", Read: switchTo},
	{Name: "git-point-head", Read: pointHead},
	{Name: "git-set-ref", Read: setRef},
	{Name: "git-delete-ref", Read: deleteRef},
	{Name: "git-rename", Read: rename},
	{Name: "git-track", Read: track},
	{Name: "git-rebase", Read: rebase},
	{Name: "git-add-worktree", Read: addWorktree},
	{Name: "git-remove-worktree", Read: removeWorktree},
	{Name: "git-move-worktree", Read: moveWorktree},
	{Name: "jj-bookmark", Read: bookmark},

	{Name: "git-push", Read: push},
	{Name: "jj-push", Read: pushBookmarks},
	{Name: "git-fetch", Read: fetch},
	{Name: "git-clone", Read: clone},
	{Name: "git-init", Read: create},
	{Name: "git-set-remote", Read: setRemote},
	{Name: "git-rename-remote", Read: renameRemote},
	{Name: "git-configure", Read: configure},
}

// does returns the steps, in the scene that the command sets. Of a dry run, only a look at the repository is left.
func does(in op.Invocation, steps ...op.GitStep) []op.Op {
	scene, ops := sceneOf(in)
	if in.Dry() {
		steps = []op.GitStep{op.GitLook{}}
	}
	for _, step := range steps {
		ops = append(ops, op.Git{GitScene: scene, Step: step})
	}
	return ops
}

// says reports whether the rule has a parameter such as all=yes.
func says(in op.Invocation, key string) bool { return in.Meaning.Param(key) == "yes" }

// read takes the parameters shows=files, if operands may name files whose content it shows; lists=tracked or lists=any,
// if it prints paths; and prints=root or prints=branch.
func read(in op.Invocation) []op.Op {
	look := op.GitLook{}
	if in.Meaning.Param("shows") == "files" {
		look.Words, look.Seeks = in.Operands, in.One(catalog.Pattern).Text
	}
	if prints := in.Meaning.Param("prints"); prints != "" && len(in.Operands) == 0 {
		return does(in, look, op.GitPrint{Root: prints == "root"})
	}
	ops := does(in, look)
	if lists := in.Meaning.Param("lists"); lists != "" {
		return append(ops, listing(in, lists == "tracked"))
	}
	return append(ops, op.Print{Text: shell.Opaque(shell.Mark{Kind: op.MarkFile, Name: "the repository"},
		shell.Mark{Kind: op.MarkSelected, Name: strings.Join(slices.Concat(in.Subcommand, shell.Texts(in.Operands)), " ")})})
}

// listing stands for the paths that a command prints. A single pattern narrows them.
func listing(in op.Invocation, tracked bool) op.Op {
	list := op.List{Folder: shell.Word{Text: "."}, Pattern: "*", Tracked: tracked}
	if only := in.Operand(max(len(in.Operands)-1, 0)); (len(in.Operands) == 1 || in.AfterDashes == 1) && !only.Open &&
		strings.HasPrefix(only.Text, "*.") {
		list.Pattern = only.Text
	}
	return list
}

// work takes the parameters act=commit, commits=yes, rebases=yes, and merges=yes if its operands are merged.
func work(in op.Invocation) []op.Op {
	step := op.GitWork{Operation: strings.TrimPrefix(in.Meaning.Operation, "-"), Records: in.Meaning.Param("act") == "commit",
		Commits: says(in, "commits"), Rebases: says(in, "rebases"), Unstages: in.Meaning.Operation == "unstage"}
	if says(in, "merges") {
		step.Merges = in.Operands
	}
	return does(in, step)
}

func other(in op.Invocation) []op.Op {
	switch {
	case len(in.Subcommand) > 0:
		return op.One(op.NotUnderstood{Why: "this use of git " + strings.Join(in.Subcommand, " ") + " is not known"})
	case len(in.Rest) == 0:
		return op.One(op.Inert{})
	}
	return does(in, op.GitOther{Words: in.Rest})
}

func foreach(in op.Invocation) []op.Op { return does(in, op.GitForeach{Text: op.Join(in.Rest)}) }

func erase(in op.Invocation) []op.Op { return does(in, op.GitErase{Operation: in.Meaning.Operation}) }

func collect(in op.Invocation) []op.Op {
	return does(in, op.GitErase{Operation: "prune", IfHastened: true})
}
