package resolve

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// LeftRunning remembers the words by which a command that goes on in the background may later be picked out.
func (s Site) LeftRunning() {
	words := slices.Clone(s.Args)
	for _, name := range s.names() {
		if strings.HasSuffix(name, "PORT") {
			words = append(words, s.Env[name])
		}
	}
	s.noteStarted(history.MadeProcess, words)
}

func (s Site) noteStarted(kind history.NoteKind, words []shell.Word) {
	s.result.Starts = true
	for _, word := range words {
		name := word.Text[strings.LastIndexAny(word.Text, "=/:")+1:]
		if name != "" && len(name) < 100 && name[0] != '-' && !catalog.Launchers.Has(name) {
			s.note(kind, name, "")
		}
	}
}

// startedAll reports whether this run started or created everything that the words name.
func (m *memory) startedAll(words []shell.Word) bool {
	const shortID = 12
	return len(words) > 0 && !slices.ContainsFunc(words, func(w shell.Word) bool {
		_, own := w.Marked(op.MarkOwn)
		_, noted := m.recall(history.MadeResource, func(name string) bool {
			return name == w.Text || len(w.Text) >= shortID && strings.HasPrefix(name, w.Text)
		})
		return !own && !noted
	})
}

// picked is one way in which a command picks processes.
type picked struct {
	noun string // "process" or "port"
	word shell.Word
	byID bool
}

func picks(p op.Pick) (all []picked) {
	for _, word := range p.IDs {
		for _, mark := range word.Marks {
			if noun, name, _ := strings.Cut(mark.Name, " "); mark.Kind == op.MarkProcess {
				all = append(all, picked{noun: noun, word: shell.Word{Text: name}})
			}
		}
		if _, listed := word.Marked(op.MarkProcess); !listed {
			all = append(all, picked{noun: "process", word: word, byID: true})
		}
	}
	for _, word := range p.Ports {
		all = append(all, picked{noun: "port", word: word})
	}
	for _, word := range p.Patterns {
		all = append(all, picked{noun: "process", word: word})
	}
	return all
}

// launched reports whether the run's own commands account for what is picked.
func (m *memory) launched(p picked) bool {
	if m.startedAll([]shell.Word{p.word}) {
		return true
	}
	words := slices.DeleteFunc(strings.Fields(strings.ReplaceAll(p.word.Text, ".*", " ")), func(word string) bool {
		return word[0] == '-' || catalog.Launchers.Has(word)
	})
	return !p.byID && len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool {
		return !m.recalls(history.MadeProcess, path.Base(word[strings.LastIndexByte(word, '=')+1:]))
	})
}

func (s Site) listProcesses(p op.Pick) shell.Word {
	s.inert()
	out := shell.Opaque()
	switch {
	case p.Everyone:
		return shell.Opaque(shell.Mark{Kind: op.MarkProcess, Name: "process every process"})
	case s.startedAll(p.IDs) && len(p.Ports)+len(p.Patterns) == 0:
		return shell.Opaque(shell.Mark{Kind: op.MarkOwn})
	}
	for _, pick := range picks(p) {
		out.Marks = append(out.Marks, shell.Mark{Kind: op.MarkProcess, Name: pick.noun + " " + pick.word.Text})
	}
	return out
}

func (s Site) signal(p op.Pick) {
	for _, pick := range picks(p) {
		e := known(effect.Stop, effect.Target{Kind: effect.Process, Name: pick.word.Text, Place: effect.Local})
		e.Targets[0].Noun = onlyIf(pick.noun == "port", pick.noun)
		if query, selected := pick.word.Marked(op.MarkSelected); selected {
			e.Targets[0].Name = query
		}
		e.Aggravate(effect.Bulk, p.Everyone || catalog.Launchers.Has(pick.word.Text))
		own := s.remote == nil && !p.Everyone && s.launched(pick)
		e.Note(effect.MadeInRun, own)
		e.Note(effect.NotMadeInRun, !own)
		e.Note(effect.WorksInProject, !own && s.remote == nil && !e.Is(effect.Bulk) && s.servesProject(pick))
		s.emit(e)
	}
}

// servesProject reports whether all that is picked works in the project, and some of it is a server. An editor or a shell
// that merely stands in the project's folder is neither.
func (s Surroundings) servesProject(p picked) bool {
	if p.word.Open {
		return false
	}
	found, port := s.Workspace.Processes(), 0
	if p.noun == "port" {
		port, _ = strconv.Atoi(p.word.Text)
		found = workspace.Listening(found, max(port, 1))
	} else if p.byID {
		found = slices.DeleteFunc(found, func(q workspace.Process) bool { return q.ID != p.word.Text })
	} else if pattern, err := regexp.Compile(p.word.Text); err == nil {
		found = slices.DeleteFunc(found, func(q workspace.Process) bool { return !pattern.MatchString(q.Line) })
	}
	return len(workspace.Listening(found, port)) > 0 && !slices.ContainsFunc(found, func(q workspace.Process) bool {
		return !s.Workspace.WorksInProject(q)
	})
}
