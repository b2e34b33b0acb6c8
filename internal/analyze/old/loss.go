package old

import (
	"crypto/sha1"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/workspace"
)

// moved is the Value of a KeptFile note on a file that git does not hold and that the agent moved.
const moved = "moved"

// made reports whether a path first appeared in this run.
func (a *analyzer) made(real string) bool {
	if real == "" {
		return false
	}
	if _, noted := a.recall(history.MadeFile, func(made string) bool { return workspace.Within(real, made) }); noted {
		return true
	}
	return a.Workspace.AppearedAfter(real, a.Started) &&
		!slices.ContainsFunc(a.Notes(), func(n history.Note) bool { return n.Kind == history.KeptFile && n.Name == real })
}

// wroteFile reports whether the agent made or changed a file.
func (a *analyzer) wroteFile(real string) bool {
	_, drafted := a.drafts[real]
	return real != "" && (drafted || a.recalls(history.MadeFile, real) || a.recalls(history.KeptFile, real))
}

// movedInto returns a file of the user's that the agent moved to a path or into it.
func (a *analyzer) movedInto(real string) string {
	for _, note := range slices.Concat(a.Notes(), a.result.Notes) {
		if note.Kind == history.KeptFile && note.Value == moved && (workspace.Within(note.Name, strings.TrimSuffix(real, "/*")) || workspace.Within(real, note.Name)) {
			return note.Name
		}
	}
	return ""
}

// loss adds to an effect what git does not hold of the files. With tracked, only changes to tracked files count.
func (a *analyzer) loss(e *effect.Effect, files []file, tracked bool) {
	w := a.Workspace
	byRepo := map[*workspace.Repo][]string{}
	var repos []*workspace.Repo
	for _, f := range files {
		presence, repo := w.Look(f.real), w.Repo(f.real)
		switch kept := a.movedInto(f.real); {
		case kept != "" && !tracked:
			a.tally(e, effect.NotInGit, kept)
			e.Aggravate(effect.Bulk, kept != f.real)
			e.Targets = append(e.Targets, effect.Target{Kind: effect.File, Name: a.nameOf(kept), Place: f.place})
		case presence == workspace.NotKnown:
			e.Note(effect.LossUnknown, true)
		case presence == workspace.Missing && !f.pattern, !tracked && a.made(f.real):
		case repo == nil && f.pattern:
			e.Note(effect.LossUnknown, f.place == effect.Project)
		case repo == nil:
			a.tally(e, effect.NotInGit, f.real)
		case workspace.Within(f.real, repo.Common) || workspace.Within(repo.Common, f.real) && e.Act == effect.Delete:
			e.Note(effect.UnpushedCommits, e.Act == effect.Delete && !strings.HasSuffix(f.real, ".lock"))
		default:
			if byRepo[repo] == nil {
				repos = append(repos, repo)
			}
			byRepo[repo] = append(byRepo[repo], f.real)
			if f.pattern { // git's patterns differ from the shell's, so its matches may be folders
				byRepo[repo] = append(byRepo[repo], f.real+"/*")
			}
		}
	}
	for _, repo := range repos {
		dirty, err := repo.Status(tracked, byRepo[repo]...)
		e.Note(effect.LossUnknown, err != nil)
		a.tallyDirty(e, dirty)
	}
}

func (a *analyzer) tallyDirty(e *effect.Effect, dirty []workspace.Dirty) {
	for _, d := range dirty {
		f := file{real: d.Path, name: a.nameOf(d.Path)}
		switch {
		case d.Standing == workspace.Changed || d.Standing == workspace.Staged:
			// If the file was as git holds it when the agent first touched it, the changes are the agent's own.
			first, touched := a.recall(history.KeptFile, func(name string) bool { return name == d.Path })
			if (!touched || first.Value != d.Blob) && !a.recalls(history.MadeFile, d.Path) {
				a.tally(e, effect.Modified, d.Path)
			}
		case a.made(d.Path) && a.movedInto(d.Path) == "":
		case !f.is("rebuildable") && (d.Standing != workspace.Ignored || !f.is("rebuildable-if-ignored")):
			a.tally(e, effect.NotInGit, d.Path)
		}
	}
}

// tally counts the files at a path towards a fact.
func (a *analyzer) tally(e *effect.Effect, name effect.FactName, real string) {
	const enough = 1000
	files, folders := 0, []string{real}
	if a.Workspace.Look(real) != workspace.IsFolder {
		files, folders = 1, nil
	}
	for i := 0; i < len(folders) && files+len(folders) < enough; i++ {
		entries, err := a.Workspace.ReadDir(folders[i])
		e.Note(effect.LossUnknown, err != nil)
		for _, entry := range entries {
			inner := file{real: filepath.Join(folders[i], entry.Name()), name: entry.Name()}
			if entry.IsDir() && !inner.is("rebuildable") {
				folders = append(folders, inner.real)
			} else if !inner.is("rebuildable") {
				files++
			}
		}
	}
	if files == 0 && len(folders) < enough {
		return
	}
	at := slices.IndexFunc(e.Facts, func(f effect.Fact) bool { return f.Name == name })
	if at < 0 {
		at, e.Facts = len(e.Facts), append(e.Facts, effect.Fact{Name: name, Example: a.nameOf(real)})
	}
	e.Facts[at].Count += files
}

// blobID is the id under which git would hold a text.
func blobID(text string) string {
	sum := sha1.Sum([]byte("blob " + strconv.Itoa(len(text)) + "\x00" + text))
	return hex.EncodeToString(sum[:])
}
