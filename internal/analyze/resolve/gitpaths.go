package resolve

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// selection is the files of a work tree that a step takes in.
type selection struct {
	files     []file   // those that it names; the top of the tree if it names none
	pathspecs []string // as git reads them at the top; none for the whole tree
	whole     bool     // it is not narrowed to files that have names
	vague     bool     // it may take in less than files says

	untracked, ignored bool
	indexOnly          bool // it takes in only what is staged already

	savedBy *shell.Status // of the command that puts them in a commit or in the stash
}

// selected resolves pathspecs. Whatever cannot be resolved stands for the whole tree.
func (g gitSite) selected(paths op.GitPaths) selection {
	picked := selection{untracked: paths.Untracked, ignored: paths.Ignored, vague: paths.Unnamed}
	for _, word := range paths.Specs {
		magic, f := g.pathspec(word)
		relative, err := filepath.Rel(g.top.real, f.real)
		if f.unresolved || err != nil && g.remote == nil {
			picked.files, picked.pathspecs, picked.vague = nil, nil, true
			break
		}
		picked.vague = picked.vague || len(magic) > 0 || f.pattern
		path := onlyIf(relative != ".", filepath.ToSlash(relative))
		picked.pathspecs = append(picked.pathspecs, ":("+strings.Join(append(magic, "top"), ",")+")"+path)
		if !slices.Contains(magic, "exclude") {
			picked.files = append(picked.files, f)
			picked.whole = picked.whole || workspace.Within(g.here.real, strings.TrimSuffix(f.real, string(filepath.Separator)+"*"))
		}
	}
	if len(picked.files) == 0 {
		picked.files, picked.whole = []file{g.top}, true
	}
	return picked
}

// pathspec splits a word into git's magic, less that which says where it starts, and a path.
func (g gitSite) pathspec(word shell.Word) (magic []string, f file) {
	if long, isLong := strings.CutPrefix(word.Text, ":("); isLong {
		words, path, _ := strings.Cut(long, ")")
		magic, word.Text = strings.FieldsFunc(words, func(r rune) bool { return r == ',' }), path
	} else if short, isShort := strings.CutPrefix(word.Text, ":"); isShort {
		path := strings.TrimLeft(short, "/!^")
		signs := short[:len(short)-len(path)]
		magic = strings.Fields(onlyIf(strings.Contains(signs, "/"), "top ") + onlyIf(strings.ContainsAny(signs, "!^"), "exclude"))
		word.Text = strings.TrimPrefix(path, ":")
	}
	from := g.Site
	if slices.Contains(magic, "top") {
		from = g.from(g.top.real)
	}
	if word.Text == "" {
		word.Text = "."
	}
	if workspace.IgnoresCase { // the index may spell a name otherwise than the disk does
		magic = append(magic, "icase")
	}
	return slices.DeleteFunc(magic, func(word string) bool { return word == "top" }), from.resolve(word, false)
}

// takes reports whether it takes in files that stand so.
func (s selection) takes(standing workspace.Standing) bool {
	switch standing {
	case workspace.Untracked:
		return s.untracked
	case workspace.Ignored:
		return s.ignored
	}
	return !s.indexOnly || standing == workspace.Staged
}

// holds reports whether it certainly takes in a file.
func (s selection) holds(d workspace.Dirty) bool {
	return !s.vague && !s.savedBy.Overlooked() && !d.Nested && s.takes(d.Standing) &&
		slices.ContainsFunc(s.files, func(f file) bool { return workspace.Within(d.Path, f.real) })
}

// targets names the files, or else what they all are.
func (s selection) targets(all effect.Target) (targets []effect.Target) {
	if s.whole {
		return []effect.Target{all}
	}
	for _, f := range s.files {
		if targets = append(targets, f.target()); all.Place == effect.Scratch {
			targets[len(targets)-1].Place = effect.Scratch
		}
	}
	return targets
}
