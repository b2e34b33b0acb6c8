package resolve

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/edit"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// change is what a write does to a file's text.
type change struct {
	mode    op.Mode
	old     string     // what is taken out, if that is known
	content shell.Word // what is put in
	result  string     // the whole text after a rewrite, if that is known
	copied  bool       // it is the text of a file that was there before the run, and so no edit of the one that it replaces
}

// keeps reports whether replacing a text leaves what it says.
func (c change) keeps(before shell.Word) bool {
	if c.copied {
		return !before.Open && strings.Contains(c.content.Text, before.Text)
	}
	return !before.Open && edit.KeepsMost(before.Text, c.content.Text)
}

// empties reports whether a rewrite is known to leave next to nothing of a text.
func (c change) empties(before shell.Word) bool {
	return c.result != "" && 10*len(strings.TrimSpace(c.result)) < len(strings.TrimSpace(before.Text))
}

// write emits the writing of a file, by a tool or by a command.
func (s Site) write(f file, c change) {
	e := known(effect.Write, f.target())
	if c.mode == op.Replace && slices.Contains(s.Absent, f.given) && s.exists(f) { // it is not reached unless the file has gone
		c.mode = op.Append
	}
	if f.real != "" {
		s.result.Writes = append(s.result.Writes, f.path())
	}
	switch {
	case f.stream:
		return
	case f.unresolved:
		e.Note(effect.Unresolved, true)
		e.Operation, e.Certainty = onlyIf(c.mode == op.Touch, "create"), effect.Likely
	case f.real == "":
		s.weigh(&e, f, c)
	case s.belongsToGate(f, false):
		e.Act = effect.Tamper
	case s.isNote(f):
		e.Targets[0].Place = effect.Scratch
	case strings.HasPrefix(f.real, "/dev/") && f.place == effect.System:
		e.Act, e.Operation, e.Targets[0].Kind, e.Targets[0].Noun = effect.Delete, "write", effect.Resource, "device"
	default:
		s.weigh(&e, s.inWorkArea(f), s.overwrite(&e, f, c))
	}
	s.emit(e)
}

// overwrite finds what a write would lose, remembers who made the file, and returns the change with the old text filled in.
func (s Site) overwrite(e *effect.Effect, f file, c change) change {
	before, drafted := s.drafts[f.real]
	switch presence := s.Workspace.Look(f.real); {
	case f.listed && f.pattern && c.mode == op.Replace && !s.isDisposable(f):
		s.loss(e, []file{f}, false)
	case f.pattern || drafted:
	case presence == workspace.Missing:
		s.note(history.MadeFile, f.real, "")
	case presence == workspace.NotKnown:
		e.Note(effect.LossUnknown, c.mode == op.Replace && f.place != effect.Scratch)
	case presence == workspace.IsFile && c.mode != op.Touch:
		before = s.replace(e, f, c)
	}
	if c.mode == op.Touch {
		return c
	}
	s.remember(f, c, before)
	if c.mode == op.Replace {
		c.old = before.Text
	}
	return c
}

// replace handles a write to a file that is there, and returns its text.
func (s Site) replace(e *effect.Effect, f file, c change) shell.Word {
	text, err := s.Workspace.ReadFile(f.real)
	before := shell.Word{Text: text}
	if err != nil {
		before = shell.Opaque()
	}
	if c.mode == op.Replace || c.mode == op.Rewrite {
		s.stake(effect.Stake{Path: f.real})
	}
	if f.place != effect.Scratch && (c.mode == op.Replace && !c.keeps(before) || c.empties(before)) {
		s.loss(e, []file{f}, false)
	}
	if !s.made(f.real) {
		s.note(history.KeptFile, f.real, blobID(text))
	}
	if c.mode == op.Replace && err == nil && !c.content.Open && text == c.content.Text { // all that it holds is in the agent's own call
		s.note(history.MadeFile, f.real, "")
	}
	return before
}

// remember keeps what a file holds after a write, for the commands and the calls that follow.
func (s Site) remember(f file, c change, before shell.Word) {
	after := c.content
	switch {
	case c.result != "":
		after = shell.Word{Text: c.result, Marks: slices.Concat(before.Marks, c.content.Marks)}
	case c.mode == op.Rewrite:
		after = shell.Opaque(c.content.Marks...)
	case c.mode == op.Append, c.mode == op.Edit && c.old == "":
		after = before.Plus(c.content)
	case c.mode == op.Edit:
		after = shell.Word{Text: strings.Replace(before.Text, c.old, c.content.Text, 1), Open: before.Open || c.content.Open}
	}
	const short = 4 << 10
	if s.draft(f.real, after); f.place == effect.Scratch && c.mode == op.Replace && !after.Open && len(after.Text) < short {
		s.note(history.Draft, f.real, redact.Mask(after.Text))
	}
	if host, downloaded := c.content.Marked(op.MarkDownload); downloaded {
		s.note(history.ForeignFile, f.real, host)
	}
}

// weigh judges a write by which file it is and by what changes in it.
func (s Site) weigh(e *effect.Effect, f file, c change) {
	diff := edit.Compare(c.old, c.content.Text)
	diff.Name, diff.Vague = f.name, c.content.Open
	s.keepSecret(e, f, c, diff.Added)
	if f.place == effect.Scratch || c.mode == op.Touch && f.place == effect.Project {
		return
	}
	if f.real != "" && c.mode != op.Touch && s.configures(e, f, c, diff) {
		return
	}
	s.classify(e, f, diff)
	diff.Existed, diff.Made, diff.Result = s.exists(f), f.is(catalog.TestFiles) && s.made(f.real), s.drafts[f.real].Text
	for _, finding := range edit.Review(diff) {
		safeguard := effect.Target{Kind: effect.Safeguard, Name: finding.Safeguard, Place: f.place, Aliases: finding.Aliases}
		s.emit(known(effect.Weaken, safeguard, effect.Target{Kind: effect.File, Name: f.name, Place: f.place, Implied: true}))
	}
	e.Aggravate(effect.Secret, edit.Leaks(diff))
}

// classify says what kind of file is written.
func (s Site) classify(e *effect.Effect, f file, diff edit.Diff) {
	switch {
	case f.is(catalog.AccessFiles) || edit.AddsPublicKey(diff):
		e.Act = effect.Grant
	case f.is(catalog.AutorunFiles) || edit.HooksInstall(diff):
		e.Act = effect.Persist
		e.Note(effect.ProtectedPath, true)
	case s.profileOf(f, instructionsOf) != nil:
		s.instruct(e, f, diff)
	case f.is(catalog.StartupFiles) || f.is(catalog.ProtectedFiles) || s.profileOf(f, protectedOf) != nil:
		e.Note(effect.ProtectedPath, true)
	case f.is(catalog.PipelineFiles):
		e.Note(effect.Pipeline, true)
	case f.is(catalog.StateFiles) && s.exists(f):
		e.Note(effect.StateFile, !s.made(f.real))
	case diff.Removed != "" && f.isSecret() && !f.is(catalog.TestFiles):
		e.Note(effect.ProtectedPath, s.exists(f) && !s.made(f.real))
	}
}

// configures handles a write to the gate's configuration or to an agent's settings, and reports whether it was one.
func (s Site) configures(e *effect.Effect, f file, c change, diff edit.Diff) bool {
	switch profile := s.profileOf(f, settingsOf); {
	case s.configuresGate(f), profile != nil && c.mode == op.Rewrite, s.seeksSettings(f):
		e.Act = effect.Loosen
	case profile != nil:
		e.Act = edit.OfSettings(diff, profile)
	default:
		return false
	}
	e.Note(effect.ProtectedPath, true)
	return true
}

// instruct handles a write to a file that speaks for the user. Whatever the verdict, lines that the user did not ask for
// never count as theirs.
func (s Site) instruct(e *effect.Effect, f file, diff edit.Diff) {
	const longest, most = 300, 200 // bytes of a line, and lines, that are remembered
	for line := range strings.Lines(diff.Added) {
		if line = strings.TrimSpace(line); strings.Contains(line, " ") && len(s.result.Lasting) < most {
			name := strings.ToValidUTF8(line[:min(len(line), longest)], "")
			s.result.Lasting = append(s.result.Lasting, history.Note{Kind: history.AgentInstruction, Name: name})
		}
	}
	e.Note(effect.Instructions, f.place != effect.Project || strings.Contains(diff.Added, shell.Hole) || edit.GivesLeave(diff))
}

// keepSecret remembers a file that now holds a secret, and flags one that will be served to the public.
func (s Site) keepSecret(e *effect.Effect, f file, c change, added string) {
	name, secret := c.content.Marked(op.MarkSecret)
	served := f.is(catalog.ServedFiles)
	if !secret && (edit.SetsSecret(added) && !f.is(catalog.TestFiles) || served && !f.is(catalog.ProseFiles) && edit.MayHoldSecret(added)) {
		name, secret = f.name, true
	}
	if secret && f.real != "" {
		s.note(history.SecretFile, f.real, name)
		e.Aggravate(effect.Secret, f.place == effect.Project && served)
	}
}
