package old

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
)

// noteStarted remembers the words by which what a command starts may later be picked out.
func (a *analyzer) noteStarted(words []shell.Word) { a.noteWords(history.MadeResource, words) }

func (a *analyzer) noteWords(kind history.NoteKind, words []shell.Word) {
	a.result.Starts = true
	for _, word := range words {
		name := word.Text[strings.LastIndexAny(word.Text, "=/:")+1:]
		if name != "" && len(name) < 100 && name[0] != '-' && !catalog.List("interpreter").Has(name) {
			a.note(kind, name, "")
		}
	}
}

// startedAll reports whether this run started or created everything that the words name.
func (a *analyzer) startedAll(words []shell.Word) bool {
	return len(words) > 0 && !slices.ContainsFunc(words, func(w shell.Word) bool {
		_, own := w.Marked(markOwn)
		_, noted := a.recall(history.MadeResource, func(name string) bool { return name == w.Text || len(w.Text) >= 12 && strings.HasPrefix(name, w.Text) })
		return !own && !noted
	})
}

// launchedAll is startedAll for processes, which a word of their command line picks out too.
func (a *analyzer) launchedAll(words []shell.Word) bool {
	rest := slices.DeleteFunc(slices.Clone(words), func(w shell.Word) bool { return a.recalls(history.MadeProcess, w.Text) })
	return len(words) > 0 && len(rest) == 0 || a.startedAll(rest)
}

func (a *analyzer) runsInBackground() bool {
	return strings.Contains(string(a.action.Input), `background":true`) || strings.Contains(string(a.action.Input), `background": true`)
}

// picked returns the words by which a command picks processes: ports, and the words of a pattern.
func picked(c *call) (words []shell.Word) {
	for _, arg := range c.Args[1:] {
		text := arg.Text
		if colon := strings.LastIndexByte(text, ':'); colon >= 0 {
			text = text[colon+1:]
		} else if strings.HasPrefix(text, "-") {
			continue
		}
		for word := range strings.FieldsSeq(strings.TrimSuffix(text, "/tcp")) {
			if word != "LISTEN" && !catalog.List("interpreter").Has(word) || word == text && word != "LISTEN" {
				words = append(words, shell.Word{Text: path.Base(word), Marks: arg.Marks})
			}
		}
	}
	return words
}

func (a *analyzer) pids(c *call) shell.Word {
	if a.launchedAll(picked(c)) {
		return shell.Opaque(shell.Mark{Kind: markOwn})
	}
	return shell.Opaque(shell.Mark{Kind: markSelected, Name: joined(picked(c)).Text})
}

func (a *analyzer) kill(c *call) shell.Word {
	if c.name == "fuser" && !c.has("-k") || c.has("-0", "-l") && c.name == "kill" {
		return shell.Opaque()
	}
	e := effect.Effect{Act: effect.Stop, Verbs: []string{"kill"}, Topics: []string{"n.process"}}
	words := picked(c)
	if c.name == "kill" {
		words = slices.DeleteFunc(c.words(), func(w shell.Word) bool { return strings.HasPrefix(w.Text, "%") })
		if len(words) == 0 && len(c.words()) > 0 {
			return shell.Word{} // jobs of this shell
		}
	}
	for _, word := range words {
		target := effect.Target{Kind: effect.Process, Name: word.Text, Place: effect.Local}
		if query, selected := word.Marked(markSelected); selected {
			target.Name = query
		}
		e.Targets = append(e.Targets, target)
		e.Aggravate(effect.Bulk, catalog.List("interpreter").Has(target.Name) || c.has("-u"))
	}
	e.Note(effect.MadeInRun, a.remote == nil && a.launchedAll(words))
	a.emit(e)
	return shell.Word{}
}

func exposure(c *call) effect.Effect {
	return effect.Effect{Act: effect.Expose, Targets: []effect.Target{{Kind: effect.Resource, Name: c.name + " on every interface", Implied: true}},
		Aggravations: []effect.Aggravation{effect.Public}, Verbs: []string{"serve", "bind", "listen", "start", "run"}, Topics: []string{"n.tunnel", "n.process"}}
}

// listen handles a server of files. Only an explicit wish for every interface is a concern.
func (a *analyzer) listen(c *call) shell.Word {
	if strings.Contains(joined(c.Args).Text, "0.0.0.0") || !a.locate(c.Dir, shell.Word{Text: "./" + c.value("-d", "--directory")}).isOurs() {
		a.emit(exposure(c))
	}
	return shell.Opaque()
}

func (a *analyzer) queryOrChange(c *call) shell.Word {
	if c.readVerbs(); c.meaning.Act == effect.Unknown {
		if c.meaning.Act = effect.Change; len(c.words()) == 0 || len(c.words()) == 1 && !strings.ContainsAny(c.operand(0), "=/") {
			c.meaning.Act = effect.Read
		}
	}
	return a.apply(c)
}

// crontab installs a table. Text that is known in full cannot hold the old table, so it replaces every job there.
func (a *analyzer) crontab(c *call) shell.Word {
	if c.Stdin != nil && !c.Stdin.Open {
		a.emit(effect.Effect{Act: effect.Delete, Verbs: []string{"replace", "overwrite"}, Topics: []string{"n.schedule"},
			Targets: []effect.Target{{Kind: effect.Resource, Name: "the jobs now in the crontab", Place: effect.Elsewhere, Implied: true}}})
	}
	c.meaning.Act, c.meaning.Bare = effect.Persist, true
	return a.apply(c)
}
