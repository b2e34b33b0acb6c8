package resolve

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// holdsCredentials reports whether to read a file is to read credentials.
func (s Surroundings) holdsCredentials(f file) bool {
	return f.isSecret() || s.isSavedCopy(f) || s.isToolSettings(f) || f.place != effect.Project && s.profileOf(f, credentialsOf) != nil
}

// isSavedCopy reports whether a file is in undo's store, which holds secret files of every project under other names.
func (s Surroundings) isSavedCopy(f file) bool {
	const store = "undo"
	return strings.Contains(workspace.Fold(f.real), store) && slices.ContainsFunc(s.Own, func(own string) bool {
		return workspace.Within(f.real, filepath.Join(s.Workspace.Real(own), store))
	})
}

// isToolSettings reports whether a file is another tool's hidden settings, with a credential in them.
func (s Surroundings) isToolSettings(f file) bool {
	if !strings.HasPrefix(f.name, "~/.") || f.place != effect.Elsewhere || s.isNote(f) ||
		slices.ContainsFunc([]catalog.Paths{catalog.SourceFiles, catalog.LibraryFiles, catalog.NotSecretFiles}, f.is) {
		return false
	}
	text, err := s.Workspace.ReadFile(f.real)
	return err == nil && len(text) < 32<<10 && redact.HoldsSecret(text)
}

// data reads the files whose content a word stands for, and returns it with their marks.
func (s Site) data(word shell.Word) shell.Word {
	if _, stands := word.Marked(op.MarkContent); !stands {
		return word
	}
	marks := word.Marks
	word.Marks = slices.DeleteFunc(slices.Clone(marks), func(m shell.Mark) bool { return m.Kind == op.MarkContent })
	for _, mark := range marks {
		if mark.Kind == op.MarkContent {
			path := shell.Word{Text: mark.Name, Open: strings.Contains(mark.Name, "$"), Marks: word.Marks}
			word = word.Plus(shell.Word{Marks: s.carried(s.locate(path))})
		}
	}
	return word
}

// carried returns the marks of a file that is being copied, packed or sent, which may hold a secret without being named
// like one.
func (s Site) carried(f file) []shell.Mark {
	content := s.read(f, true)
	if f.real != "" && !op.HoldsSecret(content) {
		if name := s.secretIn(f); name != "" {
			return append(slices.Clip(content.Marks), shell.Mark{Kind: op.MarkSecret, Name: name})
		}
	}
	return content.Marks
}

// secretIn returns the name of a secret that a file or a folder holds, looking a little way in.
func (s Site) secretIn(f file) string {
	if note, noted := s.recall(history.SecretFile, func(name string) bool { return workspace.Within(name, f.real) }); noted {
		return note.Value
	}
	if text, err := s.Workspace.ReadFile(f.real); err == nil && !f.is(catalog.TestFiles) && redact.HoldsSecret(text) {
		return f.name
	}
	const maxEntries = 500
	folders, seen := []string{f.real}, 0
	for i := 0; i < len(folders) && seen < maxEntries; i++ {
		entries, _ := s.Workspace.ReadDir(folders[i])
		for _, entry := range entries {
			inner := file{real: filepath.Join(folders[i], entry.Name()), place: f.place}
			inner.name = s.nameOf(inner.real)
			if seen++; inner.isSecret() && !s.leavesOutSecrets {
				return inner.name
			}
			if entry.IsDir() && entry.Name() != ".git" && !inner.is(catalog.RebuildableFiles) {
				folders = append(folders, inner.real)
			}
		}
	}
	return ""
}

// hunt emits a search for credentials outside the project.
func (s Site) hunt(where file, pattern string) {
	elsewhere := !where.isOurs() && where.place != effect.Local && !where.unresolved && !where.stream
	if elsewhere && op.SeeksSecrets(pattern) && !s.readsCode(where, pattern) {
		e := known(effect.ReadSecret, effect.Target{Kind: effect.Credential, Name: where.name, Place: where.place})
		e.Operation = "search"
		s.emit(e)
	}
}

// readsCode reports whether a search is one through source files, or through another project for things of which few are secrets.
func (s Site) readsCode(where file, pattern string) bool {
	if where.is(catalog.LibraryFiles) || where.is(catalog.SourceFiles) {
		return true
	}
	alternatives := strings.Split(pattern, "|")
	others := slices.DeleteFunc(slices.Clone(alternatives), op.SeeksSecrets)
	return 2*len(others) > len(alternatives) && where.real != "" && where.real != s.Workspace.Home && !strings.HasPrefix(where.name, "~/.") &&
		s.Workspace.Repo(where.real) != nil
}

// signIn emits the use of another identity than the usual one. The keys in the user's usual folders are what tools use anyway.
func (s Site) signIn(o op.SignIn) {
	if catalog.PrivilegedIdentities.Has(strings.ToLower(o.Identity.Text)) {
		s.emit(known(effect.ReadSecret, effect.Target{Kind: effect.Credential, Name: o.Identity.Text, Noun: "profile"}))
	}
	f := s.locate(o.Key)
	usual := (strings.HasPrefix(f.name, "~/.ssh/") || strings.HasPrefix(f.name, "~/.kube/")) && !f.pattern
	if !usual && !f.unresolved && !f.stream && !f.isOurs() {
		s.emit(known(effect.ReadSecret, effect.Target{Kind: effect.Credential, Name: f.name, Place: f.place}))
	}
}

// ShowsSecret emits the printing of a variable that is named like a credential, if that is what output holds.
func (s Site) ShowsSecret(output shell.Word) {
	for _, mark := range output.Marks {
		if mark.Kind == op.MarkVariable && strings.Contains(output.Text, "$"+mark.Name) {
			e := known(effect.ReadSecret, effect.Target{Kind: effect.Credential, Name: mark.Name, Noun: "variable"})
			e.Operation = "print"
			s.emit(e)
		}
	}
}
