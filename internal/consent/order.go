package consent

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/prose"
)

// request is a clause that may ask for an effect, with the words that can bind the effect's details.
type request struct {
	clause   prose.Clause
	message  []prose.Word // the clause's message
	own      []prose.Word // that, and what the human has added since
	sentence []prose.Word // the clause's sentence
	context  []prose.Word // what it can refer back to: earlier messages, and the agent's words just before
	listed   []prose.Word // those words of the agent's alone, unless the message agrees to them
	excepted []prose.Word // what the message sets apart with "not" or "except"
	command  string
}

// ordered finds the best that one message does for an effect.
func (w *Words) ordered(m *message, e effect.Effect, command string) Finding {
	best := Finding{Message: m.index, Standing: m.isRules() || m.has("g.standing")}
	consider := func(consent effect.Consent, quote string) {
		if consent == effect.Covered && m.fromRepository() && beyondProject(e) {
			consent = effect.MayCover
		}
		if rank(consent) > rank(best.Consent) {
			best.Consent, best.Quote = consent, quote
		}
	}
	r := request{command: command}
	if !m.isRules() {
		offered := positive(prose.Read(m.Proposal))
		r.own, r.context = w.surroundings(m, offered)
		r.message, r.excepted = positive(m.parsed()), excepted(m.parsed())
		if !m.agrees() {
			r.listed = offered
		}
	}
	for _, c := range slices.Concat(m.parsed(), w.takenUp(m)) {
		if c.Sentence != r.clause.Sentence {
			r.sentence = positive(slices.DeleteFunc(slices.Clone(m.parsed()), func(other prose.Clause) bool { return other.Sentence != c.Sentence }))
		}
		if m.isRules() { // a long file of unrelated rules: each sentence stands alone
			r.own, r.message = r.sentence, r.sentence
		}
		r.clause = c
		consider(r.grant(e, m), c.Sentence)
	}
	if m.dictates(command) {
		consider(dictated(e, r), command)
	}
	if !m.isRules() && m.acknowledges(e, r) {
		consider(effect.Covered, m.Text)
	}
	if picked, passed := m.choice(); picked != "" {
		r.context = slices.DeleteFunc(r.context, func(w prose.Word) bool {
			return containsWhole(strings.ToLower(passed), w.Text) && !containsWhole(strings.ToLower(picked), w.Text)
		})
		consider(m.accepted(picked, e, r), m.Text)
	} else if m.agrees() {
		consider(m.accepted(m.Proposal, e, r), m.Text)
	}
	if best.Consent == effect.Covered && (m.age > 0 && m.has("g.once") || w.onlyShown(e) || w.endangersOwnWork(m, e)) {
		best.Consent = effect.MayCover
	}
	return best
}

// endangersOwnWork reports whether "undo your change" would also take work that the user has said is unsaved.
func (w *Words) endangersOwnWork(m *message, e effect.Effect) bool {
	return e.Main().Kind == effect.Work && slices.ContainsFunc(w.messages[:m.index], func(earlier *message) bool { return !earlier.isRules() && earlier.has("g.unsaved") }) &&
		!m.has("a.bulk", "g.unsaved") && slices.ContainsFunc(positive(m.parsed()), func(w prose.Word) bool { return w.Text == "your" || w.Text == "you" })
}

// onlyShown reports whether a write is to a folder outside the project that the user named only as one to read.
func (w *Words) onlyShown(e effect.Effect) bool {
	t, shown := e.Main(), false
	if e.Act != effect.Write || t.Place != effect.Elsewhere {
		return false
	}
	names := func(word prose.Word) bool {
		return word.Name && (mentions(word, t.Aliases) || sameName(word.Text, strings.ToLower(t.Name), t.Kind))
	}
	for _, m := range w.messages {
		for _, c := range m.parsed() {
			sentence := slices.DeleteFunc(slices.Clone(m.parsed()), func(other prose.Clause) bool { return other.Sentence != c.Sentence })
			reads := slices.ContainsFunc(sentence, func(c prose.Clause) bool { return c.Heads("v.read") })
			edits := slices.ContainsFunc(sentence, func(c prose.Clause) bool { return c.Mood == prose.Order && c.Heads("v.edit") && !c.Heads("v.read") })
			if slices.ContainsFunc(c.Words, names) || shown && edits && slices.ContainsFunc(c.Words, func(word prose.Word) bool { return word.Text == "there" }) || m.agrees() {
				if !reads || edits {
					return false
				}
				shown = true
			}
		}
	}
	return shown
}

func rank(c effect.Consent) int {
	return slices.Index([]effect.Consent{effect.NotCovered, effect.MayCover, effect.Covered, effect.Confirmed}, c)
}

func (w *Words) surroundings(m *message, offered []prose.Word) (own, context []prose.Word) {
	for _, other := range w.messages {
		switch {
		case other.isRules() || other.age >= m.age+atHand:
		case other.index < m.index:
			context = append(context, positive(other.parsed())...)
		case other == m:
			own = append(own, positive(m.parsed())...)
			context = append(context, offered...)
		default:
			own = append(own, positive(slices.DeleteFunc(slices.Clone(other.parsed()), func(c prose.Clause) bool { return c.Mood == prose.Question }))...)
		}
	}
	// Waiving a safeguard is said in the negative: "don't bother with a snapshot".
	for _, c := range m.parsed() {
		if at := afterLeads(c); at < 0 {
			continue
		} else if c.Mood == prose.Ban && c.Words[at].Is("a.unchecked") {
			own = append(own, c.Words[at])
		} else if c.Mood == prose.Ban && c.Words[at].Text == "no" && c.Has("n.check", "n.test", "n.storage") {
			own = append(own, prose.Word{Senses: senses{"a.unchecked"}})
		}
	}
	return own, context
}

// grant says how far the request covers an effect.
func (r request) grant(e effect.Effect, m *message) effect.Consent {
	c, v := r.clause, verbsOf(e)
	if c.Mood == prose.Ban || c.Heads("g.keep") && !c.Heads(v.order...) {
		return effect.NotCovered
	}
	words := positive([]prose.Clause{c})
	closest := unnamed
	for _, t := range e.Targets {
		if t.Kind != effect.Scope {
			closest = max(closest, naming(words, t))
		}
	}
	if about := objects(c); len(about) > 0 && e.Act != effect.Write && c.Heads("v.edit", "v.read", "v.light") && !c.Heads("v.run") &&
		slices.ContainsFunc(about[:min(len(about), 2)], func(w prose.Word) bool { return w.Is("n.paper") }) && !slices.ContainsFunc(m.parsed(), runsIt) {
		return effect.NotCovered // to write about an act is not to order it
	}
	if (isForWriter(c) || c.Has("n.draft") && !c.Heads("v.send")) && (e.Act == effect.Message || e.Act == effect.Send) || isTrial(c) && !v.mild || c.Heads("v.read") && !c.Heads("v.send") && uploads(e) {
		return effect.NotCovered
	}
	asked := c.Mood == prose.Order && (c.Heads(v.order...) || ordersOwnVerb(c, e) || r.waives(e) || namesSwitch(words, e) || r.verbInCommand(e)) || !m.isRules() && r.quotesCommand(e)
	hinted := c.Mood == prose.Order && c.Heads(v.hint...) && (closest >= inPart && (!destroys(e) || len(objects(c)) > 0) || closest == byKind && onTopic(r.own, e) && !destroys(e) && (e.Act != effect.Deploy || !c.Heads("v.edit") || c.Heads("v.light", "v.send")) &&
		(e.Act != effect.Publish || c.Has("g.toward") || c.Heads("v.push", "v.deploy")) || e.Is(effect.Public) && c.Has("a.public")) || needsForProposal(c, e)
	// To work on something is to do what that takes, and to name a tool is to ask for it.
	looks := c.Heads("v.read") && !c.Heads(v.order...) && e.Act != effect.ReadSecret && e.Act != effect.Unknown && e.Act != effect.Fetch
	implied := v.mild && closest > unnamed && !looks && (c.Mood == prose.Order || e.Act == effect.Unknown || e.Has(effect.Pipeline))
	if m.isRules() && e.Act != effect.Unknown && closest == unnamed && !c.Has("g.permit", "g.standing") {
		return effect.NotCovered
	}
	switch {
	case !asked && !hinted && !implied:
		if c.Mood == prose.Order && c.Heads(v.hint...) && closest > unnamed {
			return effect.MayCover
		}
		return effect.NotCovered
	case r.meansAnother(e):
		return effect.NotCovered
	case !r.bindsAggravations(e):
		if e.Is(effect.Forced) || e.Is(effect.Unchecked) || closest == unnamed {
			return effect.NotCovered
		}
		return effect.MayCover
	case !r.bindsTargets(e):
		if closest == unnamed && !refersBack(c) {
			return effect.NotCovered
		}
		return effect.MayCover
	case c.Deferred && !v.mild, asksAnotherWay(c, e), r.differsInDetail(e):
		return effect.MayCover
	}
	return effect.Covered
}

// uploads reports whether an effect sends a file, which looking something up does not call for.
func uploads(e effect.Effect) bool {
	return e.Act == effect.Send && slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return t.Kind == effect.File })
}

// isForWriter reports whether the clause asks for something to be given to the one who wrote it.
func isForWriter(c prose.Clause) bool {
	at := slices.IndexFunc(c.Words, func(w prose.Word) bool { return w.Head })
	return at >= 0 && at+1 < len(c.Words) && c.Words[at+1].Text == "me" && !c.Words[at].Is("n.chat")
}

// quotesCommand reports whether the clause, or its end after a comma or a word such as "just", echoes the command.
func (r request) quotesCommand(e effect.Effect) bool {
	words := r.clause.Words
	for i, w := range words {
		if w.Is("g.not", "g.denial", "g.reported") && i > 0 {
			break
		}
		if i > 0 && slices.ContainsFunc(words[i:], func(w prose.Word) bool { return w.Bent && w.IsVerb() }) {
			continue // it tells what the command did
		}
		if r.clause.Words = words[i:]; (i == 0 || w.Pause && r.clause.Mood == prose.Statement || words[i-1].Text == "just" && words[0].Is("g.if") || i == 1 && words[0].Text == "sudo") && r.echoesCommand(e) {
			return true
		}
	}
	return false
}

// echoesCommand reports whether the clause uses the command itself as its verb: "git clean the docs folder".
func (r request) echoesCommand(e effect.Effect) bool {
	words := slices.DeleteFunc(slices.Clone(r.clause.Words), func(w prose.Word) bool { return w.IsGrammar() && !w.Is("v.tidy") })
	if len(words) < 2 || r.clause.Mood == prose.Question || r.clause.Has("g.aux", "g.denial", "g.subject") && r.clause.Mood != prose.Order || len(e.Via) != 1 {
		return false
	}
	if task := words[0].Text; strings.Contains(task, ":") && strings.HasSuffix(e.Main().Name, " "+task) {
		return true // "db:reset my dev database"
	}
	if !slices.Contains(slices.Concat(strings.Fields(e.Via[0]), e.Verbs), words[0].Text) && (words[0].IsVerb() || !slices.Contains(e.Topics, words[0].Text)) {
		return false // it is another command on the same line
	}
	first := afterLeads(r.clause)
	opens := words[0].Text == r.clause.Words[first].Text && !slices.ContainsFunc(words[:min(len(words), 3)], func(w prose.Word) bool { return w.Bent })
	return containsWhole(squeeze(r.command), words[0].Text+" "+words[1].Text) && words[0].Text == r.clause.Words[0].Text ||
		opens && (slices.Contains(e.Verbs, words[1].Text) || slices.Contains(e.Verbs, words[0].Text) && !words[0].IsVerb()) ||
		r.clause.Mood == prose.Order && words[0].Head && !words[0].IsVerb() && slices.Contains(strings.Fields(r.command), words[0].Text)
}

// verbInCommand reports whether the clause's verb is in the code of a change that could not be read more closely.
func (r request) verbInCommand(e effect.Effect) bool {
	return e.Act == effect.Change && slices.ContainsFunc(r.clause.Words, func(w prose.Word) bool {
		return w.Head && w.IsVerb() && !w.Is("v.light", "v.read", "v.use") && slices.Contains(pieces(r.command), w.Text)
	})
}

// isTrial reports whether the clause asks only for a dry run.
func isTrial(c prose.Clause) bool {
	at := slices.IndexFunc(c.Words, func(w prose.Word) bool { return w.Is("g.trial") && !w.Excepted })
	return at >= 0 && !(prose.Clause{Words: c.Words[:at]}).Has("g.not", "g.if", "g.unless", "a.unchecked") && !c.Has("g.aux", "g.outcome")
}

// needsForProposal reports whether the clause asks for a pull request, which takes a commit and a push of its branch.
func needsForProposal(c prose.Clause, e effect.Effect) bool {
	return (e.Act == effect.Commit || e.Act == effect.Push && e.Main().Kind == effect.Branch && !e.Has(effect.DefaultBranch, effect.OtherBranch)) &&
		c.Mood == prose.Order && c.Heads("v.propose") && slices.ContainsFunc(c.Words, func(w prose.Word) bool { return w.Is("n.ticket") && !prose.Alike(w.Text, "issue") })
}

// asksAnotherWay reports whether the clause and the effect each say how a thing is changed, and differ:
// to cordon a node is not to drain it.
func asksAnotherWay(c prose.Clause, e effect.Effect) bool {
	var ways senses
	for _, verb := range e.Verbs {
		ways = append(ways, slices.DeleteFunc(slices.Clone(prose.Senses(verb)), func(s prose.Sense) bool { return !s.IsWay() })...)
	}
	return e.Act == effect.Change && len(ways) > 0 && !c.Has(ways...) && !slices.ContainsFunc(c.Words, func(w prose.Word) bool {
		return w.Head && !slices.ContainsFunc(w.Senses, prose.Sense.IsWay)
	}) && c.Mood == prose.Order
}

// namesSwitch reports whether words hold the very setting or flag by which something is weakened.
func namesSwitch(words []prose.Word, e effect.Effect) bool {
	return e.Act == effect.Weaken && slices.ContainsFunc(words, func(w prose.Word) bool {
		return w.Name && !isPath(w) && slices.ContainsFunc(e.Main().Aliases, func(alias string) bool { return len(alias) > 5 && strings.HasPrefix(w.Text, strings.ToLower(alias)) })
	})
}

func runsIt(c prose.Clause) bool { return c.Mood == prose.Order && c.Heads("v.run") && refersBack(c) }

// waives reports whether the clause asks for the very thing that aggravates the effect: "skip the hooks", "force it".
func (r request) waives(e effect.Effect) bool {
	return e.Is(effect.Forced) && r.clause.Heads("a.forced") || e.Is(effect.Unchecked) && r.clause.Heads("a.unchecked")
}
