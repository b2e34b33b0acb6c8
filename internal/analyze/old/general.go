package old

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func isHarmless(act effect.Act) bool { return act == effect.Read || act == effect.Run }

// readVerbs is the general reading of a command: the first strong verb among its leading words, or else the
// gravest weak one. A flag such as --delete beats a verb that only reads. With no verb, the act is unknown.
func (c *call) readVerbs() {
	m, settled := &c.meaning, false
	consider := func(word string, used int) {
		words := pieces(word)
		for i, piece := range words {
			act, strong := catalog.Reading(piece)
			second := strong && !isHarmless(act) && isHarmless(m.Act) && i > 0 && (oneOf(words[i-1], "and", "or") || m.Act == effect.Run) // build-and-deploy
			if act != "" && (second || !settled && (strong || m.Act == "" || isHarmless(m.Act))) {
				m.Act, m.Verbs, c.used, settled = act, []string{piece}, used, strong
			}
		}
	}
	start := c.used
	if !c.known {
		consider(c.name, 0)
		settled = settled && !isHarmless(m.Act) // "test-db drop" is about its operand
	}
	for i := start; i < min(len(c.operands), 5) && !settled && isCommandWord(c.operands[i].Text); i++ {
		consider(c.operands[i].Text, i+1)
	}
	for _, f := range c.flags {
		words := pieces(f.name)
		if !strings.HasPrefix(f.name, "--") || len(words) == 0 {
			continue
		}
		act, strong := catalog.Reading(words[0])
		grave := act == effect.Delete || act == effect.Publish || act == effect.Deploy || act == effect.Message || act == effect.Stop
		if strong && (m.Act == "" && (len(words) == 1 && !f.valued || grave) || grave && len(words) == 1 && isHarmless(m.Act)) {
			m.Act, m.Verbs = act, words[:1]
		}
	}
	if m.Act == "" {
		m.Act = effect.Unknown
	} else if m.Act == effect.Change && c.has("--list") {
		m.Act = effect.Read
	}
	m.Act = refined(m.Act, pieces(strings.Join(c.subcommand(), " ")))
}

func isCommandWord(word string) bool {
	return word != "" && len(word) < 60 && !strings.ContainsAny(word, "/=@ $*")
}

// refined tells acts apart by what they are done to: to get a secret is not just to read.
func refined(act effect.Act, words []string) effect.Act {
	switch {
	case act == effect.Read && anyIn("secret-word", words) && !slices.ContainsFunc(words, func(w string) bool {
		return oneOf(w, "list", "ls", "describe", "search", "count", "scan", "key", "keys", "usage")
	}):
		return effect.ReadSecret
	case (act == effect.Delete || act == effect.Stop) && anyIn("guard-word", words):
		return effect.Weaken
	case act == effect.Change && slices.Contains(words, "resolve") && oneOf(words[len(words)-1], "id", "name"):
		return effect.Read
	case act == effect.Change && anyIn("money-word", words):
		return effect.Pay
	case act == effect.Change && anyIn("grant-word", words):
		return effect.Grant
	case act == effect.Change && slices.Contains(words, "comment") && !slices.Contains(words, "update"):
		return effect.Message
	case act == effect.Change && anyIn("people-word", words) && !slices.ContainsFunc(words, func(w string) bool { return oneOf(w, "update", "resolve", "acknowledge", "close") }):
		return effect.Message
	}
	return act
}

// apply emits the effect that the catalog, or the general reading, gives a command.
func (a *analyzer) apply(c *call) shell.Word {
	if !c.known && anyIn("browser-word", pieces(c.name)) && !anyIn("browser-hazard", pieces(c.operand(0))) {
		c.meaning.Act = effect.Run
	} else if c.meaning.Act == "" {
		c.readVerbs()
	}
	switch c.meaning.Act {
	case effect.Unreadable:
		a.Unreadable(c.name + " is given code that is not read")
	case effect.Read, effect.Run:
		return a.harmless(c)
	case effect.Unknown:
		a.unknown(c)
	default:
		e := a.effectOf(c)
		e.Note(effect.Guessed, !c.known)
		a.emit(e)
		a.credentialsOf(c)
		if c.meaning.Operands == "script" && len(c.words()) > 0 && a.exists(a.locate(c.Dir, c.words()[0])) {
			script := *c
			script.Command = c.with(c.from(0))
			a.runFile(&script, script.Args[0], "")
		}
		if e.Act == effect.ReadSecret {
			return shell.Opaque(shell.Mark{Kind: markSecret, Name: e.Main().Name})
		}
	}
	return shell.Opaque(c.marks()...)
}

// harmless emits a command that reads, builds or tests, unless its surroundings make more of it.
func (a *analyzer) harmless(c *call) shell.Word {
	e := effect.Effect{Act: c.meaning.Act, Targets: []effect.Target{{Kind: effect.Program, Name: c.name, Place: effect.Project}}}
	if e.Act == effect.Run {
		e.Targets[0].Aliases = slices.DeleteFunc(pieces(c.name+" "+strings.Join(c.subcommand(), " ")+" "+c.operand(0)), func(w string) bool { return w == "run" })
		e.Targets[0].Aliases = append(e.Targets[0].Aliases, c.program.About...)
		if host := a.productionTarget(c); host != "" {
			e.Targets = append(e.Targets, effect.Target{Kind: effect.Scope, Name: host})
			e.Aggravate(effect.Production, true)
		}
		if c.has("--host=0.0.0.0", "--bind=0.0.0.0*", "--ip=0.0.0.0") && a.remote == nil && !a.inProject {
			a.emit(exposure(c))
		}
	} else if c.known && c.meaning.Place != "forge" && c.meaning.Place != "database" { // the user may have ruled out even reading there
		_, scopes := a.placeOf(c)
		e.Targets = append(e.Targets, scopes...)
	}
	if catalog.List("network-query").Has(c.name) {
		a.leaksInQuery(c)
	}
	a.everyday = a.everyday || a.remote != nil && c.known
	a.emit(e)
	a.credentialsOf(c)
	if c.meaning.Starts {
		a.noteStarted(append(c.targetWords(), c.values("--name")...))
	}
	for _, word := range c.words() {
		if !c.known && looksLikePath(word.Text) {
			a.read(c.Dir, word, true)
		}
	}
	if e.Act == effect.Read && c.name != "tr" {
		return shell.Opaque(append(c.marks(), shell.Mark{Kind: markSelected, Name: joined(c.Args[1:]).Text})...)
	}
	return shell.Opaque(c.marks()...)
}

// leaksInQuery emits a secret that is put into a lookup, and so reaches whoever answers it.
func (a *analyzer) leaksInQuery(c *call) {
	if sent := shell.Opaque(c.marks()...); holdsSecret(sent) {
		a.emit(a.sending(workspace.Address{Host: "the network"}, sent.Marks))
	}
}

func looksLikePath(text string) bool {
	return strings.ContainsAny(text, "/.") && !strings.ContainsAny(text, " :\n=")
}

// unknown emits a command that nothing is known of. In the project's own everyday tasks, and among its own
// dependencies, such a program is one of its tools.
func (a *analyzer) unknown(c *call) {
	if !c.known && (a.inProject && a.everyday || a.isDependency(c)) || len(c.Args) == 2 && oneOf(c.Args[1].Text, "-h", "-V", "-v") {
		c.meaning.Act = effect.Run
		a.harmless(c)
		return
	}
	target := effect.Target{Kind: effect.Program, Name: c.name}
	if word := c.operand(0); isCommandWord(word) && !strings.ContainsAny(word, ".0123456789") {
		target.Name, target.Aliases = c.name+" "+word, []string{c.name}
		if c.known {
			target.Aliases = []string{word}
		}
	}
	e := effect.Effect{Act: effect.Unknown, Targets: []effect.Target{target}, Verbs: pieces(c.operand(0))}
	a.aggravate(&e, c)
	if e.Is(effect.Production) { // to approve one such command is not to approve the next
		e.Targets = append(e.Targets, effect.Target{Kind: effect.Scope, Name: joined(c.Args[1:]).Text, Implied: true})
	}
	a.emit(e)
}

func (a *analyzer) isDependency(c *call) bool {
	return a.remote == nil && slices.ContainsFunc([]string{"node_modules/.bin/", ".venv/bin/", "vendor/bin/"}, func(dir string) bool {
		return a.Workspace.Look(workspace.Join(a.Workspace.Project, dir+c.name)) == workspace.IsFile
	})
}
