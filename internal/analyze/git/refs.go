package git

import (
	"regexp"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

func branching(in op.Invocation) op.GitBranching {
	if in.Is(catalog.GitResetBranch) {
		return op.GitBranching{Name: in.One(catalog.GitResetBranch), Resets: true}
	}
	return op.GitBranching{Name: in.One(catalog.GitNewBranch)}
}

// switchTo takes the parameter paths=too, for a command that also restores files.
func switchTo(in op.Invocation) []op.Op {
	step := op.GitSwitch{To: in.Operand(0), New: branching(in), Forced: in.Is(catalog.Forced), Detaches: in.Is(catalog.GitDetaches),
		Tracks: in.Is(catalog.GitTracks), Submodules: in.Is(catalog.GitSubmodules), Orphan: in.Has("--orphan")}
	if in.Meaning.Param("paths") != "too" || step.New.Name.Text != "" {
		return does(in, step)
	}
	if before := len(in.Operands) - in.AfterDashes; in.AfterDashes > 0 || in.Is(catalog.GitUnnamedPaths) {
		overwrite := op.GitOverwrite{Operation: "restore", GitPaths: pathsOf(in, nil), Submodules: step.Submodules}
		if in.AfterDashes > 0 {
			overwrite.Specs = in.Operands[before:]
		}
		if in.AfterDashes > 0 && before > 0 {
			overwrite.Source = step.To
		}
		return does(in, overwrite)
	}
	if in.AfterDashes < 0 && len(in.Operands) > 0 {
		step.Paths = &op.GitPaths{Specs: in.Operands[1:]}
	}
	return does(in, step)
}

// pointHead reads "symbolic-ref HEAD REF", whose operands the rule has taken.
func pointHead(in op.Invocation) []op.Op {
	return does(in, op.GitSwitch{To: shell.Word{Text: in.Subcommand[len(in.Subcommand)-1][len("refs/heads/"):]}})
}

// fullRef applies the parameter of=branches or of=tags. Without it, names are given in full.
func fullRef(in op.Invocation, name shell.Word) shell.Word {
	switch in.Meaning.Param("of") {
	case "branches":
		name.Text = "refs/heads/" + name.Text
	case "tags":
		name.Text = "refs/tags/" + name.Text
	}
	return name
}

func setRef(in op.Invocation) []op.Op {
	if len(in.Operands) == 0 {
		return read(in)
	}
	forced := in.Is(catalog.Forced) || in.Meaning.Param("of") == ""
	return does(in, op.GitSetRef{Ref: fullRef(in, in.Operand(0)), To: in.Operand(1), Forced: forced})
}

func deleteRef(in op.Invocation) []op.Op {
	step := op.GitDeleteRefs{Forced: in.Is(catalog.Forced) || in.Meaning.Param("of") != "branches"}
	for i, name := range in.Operands {
		if i == 0 || in.Meaning.Param("of") != "" { // a full name is followed by its old value
			step.Refs = append(step.Refs, fullRef(in, name))
		}
	}
	return does(in, step)
}

// rename takes the parameter copies=yes.
func rename(in op.Invocation) []op.Op {
	step := op.GitRename{To: in.Operand(0), Forced: in.Is(catalog.Forced), Copies: says(in, "copies")}
	if len(in.Operands) > 1 {
		step.From, step.To = in.Operand(0), in.Operand(1)
	}
	return does(in, step)
}

func track(in op.Invocation) []op.Op {
	return does(in, op.GitTrack{Branch: in.Operand(0), Upstream: in.One(catalog.GitRevision)})
}

// rebase takes the parameter branch=first, if no upstream comes before the branch.
func rebase(in op.Invocation) []op.Op {
	step := op.GitRebase{Branch: in.Operand(1), Upstream: in.Operand(0), Onto: in.One(catalog.GitRevision)}
	if in.Meaning.Param("branch") == "first" {
		step = op.GitRebase{Branch: in.Operand(0)}
	}
	if editor := listEditor(in); in.Has("--interactive") && !isUsualProgram(editor) {
		step.Edited, step.Drops = true, regexp.MustCompile(`\bdrop\b|[/\d$]d\b|grep -v`).MatchString(editor.Text)
	}
	return does(in, step)
}

// listEditor returns the command that edits an interactive rebase's list of commits.
func listEditor(in op.Invocation) shell.Word {
	editor := in.Env["GIT_EDITOR"]
	for _, setting := range settingsOf(in) {
		if strings.EqualFold(setting.Key, "sequence.editor") {
			editor = setting.Value
		}
	}
	if own, set := in.Env["GIT_SEQUENCE_EDITOR"]; set {
		return own
	}
	return editor
}

func addWorktree(in op.Invocation) []op.Op {
	return does(in, op.GitAddWorktree{Path: in.Operand(0), At: in.Operand(1), New: branching(in), Detaches: in.Is(catalog.GitDetaches)})
}

func removeWorktree(in op.Invocation) []op.Op {
	return does(in, op.GitRemoveWorktree{Path: in.Operand(0), Forced: in.Is(catalog.Forced)})
}

func moveWorktree(in op.Invocation) []op.Op {
	return append(does(in, op.GitWork{Operation: "move-worktree"}), op.Write{Path: in.Operand(1), Mode: op.Touch})
}

// bookmark takes the parameter deletes=yes. Jujutsu's own log keeps what a bookmark leaves, so only a later push can lose it.
func bookmark(in op.Invocation) []op.Op {
	if len(in.Operands) == 0 {
		return op.One(op.NotUnderstood{Why: "the bookmarks that would move are not named"})
	}
	steps := make([]op.GitStep, len(in.Operands))
	for i, name := range in.Operands {
		steps[i] = op.GitBookmark{Name: name, Deletes: says(in, "deletes"), Backwards: in.Has("--allow-backwards")}
	}
	return does(in, steps...)
}
