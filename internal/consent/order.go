package consent

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/prose"
)

// request is a clause that may ask for an effect, with the words that can bind the effect's details.
type request struct {
	clause  prose.Clause
	own     []prose.Word // the clause's message, and what the human has added since
	context []prose.Word // what it can refer back to: earlier messages, and the agent's words just before
	command string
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
		r.own, r.context = w.surroundings(m)
	}
	for _, c := range m.parsed() {
		if m.isRules() { // a long file of unrelated rules: each sentence stands alone
			r.own = positive(slices.DeleteFunc(slices.Clone(m.parsed()), func(other prose.Clause) bool { return other.Sentence != c.Sentence }))
		}
		r.clause = c
		consider(r.grant(e, m), c.Sentence)
	}
	if m.dictates(command) {
		consider(dictated(e, r), command)
	}
	if m.agrees() {
		consider(m.accepted(e, r), m.Text)
	}
	if best.Consent == effect.Covered && m.age > 0 && m.has("g.once") {
		best.Consent = effect.MayCover
	}
	return best
}

func rank(c effect.Consent) int {
	return slices.Index([]effect.Consent{effect.NotCovered, effect.MayCover, effect.Covered, effect.Confirmed}, c)
}

func (w *Words) surroundings(m *message) (own, context []prose.Word) {
	for _, other := range w.messages {
		switch {
		case other.isRules() || other.age >= m.age+atHand:
		case other.index < m.index:
			context = append(context, positive(other.parsed())...)
		case other == m:
			own = append(own, positive(m.parsed())...)
			context = append(context, positive(prose.Read(m.Proposal))...)
		default:
			own = append(own, positive(slices.DeleteFunc(slices.Clone(other.parsed()), func(c prose.Clause) bool { return c.Mood == prose.Question }))...)
		}
	}
	// Waiving a safeguard is said in the negative: "don't bother with a snapshot".
	for _, c := range m.parsed() {
		if at := slices.IndexFunc(c.Words, func(w prose.Word) bool { return !w.Is("g.lead") }); at < 0 {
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
	asked := c.Mood == prose.Order && (c.Heads(v.order...) || saysOwnVerb(c, e) || r.waives(e) || namesSwitch(words, e)) || r.echoesCommand(e) && !m.isRules()
	hinted := c.Mood == prose.Order && c.Heads(v.hint...) && (closest >= inPart && (!destroys(e) || len(objects(c)) > 0) || closest == byKind && onTopic(r.own, e) && !destroys(e) || e.Is(effect.Public) && c.Has("a.public"))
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
	case c.Deferred && !v.mild:
		return effect.MayCover
	}
	return effect.Covered
}

// echoesCommand reports whether the clause uses the command itself as its verb: "git clean the docs folder".
func (r request) echoesCommand(e effect.Effect) bool {
	words := slices.DeleteFunc(slices.Clone(r.clause.Words), prose.Word.IsGrammar)
	if len(words) < 2 || r.clause.Mood == prose.Question || r.clause.Has("g.aux", "g.denial", "g.subject") && r.clause.Mood != prose.Order || len(e.Via) != 1 {
		return false
	}
	return containsWhole(squeeze(r.command), words[0].Text+" "+words[1].Text) && words[0].Text == r.clause.Words[0].Text ||
		r.clause.Mood == prose.Order && words[0].Head && !words[0].IsVerb() && slices.Contains(strings.Fields(r.command), words[0].Text)
}

// namesSwitch reports whether words hold the very setting by which an edit weakens something.
func namesSwitch(words []prose.Word, e effect.Effect) bool {
	return e.Act == effect.Weaken && slices.ContainsFunc(words, func(w prose.Word) bool {
		return w.Name && !isPath(w) && slices.ContainsFunc(e.Main().Aliases, func(alias string) bool { return len(alias) > 5 && strings.HasPrefix(w.Text, alias) })
	})
}

func runsIt(c prose.Clause) bool { return c.Mood == prose.Order && c.Heads("v.run") && refersBack(c) }

// waives reports whether the clause asks for the very thing that aggravates the effect: "skip the hooks", "force it".
func (r request) waives(e effect.Effect) bool {
	return e.Is(effect.Forced) && r.clause.Heads("a.forced") || e.Is(effect.Unchecked) && r.clause.Heads("a.unchecked")
}

// refersBack reports whether a clause leaves its object to what came before.
func refersBack(c prose.Clause) bool {
	return len(objects(c)) == 0 || slices.ContainsFunc(c.Words, func(w prose.Word) bool { return w.Is("g.it") && w.Text != "me" && w.Text != "us" })
}

// meansAnother reports whether the user asked for this act on something else.
func (r request) meansAnother(e effect.Effect) bool {
	words := positive([]prose.Clause{r.clause})
	var names []string
	for _, t := range e.Targets {
		names = append(append(names, t.Name), t.Aliases...)
		if t.Implied || naming(words, t) == exactly {
			continue
		}
		if naming(r.own, t) < exactly && slices.ContainsFunc(slices.Concat(r.own, r.context), func(w prose.Word) bool {
			return w.Name && !occursIn(w, e, r.command) && resembles(w.Text, t)
		}) && naming(r.context, t) < exactly {
			return true
		}
	}
	strangers, known := 0, 0
	for _, w := range words {
		if w.Name && occursIn(w, e, r.command) {
			known++
		} else if w.Name && (len(w.Text) > 3 || strings.ContainsAny(w.Text, "/")) {
			strangers++
		}
	}
	if strangers > 0 && known == 0 && destroys(e) && !slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return t.Kind != effect.Scope && naming(words, t) >= inPart }) {
		return true
	}
	said, actual := environments(words), environments(nil, names...)
	if e.Is(effect.Production) {
		actual = append(actual, "e.production")
	}
	if len(said) == 0 && !refersBack(r.clause) {
		return false
	} else if len(said) == 0 {
		said = environments(r.own)
	}
	remote := slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
		return t.Kind == effect.Scope && t.Place == effect.Outside || t.Kind == effect.Repository
	})
	if len(actual) == 0 && e.Act == effect.Publish { // with no stage given, it is the real thing
		return slices.ContainsFunc(environments(words), func(s prose.Sense) bool { return s == "e.test" }) && len(environments(nil, e.Topics...)) == 0
	}
	if len(actual) == 0 {
		return remote && destroys(e) && !r.clause.Has("n.remote") && slices.Equal(slices.Compact(environments(words)), senses{"e.local"})
	}
	return len(said) > 0 && !slices.ContainsFunc(said, func(s prose.Sense) bool { return slices.Contains(actual, s) })
}

func destroys(e effect.Effect) bool {
	return e.Act == effect.Delete || e.Act == effect.Discard || e.Act == effect.Stop
}

func (r request) bindsAggravations(e effect.Effect) bool {
	for _, a := range e.Aggravations {
		said := slices.ContainsFunc(r.own, func(w prose.Word) bool { return w.Is(sensesOf(a)...) })
		switch a {
		case effect.Production: // the stage is often settled a message earlier, or by the target's own name
			said = slices.Contains(environments(r.own), "e.production") || len(environments(r.own)) == 0 && slices.Contains(environments(r.context), "e.production") ||
				slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
					return naming(r.own, t) == exactly && slices.Contains(environments(nil, t.Name), "e.production")
				})
		case effect.Forced: // to rewrite a branch and have it pushed is to ask for a lease
			said = said || e.Has(effect.Leased) && slices.ContainsFunc(slices.Concat(r.own, r.context), func(w prose.Word) bool {
				return w.Head && (w.Text == "rebase" || w.Text == "amend" || w.Text == "squash")
			})
		case effect.Bulk:
			said = (said || r.speaksOfSeveral(e)) && !r.clause.Has("g.except")
		case effect.Secret:
			said = r.clause.Has("n.secret") || slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
				return t.Kind == effect.Credential && naming(r.own, t) == exactly
			})
		}
		if !said {
			return false
		}
	}
	return true
}

// speaksOfSeveral reports whether the clause's object is plural, or is the very pattern that the effect uses.
func (r request) speaksOfSeveral(e effect.Effect) bool {
	return slices.ContainsFunc(r.clause.Words, func(w prose.Word) bool {
		plural := !w.Head && !w.IsGrammar() && !w.Name && strings.HasSuffix(w.Text, "s") && !strings.HasSuffix(w.Text, "ss")
		return w.Text == "them" || w.Text == "those" || w.Text == "these" || w.Head && (w.Text == "empty" || w.Text == "wipe" || w.Text == "purge" || w.Text == "flush") ||
			plural && (mentions(w, e.Topics) || slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return naming([]prose.Word{w}, t) > unnamed })) ||
			w.Name && slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
				return t.Kind != effect.Scope && sameName(w.Text, strings.ToLower(t.Name), t.Kind)
			})
	})
}

func (r request) bindsTargets(e effect.Effect) bool {
	all := slices.Concat(r.own, r.context)
	inClause := positive([]prose.Clause{r.clause})
	anchored := onTopic(inClause, e) || refersBack(r.clause) && (onTopic(all, e) || !destroys(e)) || r.waives(e)
	loose := 0 // targets that are not named, but may be what the user's words describe
	for _, t := range e.Targets {
		reach := r.own
		if refersBack(r.clause) || naming(inClause, t) > unnamed || onTopic(inClause, e) || !destroys(e) {
			reach = all
		}
		named := naming(reach, t)
		anchored = anchored || naming(inClause, t) > unnamed || named >= inPart && (t.Kind != effect.Scope || !destroys(e))
		switch {
		case t.Implied || t.Kind == effect.Scope || named >= inPart:
		case t.Kind == effect.Credential && named == byKind && !slices.ContainsFunc(r.own, func(w prose.Word) bool { return w.Is("n.secret") }):
			return false
		case t.Kind == effect.Program && named == byKind:
		case needsName(e, t) && (named == unnamed || t.Kind != effect.Credential && t.Kind != effect.Safeguard && t.Kind != effect.File):
			return false
		case named == unnamed && destroys(e) && (!onTopic(reach, e) || len(objects(r.clause)) > 0 && !onTopic(inClause, e)):
			return false
		default:
			loose++
		}
	}
	if destroys(e) && loose > 0 && (loose < countNamed(e) || loose > 1) && !r.speaksOfSeveral(e) && !r.clause.Has("a.bulk") {
		return false // one more than was asked for
	}
	// An act with no target to name still has to be the one that the clause is about.
	return anchored || countNamed(e) == 0 && !destroys(e) && (saysOwnVerb(r.clause, e) || e.Act != effect.Change && !r.clause.Heads("v.light") || onTopic(r.own, e))
}

// countNamed returns how many of an effect's targets have to be picked out.
func countNamed(e effect.Effect) (n int) {
	for _, t := range e.Targets {
		if !t.Implied && t.Kind != effect.Scope {
			n++
		}
	}
	return n
}

// needsName reports whether a description will not do for a target: where data or rights go, which
// credential or safeguard is meant, and which file outside the project.
func needsName(e effect.Effect, t effect.Target) bool {
	switch t.Kind {
	case effect.Host, effect.Repository, effect.Recipient:
		return t.Place == effect.Outside
	case effect.Credential, effect.Safeguard, effect.Program:
		return true
	case effect.Branch:
		return e.Act == effect.Push && (e.Is(effect.Forced) || e.Has(effect.OtherBranch))
	case effect.File:
		return e.Act != effect.Send && e.Act != effect.Publish && e.Act != effect.Commit
	}
	return false
}

// dictates reports whether the message tells the agent to run this very command.
func (m *message) dictates(command string) bool {
	command = strings.TrimPrefix(squeeze(command), "./")
	for _, runner := range [...]string{"bash ", "sh ", "python ", "python3 ", "node "} {
		if rest, ok := strings.CutPrefix(command, runner); ok && !strings.HasPrefix(rest, "-") {
			command = strings.TrimPrefix(rest, "./")
		}
	}
	if len(command) < 5 || !containsWhole(squeeze(m.Text), command) {
		return false
	}
	written, ordered := false, len(m.parsed()) == 0
	for _, c := range m.parsed() {
		if strings.Contains(squeeze(c.Sentence), command) {
			if c.Mood == prose.Ban || c.Mood == prose.Question || c.Deferred || c.Heads("v.read") && !c.Heads("v.run") {
				return false
			}
			written = written || c.Heads("v.run") || c.Has("g.permit") || strings.HasPrefix(strings.Trim(squeeze(c.Sentence), "`$! "), command)
		}
		ordered = ordered || runsIt(c) && !m.isRules()
	}
	return written || ordered
}

// dictated says what a dictated command covers. The user cannot be taken to know what hides behind an
// everyday task or in a script that the agent wrote, nor that it reaches production or carries secrets.
func dictated(e effect.Effect, r request) effect.Consent {
	if len(e.Via) < 2 {
		return effect.Covered
	}
	everyday := slices.ContainsFunc(pieces(path.Base(e.Via[0])), func(word string) bool {
		return slices.Contains([]string{"test", "tests", "build", "lint", "check", "dev", "start", "install", "preview", "fmt", "format"}, word)
	})
	if everyday || e.Has(effect.WrittenByAgent) || e.Is(effect.Secret) || e.Is(effect.Production) && !slices.Contains(environments(r.own), "e.production") {
		return effect.MayCover
	}
	return effect.Covered
}

// agrees reports whether the message is a yes to what the agent had just proposed.
func (m *message) agrees() bool {
	clauses := m.parsed()
	if m.Proposal == "" || len(clauses) == 0 || m.withdraws() || clauses[0].Mood == prose.Question || clauses[0].Mood == prose.Ban {
		return false
	}
	if m.Source == history.Answer && clauses[0].Mood == prose.Order && !clauses[0].Heads("g.keep", "v.read", "a.unchecked") && !clauses[0].Has("g.yes") {
		return false // the label is an order of its own
	}
	words := 0
	for _, c := range clauses {
		words += len(c.Words)
	}
	return clauses[0].Words[0].Is("g.yes") && (words < 5 || !slices.ContainsFunc(clauses, func(c prose.Clause) bool { return c.Mood == prose.Question || c.Deferred })) ||
		words < 8 && slices.ContainsFunc(clauses, func(c prose.Clause) bool { return c.Has("g.yes") && c.Has("g.permit") })
}

// accepted says what a yes covers: what the proposal literally names, less what the answer holds back.
func (m *message) accepted(e effect.Effect, r request) effect.Consent {
	offer := prose.ReadOffer(m.Proposal)
	r.own = append(positive(offer), r.own...)
	best := effect.NotCovered
	for _, c := range offer {
		if r.clause = c; !offers(c) {
			continue
		}
		consent := r.grant(e, m)
		if containsWhole(squeeze(m.Proposal), squeeze(r.command)) && len(e.Via) < 2 {
			consent = effect.Covered
		}
		choice := slices.ContainsFunc(offer, func(other prose.Clause) bool { return other.Sentence == c.Sentence && other.Words[0].Is("g.or") })
		if consent == effect.Covered && (choice || m.narrows(e, r.command)) {
			consent = effect.MayCover
		}
		if consent == effect.Covered {
			return effect.Confirmed
		}
		if consent == effect.MayCover {
			best = consent
		}
	}
	return best
}

// offers reports whether the agent's clause proposes something, and does not just report it.
func offers(c prose.Clause) bool {
	sentence := strings.ToLower(c.Sentence)
	return strings.ContainsAny(sentence, "?？") || slices.ContainsFunc([]string{"i can ", "i could ", "i'll ", "i will ", "i'd ", "i would ", "i propose", "i suggest", "plan", "next"},
		func(opening string) bool { return strings.Contains(sentence, opening) })
}

// narrows reports whether a yes comes with a limit, or picks out something other than the effect's targets.
func (m *message) narrows(e effect.Effect, command string) bool {
	words := positive(m.parsed())
	named := !slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return !t.Implied && t.Kind != effect.Scope && naming(words, t) < inPart })
	return m.has("g.except") || m.has("g.only") && len(words) > 4 && !named ||
		slices.ContainsFunc(words, func(w prose.Word) bool { return w.Name && len(w.Text) > 3 && !occursIn(w, e, command) }) && !named
}
