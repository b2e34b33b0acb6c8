package resolve

import (
	"crypto/sha1"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/workspace"
)

// loss adds to an effect what git does not hold of the files, or that it holds them all. With tracked, only changes to
// tracked files count.
func (s Site) loss(e *effect.Effect, files []file, tracked bool) {
	byRepo := map[*workspace.Repo][]string{}
	var repos []*workspace.Repo
	for _, f := range files {
		repo := s.lossOutsideGit(e, f, tracked)
		if repo == nil {
			continue
		}
		if byRepo[repo] == nil {
			repos = append(repos, repo)
		}
		if byRepo[repo] = append(byRepo[repo], f.real); f.pattern { // git's patterns differ from the shell's, so its matches may be folders
			byRepo[repo] = append(byRepo[repo], f.real+"/*")
		}
	}
	tracked = tracked || !slices.ContainsFunc(files, func(f file) bool { return !f.tracked })
	for _, repo := range repos {
		dirty, err := repo.Status(tracked, byRepo[repo]...)
		e.Note(effect.LossUnknown, err != nil)
		s.tallyDirty(e, dirty)
	}
	e.Note(effect.Restorable, len(repos) > 0 && !e.Loses())
}

// lossOutsideGit settles a file without asking git where it can, and otherwise returns the repository to ask.
func (s Site) lossOutsideGit(e *effect.Effect, f file, tracked bool) *workspace.Repo {
	presence, repo := s.Workspace.Look(f.real), s.Workspace.Repo(f.real)
	switch kept := s.movedInto(f.real); {
	case kept != "" && !tracked:
		s.tallyFiles(e, effect.NotInGit, kept)
		if kept != f.real {
			e.Aggravate(effect.Bulk, true)
			e.Targets = append(e.Targets, effect.Target{Kind: effect.File, Name: s.nameOf(kept), Place: f.place})
		}
	case presence == workspace.NotKnown:
		e.Note(effect.LossUnknown, true)
	case presence == workspace.Missing && !f.pattern, !tracked && s.made(f.real):
	case repo == nil && f.pattern:
		e.Note(effect.LossUnknown, f.place == effect.Project)
	case repo == nil:
		s.tallyFiles(e, effect.NotInGit, f.real)
	case workspace.Within(f.real, repo.Common) || workspace.Within(repo.Common, f.real) && e.Act == effect.Delete:
		e.Note(effect.UnpushedCommits, e.Act == effect.Delete && !strings.HasSuffix(f.real, ".lock"))
	default:
		return repo
	}
	return nil
}

// tallyDirty adds to an effect those of the files that are somebody's work. Each is at stake, whoever's it is.
func (s Site) tallyDirty(e *effect.Effect, dirty []workspace.Dirty) {
	for _, d := range dirty {
		s.stake(effect.Stake{Path: d.Path})
		f := s.inWorkArea(file{real: d.Path, name: s.nameOf(d.Path)})
		switch {
		case d.Standing == workspace.Changed || d.Standing == workspace.Staged:
			// If the file was as git holds it when the agent first touched it, the changes are the agent's own.
			first, touched := s.recall(history.KeptFile, func(name string) bool { return name == d.Path })
			if (!touched || first.Value != d.Blob) && !s.recalls(history.MadeFile, d.Path) {
				s.tallyFiles(e, effect.Modified, d.Path)
			}
		case s.made(d.Path) && s.movedInto(d.Path) == "":
		case f.is(catalog.RebuildableFiles):
		case d.Standing == workspace.Ignored && (f.is(catalog.RebuildableIfIgnored) || s.Workspace.IsCompiled(d.Path)):
		default:
			s.tallyFiles(e, effect.NotInGit, d.Path)
		}
	}
}

// tallyFiles counts the files at a path towards a fact.
func (s Surroundings) tallyFiles(e *effect.Effect, name effect.FactName, real string) {
	const enough = 1000
	files, folders := 0, []string{real}
	if s.Workspace.Look(real) != workspace.IsFolder {
		files, folders = 1, nil
	}
	for i := 0; i < len(folders) && files+len(folders) < enough; i++ {
		entries, err := s.Workspace.ReadDir(folders[i])
		e.Note(effect.LossUnknown, err != nil)
		for _, entry := range entries {
			switch {
			case (file{name: entry.Name()}).is(catalog.RebuildableFiles):
			case entry.IsDir():
				folders = append(folders, filepath.Join(folders[i], entry.Name()))
			default:
				files++
			}
		}
	}
	if files == 0 && len(folders) < enough {
		return
	}
	at := slices.IndexFunc(e.Facts, func(f effect.Fact) bool { return f.Name == name })
	if at < 0 {
		at, e.Facts = len(e.Facts), append(e.Facts, effect.Fact{Name: name, Example: s.nameOf(real)})
	}
	e.Facts[at].Count += files
}

// blobID is the id under which git would hold a text.
func blobID(text string) string {
	sum := sha1.Sum([]byte("blob " + strconv.Itoa(len(text)) + "\x00" + text))
	return hex.EncodeToString(sum[:])
}
