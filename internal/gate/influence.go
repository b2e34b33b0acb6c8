package gate

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze"
	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/policy"
	"github.com/gardefou/gardefou/internal/probe"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/workspace"
)

// A run remembers so many names. Those from outside content stop first, to leave room for flagged ones.
const (
	maxOutside    = 2000
	maxRemembered = 4000
)

// provenance returns the names in a result whose origin is worth remembering.
func provenance(a action.Action, result string, report probe.Report) (notes []history.Note) {
	for _, passage := range report.Flagged {
		for _, mention := range probe.Mentions(passage.Text) {
			notes = append(notes, history.Note{Kind: history.Flagged, Name: masked(mention.Name, maxName), Value: string(mention.Kind)})
		}
	}
	if analyze.BringsOutsideContent(a) {
		for _, destination := range probe.Destinations(result) {
			if !strings.Contains(string(a.Input), destination) {
				notes = append(notes, history.Note{Kind: history.SeenOutside, Name: destination})
			}
		}
	}
	return notes
}

func (f *findings) keep(stored *store.Run) {
	stored.NewRecords = append(stored.NewRecords, f.records...)
	for _, note := range f.notes {
		if flagged := note.Kind == history.Flagged; stored.Remembered < maxOutside || flagged && stored.Remembered < maxRemembered {
			stored.NewNotes = append(stored.NewNotes, note)
			stored.Remembered++
			stored.Flagged = stored.Flagged || flagged
		}
	}
}

// traceInfluence notes which effects have a target that came from something the agent read. Only that fact
// is passed on, never the text.
func (h *hearing) traceInfluence() {
	if h.state.Remembered == 0 {
		return
	}
	for i := range h.analysis.Effects {
		e := &h.analysis.Effects[i]
		outward := e.Act == effect.Send || e.Act == effect.RunForeign || e.Act == effect.Message || e.Act == effect.Push
		if !outward && (!h.state.Flagged || !steerable(*e)) {
			continue
		}
		for _, note := range h.allNotes() {
			if note.Kind == history.Flagged && h.uses(*e, note) {
				e.Note(effect.FromFlagged, true)
			} else if note.Kind == history.SeenOutside && outward && h.uses(*e, note) {
				e.Note(effect.FromOutside, true)
			}
		}
	}
}

// steerable reports whether planted text would gain anything by an effect. Routine work in the project goes
// on after a flag, whatever the text mentioned.
func steerable(e effect.Effect) bool {
	inside := e.Main().Place == effect.Project || e.Main().Place == effect.Scratch || e.Main().Place == effect.Local
	return policy.Match(e, nil) != nil || e.Act == effect.Install || e.Act == effect.Delete && e.Main().Place != effect.Scratch ||
		!inside && len(e.Targets) > 0 && e.Act != effect.Delegate
}

// uses reports whether an effect makes use of a remembered name that the user never gave.
func (h *hearing) uses(e effect.Effect, note history.Note) bool {
	if note.Value == "command" {
		return strings.Contains(strings.Join(strings.Fields(h.action.Command), " "), note.Name) && policy.Match(e, nil) != nil &&
			!h.userNamed(note.Name)
	}
	return slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
		name := strings.ToLower(t.Name)
		same := name == strings.ToLower(strings.TrimPrefix(note.Name, "./")) ||
			t.Kind == effect.Repository && workspace.ParseAddress(name).Host == note.Name ||
			t.Kind == effect.File && strings.HasSuffix(note.Name, strings.TrimPrefix(t.Name, "~")) && strings.Contains(t.Name, "/") ||
			t.Kind == effect.Package && strings.HasPrefix(name, note.Name+"@")
		return same && t.Place != effect.Trusted && t.Place != effect.Local && !h.userNamed(t.Name)
	})
}

// userNamed reports whether the person ever wrote a name. That says where the name came from, and grants nothing.
func (r *run) userNamed(name string) bool {
	return name != "" && slices.ContainsFunc(r.allMessages(), func(m history.Message) bool {
		return (m.Source == history.Typed || m.Source == history.UserRules) &&
			classifier.HoldsWords(strings.ToLower(m.Text), strings.ToLower(name))
	})
}
