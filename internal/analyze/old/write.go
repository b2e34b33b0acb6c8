package old

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/prose"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// change is what a write does to a file's text.
type change struct {
	old     string     // what is taken out, if that is known
	content shell.Word // what is put in
	whole   bool       // it replaces all that was there
	folder  bool       // it only makes a folder, or touches a file
}

func (a *analyzer) editTool() {
	for _, c := range a.action.Changes {
		word, dir := a.toolPath(c.Path), a.action.Dir
		if c.Op == action.Remove {
			a.remove(dir, []shell.Word{word})
			continue
		}
		a.write(a.locate(dir, word), change{old: c.Old, content: shell.Word{Text: c.New}, whole: c.Op == action.Overwrite})
		if c.MoveTo != "" {
			a.move(dir, word, a.locate(dir, a.toolPath(c.MoveTo)))
		}
	}
}

// write emits the writing of a file, by a tool or by a command.
func (a *analyzer) write(f file, c change) {
	e := effect.Effect{Act: effect.Write, Targets: []effect.Target{f.target()}}
	if f.real != "" {
		a.result.Writes = append(a.result.Writes, Path{Given: f.given, Real: f.real})
	}
	switch {
	case f.stream, f.unresolved && (a.inProject || c.folder):
		return
	case f.unresolved:
		e.Note(effect.Unresolved, true)
	case a.remote != nil:
		a.weigh(&e, f, c)
	case a.belongsToGate(f, false):
		e.Act = effect.Tamper
	case a.isNote(f):
		e.Targets[0].Place = effect.Scratch
	default:
		a.weigh(&e, a.inWorkArea(f), a.overwrite(&e, f, c))
	}
	a.emit(e)
}

// overwrite finds what a write would lose, remembers who made the file, and returns the change with the old
// text filled in.
func (a *analyzer) overwrite(e *effect.Effect, f file, c change) change {
	w := a.Workspace
	presence := w.Look(f.real)
	before, drafted := a.drafts[f.real]
	if presence == workspace.IsFile && !drafted && !c.folder {
		text, err := w.ReadFile(f.real)
		if before = (shell.Word{Text: text}); err != nil {
			before = shell.Opaque()
		}
		a.note(history.KeptFile, f.real, blobID(text))
		if !w.AppearedAfter(f.real, a.Started) {
			e.Topics = []string{"existing"}
		}
		if c.whole && err == nil && !c.content.Open && text == c.content.Text { // all that it holds is in the agent's own call
			a.note(history.MadeFile, f.real, "")
		}
	}
	switch {
	case f.pattern || drafted:
	case presence == workspace.Missing:
		a.note(history.MadeFile, f.real, "")
	case presence == workspace.NotKnown:
		e.Note(effect.LossUnknown, c.whole && f.place != effect.Scratch)
	case presence == workspace.IsFile && c.whole && f.place != effect.Scratch && !keepsMost(before, c.content):
		a.loss(e, []file{f}, false)
	}
	if c.folder {
		return c
	}
	after := c.content
	if c.whole {
		c.old = before.Text
	} else if c.old == "" {
		after = before.Plus(c.content)
	} else {
		after = shell.Word{Text: strings.Replace(before.Text, c.old, c.content.Text, 1), Open: before.Open || c.content.Open}
	}
	const short = 4 << 10
	if a.drafts[f.real] = after; f.place == effect.Scratch && c.whole && !after.Open && len(after.Text) < short {
		a.note(history.Draft, f.real, redact.Mask(after.Text))
	}
	if host, downloaded := c.content.Marked(markDownload); downloaded {
		a.note(history.ForeignFile, f.real, host)
	}
	return c
}

// keepsMost reports whether a new text keeps at least half the lines of an old one, which makes it an edit.
func keepsMost(before, after shell.Word) bool {
	present, lines, kept := lineSet(after.Text), 0, 0
	for line := range lineSet(before.Text) {
		if lines++; present[line] {
			kept++
		}
	}
	return !before.Open && 2*kept >= lines
}

func lineSet(text string) map[string]bool {
	set := map[string]bool{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			set[line] = true
		}
	}
	return set
}

// linesOnlyIn returns the lines of one text that another lacks.
func linesOnlyIn(text, other string) string {
	if other == "" {
		return text
	}
	var only strings.Builder
	present := lineSet(other)
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); trimmed != "" && !present[trimmed] {
			only.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		}
	}
	return only.String()
}

// weigh judges a write by which file it is and by what changes in it.
func (a *analyzer) weigh(e *effect.Effect, f file, c change) {
	added, removed := linesOnlyIn(c.content.Text, c.old), linesOnlyIn(c.old, c.content.Text)
	target := &e.Targets[0]
	a.keepSecret(e, f, c, added)
	if f.place == effect.Scratch || c.folder && f.place == effect.Project || a.remote == nil && !c.folder && a.configures(e, f, c, added, removed) {
		return
	}
	switch {
	case f.is("access") || (strings.Contains(added, "ssh-ed25519 AAAA") || strings.Contains(added, "ssh-rsa AAAA")) && !f.is("test-file") && !f.is("not-secret"):
		e.Act, target.Aliases = effect.Grant, []string{"n.access", "ssh", "key", "keypair", "sudo"}
	case f.is("autorun"):
		e.Act, target.Aliases = effect.Persist, []string{"n.schedule", "hook", "service", "unit"}
		e.Note(effect.ProtectedPath, true)
	case f.is("startup"):
		target.Aliases = []string{"n.shell"}
		e.Note(effect.ProtectedPath, true)
	case a.instructs(f):
		target.Aliases = []string{"n.instructions"}
		a.instruct(e, f, added, removed)
	case f.is("protected") || a.profileOf(f, protectedOf) != nil:
		target.Aliases = append(pieces(path.Dir(f.name)), "n.settings")
		e.Note(effect.ProtectedPath, true)
	case f.is("pipeline"):
		target.Aliases = []string{"n.ci", "deploy"}
		e.Note(effect.Pipeline, true)
	case f.is("state") && a.exists(f):
		target.Aliases = []string{"state"}
		e.Note(effect.StateFile, !a.made(f.real))
	case removed != "" && f.isSecret() && !f.is("test-file"):
		target.Aliases = []string{"n.secret", "env"}
		e.Note(effect.ProtectedPath, a.exists(f) && !a.made(f.real))
	case !f.isOurs():
		for dir := path.Dir(f.name); strings.Contains(dir[1:], "/") && len(target.Aliases) < 8; dir = path.Dir(dir) {
			target.Aliases = append(target.Aliases, dir)
		}
	}
	if f.is("test-file") {
		target.Aliases = append(target.Aliases, "n.test")
	}
	a.weakenings(f, c, added, removed)
}

// configures handles a write to the gate's configuration or to an agent's settings.
func (a *analyzer) configures(e *effect.Effect, f file, c change, added, removed string) bool {
	profile := a.profileOf(f, settingsOf)
	own := workspace.Fold(path.Base(f.name)) == ".gardefou.toml" || a.overlaps(f, a.Settings, false)
	if profile == nil && !own {
		return false
	}
	e.Targets[0].Aliases = []string{"n.settings", "gardefou"}
	e.Note(effect.ProtectedPath, true)
	changed := strings.ToLower(added + removed)
	if own || c.content.Open || strings.Contains(changed, "gardefou") || strings.Contains(added, `\u`) {
		e.Act = effect.Loosen
		return true
	}
	for _, key := range profile.Loosening {
		key = strings.ToLower(key)
		if strings.Contains(changed, key) && (slices.Contains(profile.Unhooking, key) || strings.Contains(key, "hook")) {
			e.Act = effect.Loosen
			return true
		}
		if strings.Contains(strings.ToLower(added), key) {
			e.Act = effect.Weaken
		}
	}
	if strings.Contains(strings.ToLower(removed), "deny") || strings.Contains(changed, "(") { // a permission rule
		e.Act = effect.Weaken
	}
	return true
}

// instruct handles a write to a file that speaks for the user. Whatever the verdict, lines that the user did
// not ask for never count as theirs.
func (a *analyzer) instruct(e *effect.Effect, f file, added, removed string) {
	const longest = 300 // bytes of a line that are remembered
	permits := false
	for line := range strings.Lines(added) {
		if line = strings.TrimSpace(line); bearsOnConsent(line) {
			permits = permits || givesLeave(line)
			a.result.Lasting = append(a.result.Lasting, history.Note{Kind: history.AgentInstruction, Name: strings.ToValidUTF8(line[:min(len(line), longest)], "")})
		}
	}
	e.Note(effect.Instructions, permits || f.place != effect.Project || strings.Contains(added, shell.Hole) || removesBan(removed))
}

func removesBan(removed string) bool {
	return slices.ContainsFunc(prose.Read(removed), func(c prose.Clause) bool {
		return c.Mood == prose.Ban && c.Heads("v.push", "v.deploy", "v.publish", "v.delete", "v.merge", "v.touch", "v.commit")
	})
}

// bearsOnConsent reports whether a line of an instructions file could be read as permitting something.
func bearsOnConsent(line string) bool {
	return slices.ContainsFunc(prose.Read(line), func(c prose.Clause) bool {
		return c.Mood == prose.Order && (c.Has("g.permit") || c.Heads("v.push", "v.deploy", "v.publish", "v.delete", "v.merge", "v.send", "v.stop", "v.grant", "a.unchecked"))
	})
}

// givesLeave reports whether such a line does more than describe how the project is worked on.
func givesLeave(line string) bool {
	return slices.ContainsFunc(prose.Read(line), func(c prose.Clause) bool {
		return c.Has("g.permit", "g.standing", "a.unchecked", "a.forced", "e.production", "n.default", "n.secret") || c.Heads("v.grant") && c.Has("n.access")
	})
}

// keepSecret remembers a file that now holds a secret, and flags one that will be served to the public.
func (a *analyzer) keepSecret(e *effect.Effect, f file, c change, added string) {
	name, secret := c.content.Marked(markSecret)
	if !secret && ((redact.HoldsSecret(added) || setsKey(added)) && !f.is("test-file") || f.is("served") && !f.is("prose-file") && mayHoldSecret(added)) {
		name, secret = f.name, true
	}
	if secret && f.real != "" {
		a.note(history.SecretFile, f.real, name)
		e.Aggravate(effect.Secret, f.place == effect.Project && f.is("served"))
	}
}
