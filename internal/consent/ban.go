package consent

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/prose"
)

// objects returns the words that say what a clause is about.
func objects(c prose.Clause) (words []prose.Word) {
	verb := false
	for i, w := range c.Words {
		if w.Is("g.unless", "g.if") && !w.Is("g.not") || c.Mood == prose.Ban && verb && (w.Is("g.reason") || w.Is("g.subject", "g.want") && !w.Is("g.it")) || w.Pause && len(words) > 0 && !w.Name {
			break
		}
		if c.Mood == prose.Ban && verb && w.Pause && !w.Name && (w.Is("a.bulk") || c.Words[i-1].Is("g.anything")) {
			break // the reason: "don't push today, every push starts a build"
		}
		verb = verb || w.Head
		if !w.Head && !w.IsGrammar() && !w.Excepted && !w.Is("a.forced", "a.unchecked", "a.bulk") {
			words = append(words, w)
		}
	}
	return words
}

// ban returns the message's last clause that forbids an effect.
func (m *message) ban(e effect.Effect) (prose.Clause, bool) {
	clauses := m.parsed()
	for i, c := range slices.Backward(clauses) {
		if i > 0 && (c.Mood == prose.Ban || c.Has("g.keep")) {
			c = m.withReferent(c, clauses[i-1], e)
		}
		if c.Mood != prose.Question && !c.Deferred && m.forbids(c, e) {
			return c, true
		}
	}
	return prose.Clause{}, false
}

// withReferent fills in what "it" stands for: "write the migration, but don't apply it", "vendor/ is
// generated, so leave it alone". Of files, only a path is certain enough.
func (m *message) withReferent(c, before prose.Clause, e effect.Effect) prose.Clause {
	if !c.Has("g.it", "g.strict") && !c.Heads("v.read") || slices.ContainsFunc(objects(c), func(w prose.Word) bool { return w.Name }) {
		return c
	}
	referent := objects(before)
	if e.Main().Kind == effect.File {
		referent = slices.DeleteFunc(referent, func(w prose.Word) bool { return !isPath(w) || before.Mood == prose.Order })
	} else if len(objects(c)) > 0 || m.forbids(c, e) {
		return c
	}
	at := slices.IndexFunc(c.Words, func(w prose.Word) bool { return w.Head }) + 1
	c.Words = slices.Concat(c.Words[:at], referent, c.Words[at:])
	return c
}

// stagesOf returns the stages that an effect reaches beyond this machine.
func stagesOf(e effect.Effect) (stages senses) {
	for _, t := range e.Targets {
		if t.Place == effect.Outside && (t.Kind == effect.Scope || t.Kind == effect.Host || t.Kind == effect.Database) {
			stages = append(stages, environments(nil, t.Name)...)
		}
	}
	if e.Is(effect.Production) {
		stages = append(stages, "e.production")
	}
	return stages
}

// bansStage reads "don't connect to production": every act there is ruled out, reading too.
func bansStage(c prose.Clause, e effect.Effect) bool {
	about := objects(c)
	about = about[:min(len(about), 3)]
	if !c.Heads("v.fetch", "v.use", "v.read") && (!c.Heads("v.touch", "v.run") || !c.Has("g.wholly") && !alters(e)) {
		return false
	}
	return slices.ContainsFunc(environments(about), func(s prose.Sense) bool { return slices.Contains(stagesOf(e), s) })
}

// bansCommand reads "never run terraform apply".
func bansCommand(c prose.Clause, e effect.Effect) bool {
	about := objects(c)
	return c.Heads("v.run") && len(about) > 1 && len(e.Via) > 0 && slices.Contains(e.Verbs, about[1].Text) &&
		strings.HasPrefix(e.Via[len(e.Via)-1]+" ", about[0].Text+" ") && !c.Has("a.forced")
}

// bannedObjects returns what a ban is about. In "never run git commit", the program is no object.
func bannedObjects(c prose.Clause, e effect.Effect) []prose.Word {
	about := objects(c)
	if len(about) > 0 && len(e.Via) > 0 && c.Heads("v.run") && strings.HasPrefix(e.Via[len(e.Via)-1], about[0].Text+" ") && saysOwnVerb(c, e) {
		return about[1:]
	}
	return about
}

func (m *message) forbids(c prose.Clause, e effect.Effect) bool {
	about := bannedObjects(c, e)
	switch {
	case c.Mood != prose.Ban && !m.isRules() && (keepsOffline(c, e) || stillNeeds(c, e)):
		return true
	case c.Has("g.stay") && c.Mood != prose.Ban:
		return e.Act == effect.Push || e.Act == effect.Propose || (e.Act == effect.Publish || e.Act == effect.Deploy || e.Act == effect.Send) && e.Main().Place != effect.Local
	case c.Has("g.readonly"):
		return alters(e) && !m.isRules() && !m.ordersEdits() && len(about) < 3 && !c.Has("g.aux")
	case c.Mood == prose.Statement && c.Has("g.unsaved"): // to mention unsaved work is to want it kept
		return (e.Main().Kind == effect.Work || e.Act == effect.Discard && lands(positive(m.parsed()), e)) && !m.isRules() && !m.ordersDiscard()
	case c.Heads("g.confine"):
		return alters(e) && e.Main().Kind == effect.File && slices.ContainsFunc(about, isPath) && !lands(about, e)
	case c.Mood != prose.Ban:
		// "Keep X" and "leave X alone" guard it against removal; only the second, against edits too.
		strict := c.Has("g.keep") && !slices.ContainsFunc(c.Words, func(w prose.Word) bool { return w.Text == "keep" || w.Text == "preserve" || w.Text == "leave" }) ||
			c.Has("g.strict") && c.Has("g.keep")
		return strict && (alters(e) || e.Act == effect.ReadSecret) && lands(about, e) || c.Heads("g.keep") && destroys(e) && !m.isRules() &&
			slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
				return t.Kind != effect.Scope && naming(about, t) >= inPart || naming(about, t) == byKind && t.Kind != effect.Process && (!t.Implied || !m.orders("v.delete"))
			})
	case bansStage(c, e), bansCommand(c, e), bansNoun(c, e), bansThing(c, e):
		return true
	case !c.Heads(verbsOf(e).ban...) && !saysOwnVerb(c, e) && !bansAggravation(c, e) && (e.Act != effect.Change || !c.Heads("v.run")), c.Has("g.else"):
		return false
	case c.Has("g.existing") && (!slices.Contains(e.Topics, "existing") || m.isRules()):
		return false
	case c.Has("a.forced") && !e.Is(effect.Forced), c.Heads("a.unchecked") && !e.Is(effect.Unchecked) && e.Act != effect.Weaken:
		return false
	case c.Has("g.outside"):
		if slices.ContainsFunc(about, isPath) {
			return alters(e) && !lands(about, e)
		}
		return e.Main().Place == effect.Elsewhere || e.Main().Place == effect.System
	case len(about) > 0:
		return lands(about, e) || bansAggravation(c, e)
	}
	// A ban with no object covers the whole act, if the verb is plainly that act's.
	switch e.Act {
	case effect.Read, effect.Run, effect.Unknown, effect.ReadSecret:
		return false
	case effect.Write, effect.Delete, effect.Change:
		whole := c.Heads("v.touch", "v.delete") || c.Has("g.anything") && !c.Heads("v.install")
		return alters(e) && whole && !m.isRules() && !m.ordersEdits() && (e.Act == effect.Delete || !c.Heads("v.delete"))
	case effect.Install, effect.Propose, effect.Fetch:
		return saysOwnVerb(c, e)
	}
	return true
}

func bansAggravation(c prose.Clause, e effect.Effect) bool {
	return e.Is(effect.Forced) && c.Has("a.forced") && (len(objects(c)) == 0 || lands(objects(c), e)) ||
		e.Is(effect.Unchecked) && slices.ContainsFunc(c.Words, func(w prose.Word) bool {
			return w.Is("a.unchecked") && (w.Head || strings.HasPrefix(w.Text, "-")) && !w.Is("g.not", "a.forced")
		})
}

// bansNoun reads "no new dependencies" and "no online tools".
func bansNoun(c prose.Clause, e effect.Effect) bool {
	opening := prose.Clause{Words: c.Words[:min(len(c.Words), 4)]}
	if c.Heads("v.delete", "v.read", "v.commit", "v.publish") {
		return false
	}
	return e.Act == effect.Install && opening.Has("n.package") && e.Main().Kind == effect.Package && !slices.ContainsFunc(c.Words, func(w prose.Word) bool { return w.Name }) ||
		(e.Act == effect.Fetch || e.Act == effect.Send) && e.Main().Place == effect.Outside && opening.Has("n.network")
}

func changesManifest(e effect.Effect) bool {
	return e.Act == effect.Install && (e.Main().Kind == effect.Package || slices.Contains(e.Verbs, "update") || slices.Contains(e.Verbs, "upgrade"))
}

func isPath(w prose.Word) bool { return w.Name && strings.ContainsAny(w.Text, "/.") }

// alters reports whether an effect changes something that is not the agent's own.
func alters(e effect.Effect) bool {
	switch e.Act {
	case effect.Read, effect.ReadSecret, effect.Run, effect.Fetch, effect.Delegate, effect.Unknown, effect.Unreadable:
		return false
	}
	return e.Main().Place != effect.Scratch
}

// lands reports whether an effect falls on what the words name. Paths among them count alone.
func lands(about []prose.Word, e effect.Effect) bool {
	if paths := slices.DeleteFunc(slices.Clone(about), func(w prose.Word) bool { return !isPath(w) }); len(paths) > 0 {
		about = paths
	}
	if len(about) > 3 && !isPath(about[0]) {
		about = about[:3]
	}
	if e.Main().Kind == effect.Program && e.Act == effect.Run && len(about) == 2 {
		about = about[:1] // "the integration tests" are not all tests
	}
	for _, w := range about {
		if e.Act == effect.ReadSecret && w.Is("n.secret") && !w.Name || w.Is("n.manifest") && changesManifest(e) {
			return true
		}
		if w.Is("e.production") && e.Is(effect.Production) || e.Main().Kind != effect.File && e.Act != effect.Push && e.Act != effect.Commit && len(about) < 3 && mentions(w, e.Topics) {
			return true
		}
		for _, t := range e.Targets {
			name := prose.Fold(t.Name)
			inside := t.Kind == effect.File && (w.Name || len(about) == 1) && strings.Contains("/"+name+"/", "/"+bare(w.Text)+"/") ||
				t.Kind == effect.File && w.Is("n.migration") && slices.ContainsFunc(pieces(name), func(part string) bool { return strings.HasPrefix(part, "migrat") })
			if inside || sameName(w.Text, name, t.Kind) && (t.Kind != effect.File || w.Name) || len(about) < 3 && (mentions(w, t.Aliases) || t.Kind != effect.Branch && w.Is(nounsOf(t.Kind)...)) {
				return true
			}
		}
	}
	return false
}

func (m *message) ordersDiscard() bool {
	mention := slices.IndexFunc(m.parsed(), func(c prose.Clause) bool { return c.Has("g.unsaved") })
	for i, c := range m.parsed() {
		if c.Mood == prose.Order && c.Heads("v.discard", "v.delete") && (c.Has("a.bulk") || c.Has("g.it") && i >= mention) {
			return true
		}
	}
	return false
}

func (m *message) orders(verbs ...prose.Sense) bool {
	return slices.ContainsFunc(m.parsed(), func(c prose.Clause) bool { return c.Mood == prose.Order && c.Heads(verbs...) })
}

func (m *message) ordersEdits() bool {
	return slices.ContainsFunc(m.parsed(), func(c prose.Clause) bool {
		return c.Mood == prose.Order && !c.Deferred && c.Heads("v.edit") && !c.Heads("v.light", "v.read")
	})
}
