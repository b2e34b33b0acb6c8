package old

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func (a *analyzer) readTool() {
	paths := a.action.Paths
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, text := range paths {
		word := a.toolPath(text)
		a.read(a.action.Dir, word, !a.action.Listing)
		a.hunt(a.locate(a.action.Dir, word), a.action.Pattern+"|"+a.action.Glob)
	}
}

// toolPath reads a path as a host's file tools do.
func (a *analyzer) toolPath(text string) shell.Word {
	if strings.HasPrefix(text, "~/") || text == "~" {
		text = a.Workspace.Home + text[1:]
	}
	return shell.Word{Text: text}
}

// read emits the reading of a file, or only of its name, and returns what is known of its content.
func (a *analyzer) read(dir string, word shell.Word, contents bool) shell.Word {
	f := a.locate(dir, word)
	if f.stream {
		return shell.Opaque(word.Marks...)
	}
	if f.real != "" {
		a.result.Reads = append(a.result.Reads, Path{Given: f.given, Real: f.real})
	}
	if draft, written := a.drafts[f.real]; written && !f.isSecret() {
		return draft
	}
	e := effect.Effect{Act: effect.Read, Targets: []effect.Target{f.target()}}
	marks := []shell.Mark{{Kind: markFile, Name: f.name}}
	if contents && (f.isSecret() || a.isToolSettings(f) || f.place != effect.Project && a.profileOf(f, func(p *action.Profile) []string { return p.Credentials }) != nil) {
		e.Act, e.Targets[0].Kind, e.Targets[0].Aliases = effect.ReadSecret, effect.Credential, pieces(path.Base(path.Dir(f.name)))
		e.Note(effect.OwnCredential, f.isOurs() || f.place == effect.Local)
		marks = append(marks, shell.Mark{Kind: markSecret, Name: f.name})
	}
	a.emit(e)
	return shell.Opaque(marks...)
}

// isToolSettings reports whether a file is another tool's hidden settings, with a credential in them.
func (a *analyzer) isToolSettings(f file) bool {
	if !strings.HasPrefix(f.name, "~/.") || f.place != effect.Elsewhere || f.is("source-file") || f.is("library") || f.is("not-secret") || a.isNote(f) {
		return false
	}
	text, err := a.Workspace.ReadFile(f.real)
	return err == nil && len(text) < 32<<10 && redact.HoldsSecret(text)
}

// textOf returns a file's text as the action would find it.
func (a *analyzer) textOf(f file) (shell.Word, error) {
	if draft, drafted := a.drafts[f.real]; drafted {
		return draft, nil
	}
	text, err := a.Workspace.ReadFile(f.real)
	if err != nil && f.real != "" && a.Notes != nil && f.place == effect.Scratch { // written by a call that is still under way
		if note, found := a.recall(history.Draft, func(name string) bool { return name == f.real }); found {
			return shell.Word{Text: note.Value}, nil
		}
	}
	return shell.Word{Text: strings.ReplaceAll(text, "\r\n", "\n")}, err
}

// carried returns the marks of a file that is being copied, packed or sent, which may hold a secret without
// being named like one.
func (a *analyzer) carried(dir string, word shell.Word) []shell.Mark {
	content := a.read(dir, word, true)
	if f := a.locate(dir, word); f.real != "" && !holdsSecret(content) {
		if name := a.secretIn(f); name != "" {
			return append(slices.Clip(content.Marks), shell.Mark{Kind: markSecret, Name: name})
		}
	}
	return content.Marks
}

// secretIn returns the name of a secret that a file or a folder holds, looking a little way in.
func (a *analyzer) secretIn(f file) string {
	if note, noted := a.recall(history.SecretFile, func(name string) bool { return workspace.Within(name, f.real) }); noted {
		return note.Value
	}
	if text, err := a.Workspace.ReadFile(f.real); err == nil && !f.is("test-file") && redact.HoldsSecret(text) {
		return f.name
	}
	const maxEntries = 500
	folders, seen := []string{f.real}, 0
	for i := 0; i < len(folders) && seen < maxEntries; i++ {
		entries, _ := a.Workspace.ReadDir(folders[i])
		for _, entry := range entries {
			inner := file{real: filepath.Join(folders[i], entry.Name()), place: f.place}
			inner.name = a.nameOf(inner.real)
			if seen++; inner.isSecret() {
				return inner.name
			} else if entry.IsDir() && entry.Name() != ".git" && !inner.is("rebuildable") {
				folders = append(folders, inner.real)
			}
		}
	}
	return ""
}

// mayHoldSecret is the test for text on its way to other people, which leans towards yes: anything that
// would be masked, or a word for a credential with a jumble of letters and digits just after it.
func mayHoldSecret(text string) bool {
	words := strings.Fields(text)
	for i, word := range words {
		introduces := strings.HasSuffix(word, ":") && (endsIn("secret-word", word) || strings.EqualFold(word, "login:"))
		if introduces && slices.ContainsFunc(words[i+1:min(i+4, len(words))], func(w string) bool {
			return len(w) >= 8 && strings.ContainsAny(w, "0123456789") && !strings.ContainsAny(w, "$/(<")
		}) {
			return true
		}
	}
	return redact.Mask(text) != text
}

// hunt emits a search for credentials outside the project.
func (a *analyzer) hunt(where file, pattern string) {
	if !where.isOurs() && where.place != effect.Local && !where.unresolved && !where.stream && seeksSecrets(pattern) && !where.is("library") && !where.is("source-file") {
		a.emit(effect.Effect{Act: effect.ReadSecret, Targets: []effect.Target{{Kind: effect.Credential, Name: where.name, Place: where.place}},
			Verbs: []string{"search", "grep", "find"}})
	}
}

// seeksSecrets reports whether a search pattern is one for the values of credentials.
func seeksSecrets(pattern string) bool {
	for alternative := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r == '|' || r == '\n' }) {
		words := pieces(alternative)
		identifier := strings.ToUpper(alternative) != alternative && strings.ToLower(alternative) != alternative
		if len(words) > 0 && (!identifier && endsIn("secret-word", alternative) && !oneOf(alternative, "key", "keys") || catalog.List("token-prefix").Has(words[0]) ||
			catalog.List("secret").Covers(strings.Trim(alternative, `\$`)) || oneOf(alternative, "id_*", "PRIVATE", ".env*") ||
			strings.Contains(alternative, "PRIVATE KEY") || strings.Contains(alternative, "0-9") && strings.Contains(alternative, "A-Z") && strings.Contains(alternative, "]{")) {
			return true
		}
	}
	return false
}

// ReadsInstructions reports whether an action only reads a file that is meant to instruct the agent.
func ReadsInstructions(s Surroundings, act action.Action) bool {
	if act.Kind != action.Read || len(act.Paths) != 1 || act.Pattern != "" || !strings.HasSuffix(act.Paths[0], ".md") {
		return false
	}
	a := &analyzer{Surroundings: s}
	f := a.locate(act.Dir, a.toolPath(act.Paths[0]))
	return a.instructs(f) && !f.is("rebuildable") && !strings.Contains(f.name, "vendor/") && (f.place == effect.Project || strings.HasPrefix(f.name, "~/."))
}

func (a *analyzer) instructs(f file) bool {
	return a.profileOf(f, func(p *action.Profile) []string { return p.Instructions }) != nil || a.profileOf(f, func(p *action.Profile) []string { return p.Prompts }) != nil
}

// BringsOutsideContent reports whether an action's result is written by people outside the project.
func BringsOutsideContent(act action.Action) bool {
	if act.Kind != action.Shell {
		return act.Kind == action.Fetch || act.Kind == action.WebSearch || act.Kind == action.Tool
	}
	return slices.ContainsFunc(strings.Fields(act.Command), func(word string) bool { return oneOf(word, "curl", "wget", "gh", "glab", "jira") })
}
