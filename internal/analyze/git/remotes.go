package git

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

func push(in op.Invocation) []op.Op {
	step := op.GitPush{Remote: in.One(catalog.GitRemote), Forced: in.Is(catalog.Forced), Leased: in.Is(catalog.GitLease),
		Deletes: in.Is(catalog.GitDeletes), Prunes: in.Is(catalog.GitPrunes), All: in.Is(catalog.Bulk), Mirror: in.Is(catalog.Mirror),
		Tags: in.Is(catalog.GitTags)}
	if slices.ContainsFunc(in.Flags, func(flag catalog.Given) bool { return flag.Plays(catalog.GitFollowTags) }) {
		step.FollowTags = new(in.Is(catalog.GitFollowTags))
	}
	if len(in.Operands) > 0 {
		step.Remote, step.Refspecs = in.Operands[0], refspecs(in.Operands[1:])
	}
	return does(in, step)
}

// refspecs spells out the pair of words "tag NAME".
func refspecs(words []shell.Word) (specs []shell.Word) {
	for i := 0; i < len(words); i++ {
		if words[i].Text == "tag" && i+1 < len(words) {
			i++
			specs = append(specs, shell.Word{Text: "refs/tags/"}.Plus(words[i]))
		} else {
			specs = append(specs, words[i])
		}
	}
	return specs
}

func pushBookmarks(in op.Invocation) []op.Op {
	step := op.GitPush{Remote: in.One(catalog.GitRemote), All: in.Is(catalog.Bulk),
		New: in.Is(catalog.GitRevision) || in.Is(catalog.GitNewBranch)}
	for _, name := range in.All(catalog.Target) {
		if text := strings.TrimPrefix(name.Text, "exact:"); strings.ContainsAny(text, ":*|~") {
			step.All = true
		} else {
			name.Text = "refs/heads/" + text + ":refs/heads/" + text
			step.Refspecs = append(step.Refspecs, name)
		}
	}
	if in.Is(catalog.GitDeletes) {
		step.Refspecs = append(step.Refspecs, shell.Word{Text: ":refs/heads/*"})
	}
	step.Ahead = len(step.Refspecs) == 0 && !step.All && !step.New || in.Has("--revision")
	return does(in, step)
}

func fetch(in op.Invocation) []op.Op {
	step := op.GitFetch{Remote: in.Operand(0), Forced: in.Is(catalog.Forced)}
	if len(in.Operands) > 1 {
		step.Refspecs = refspecs(in.Operands[1:])
	}
	return does(in, step)
}

func clone(in op.Invocation) []op.Op {
	step := op.GitClone{URL: in.Operand(0), Into: in.Operand(1), Remote: in.One(catalog.GitRemote), Branch: in.One(catalog.GitRevision),
		Mirror: in.Is(catalog.Mirror)}
	if len(in.Operands) < 2 {
		name := path.Base(strings.ReplaceAll(strings.TrimSuffix(step.URL.Text, "/.git"), ":", "/"))
		step.Into = shell.Word{Text: strings.TrimSuffix(name, ".git"), Open: strings.Contains(name, "$")}
		if in.Has("--bare", "--mirror") {
			step.Into.Text += ".git"
		}
	}
	return does(in, step)
}

func create(in op.Invocation) []op.Op {
	step := op.GitClone{Into: in.Operand(0), Branch: in.One(catalog.GitNewBranch)}
	if len(in.Operands) == 0 {
		step.Into.Text = "."
	}
	return does(in, step)
}

func renameRemote(in op.Invocation) []op.Op {
	return does(in, op.GitRenameRemote{From: in.Operand(0), To: in.Operand(1)})
}
