package prose

import "slices"

// reading is one sentence on its way to clauses.
type reading struct {
	words   []Word
	english bool
	asked   bool // it ends in a question mark
	offer   bool // the agent wrote it, so "I" will act and a question proposes
}

// Words that can stand before the verb of an order.
func isLead(w Word) bool {
	return w.Is("g.lead", "g.polite", "g.want", "g.permit") && !w.Is("v.delete")
}

func (r reading) clauses() (clauses []Clause) {
	start := 0
	for i := 1; i <= len(r.words); i++ {
		if i == len(r.words) || r.breaksAt(start, i) {
			clauses = append(clauses, Clause{Words: r.words[start:i:i]})
			start = i
		}
	}
	questioning, polite := false, false
	for i := range clauses {
		c := &clauses[i]
		if r.english {
			r.parseEnglish(c)
			r.inherit(clauses, i)
		} else {
			r.parseByWords(c)
		}
		polite = polite || c.Has("g.polite")
		questioning = !polite && (questioning || c.Mood == Question)
		if questioning && (r.asked || c.Words[0].Is("g.and")) {
			c.Mood = Question
		}
		excepted := false
		for j := range c.Words {
			c.Words[j].Excepted = excepted
			excepted = excepted || c.Words[j].Is("g.except")
		}
	}
	waits := slices.ContainsFunc(clauses, func(c Clause) bool { return waitsForOthers(c, "g.if") || waitsForEvent(c) })
	for i := range clauses {
		c := &clauses[i]
		switch {
		case r.asked && !polite && !questioning && c.Mood == Order && r.english:
			c.Deferred = true // "open it?"
		case r.asked && !polite && (!questioning || c.Mood == Statement || offersChoice(clauses[i+1:])):
			c.Mood = Question
		case c.Mood == Order:
			c.Deferred = !r.offer && (waits || putsOff(*c))
		case c.Mood == Ban:
			c.Deferred = narrows(*c) || slices.ContainsFunc(clauses, func(other Clause) bool { return other.Words[0].Is("g.if") && narrows(other) })
		}
	}
	shareObjects(clauses)
	return clauses
}

// putsOff reports whether an order is for another time. In "tell them that it ships tomorrow", only the news is.
func putsOff(c Clause) bool {
	if news := slices.IndexFunc(c.Words, func(w Word) bool { return w.Text == "that" || w.Text == "saying" || w.Is("g.subject") && !w.Is("g.it") }); news >= 0 &&
		c.Heads("v.message") && len(c.Words) > news+3 {
		c.Words = c.Words[:news]
	}
	return c.Has("g.later")
}

// offersChoice reports whether a question makes an option of what came before it: "…, or should we wait?"
func offersChoice(rest []Clause) bool {
	return len(rest) > 0 && rest[0].Mood == Question && rest[0].Words[0].Is("g.or")
}

// shareObjects gives the first verb of "stop and remove the container" its object.
func shareObjects(clauses []Clause) {
	for i := len(clauses) - 2; i >= 0; i-- {
		c, next := &clauses[i], clauses[i+1]
		if c.Mood == Order && next.Mood == Order && c.Words[len(c.Words)-1].Head && next.Words[0].Text == "and" && !next.Words[0].Pause && !c.Heads("v.light", "v.commit") ||
			c.Mood == Order && next.Mood == Order && len(c.Words) > 2 && c.Words[len(c.Words)-1].Head && c.Words[len(c.Words)-2].Is("n.agent") {
			c.Words = slices.Concat(c.Words, slices.DeleteFunc(slices.Clone(next.Words[1:]), func(w Word) bool { return w.Head }))
		}
	}
}

// waitsForOthers reports whether a clause holds a condition that only somebody's word can meet.
func waitsForOthers(c Clause, opener Sense) bool {
	at := slices.IndexFunc(c.Words, func(w Word) bool { return w.Is(opener) })
	return at >= 0 && Clause{Words: c.Words[at+1:]}.Has("g.others")
}

// waitsForEvent reports whether a clause holds a firm condition on something other than the agent's own work.
func waitsForEvent(c Clause) bool {
	at := slices.IndexFunc(c.Words, func(w Word) bool { return w.Is("g.gate") })
	return at >= 0 && at+2 < len(c.Words) && !Clause{Words: c.Words[at+1:]}.Has("g.outcome")
}

// narrows reports whether a clause makes a ban depend on something that the agent can see to by itself.
func narrows(c Clause) bool {
	conditional := c.Has("g.if") || Clause{Words: c.Words[1:]}.Has("g.unless")
	return conditional && !waitsForOthers(c, "g.unless")
}

func (r reading) breaksAt(start, i int) bool {
	w, previous := r.words[i], r.words[i-1]
	if !r.english {
		return w.Pause || w.Is("g.and")
	}
	onlyLeads := !slices.ContainsFunc(r.words[start:i], func(w Word) bool { return !isLead(w) && !w.Is("g.not", "g.or") })
	if onlyLeads {
		return w.Pause && previous.Is("g.not") // "no, push it"
	}
	if w.Pause || w.Is("g.and") {
		next := slices.IndexFunc(r.words[i:], func(w Word) bool { return !w.Is("g.lead", "g.or") })
		if next < 0 {
			return true
		}
		first := r.words[i+next]
		return first.IsVerb() && !first.Bent || first.Is("g.subject", "g.not", "g.denial", "g.if", "g.ask", "g.keep", "g.polite", "g.want", "g.permit", "g.readonly", "g.confine", "g.nothing", "g.same") ||
			w.Pause && (!first.Name || !previous.Name) && (Clause{Words: r.words[i:min(i+6, len(r.words))]}).Has("g.aux", "g.want", "g.permit") ||
			w.Pause && !first.IsGrammar() && !first.Name && i+next+1 < len(r.words) && r.words[i+next+1].Is("g.the") && !r.words[i+next+1].Pause
	}
	if w.Text == "just" && i+1 < len(r.words) && r.words[i+1].IsVerb() && !r.words[i+1].Bent && r.words[start].Text == "if" && !previous.Is("g.subject", "g.aux", "g.lead") {
		return true
	}
	// People leave out punctuation: "its old data drop the db".
	if w.Is("g.not") && w.Text != "no" && w.Text != "not" && !previous.Is("g.subject") && i+1 < len(r.words) && r.words[i+1].IsVerb() {
		return w.Text == "without" || !previous.Name
	}
	if w.IsVerb() && !w.Bent && previous.Is("g.outcome") && !previous.Is("g.lead") && (Clause{Words: r.words[start:i]}).Has("g.if") {
		return true
	}
	if before := (Clause{Words: r.words[start:i]}); w.IsVerb() && !w.Bent && i+1 < len(r.words) && (r.words[i+1].Text == "it" || r.words[i+1].Is("a.bulk")) && (!previous.IsGrammar() || previous.Text == "again") &&
		i-start > 3 && r.words[slices.IndexFunc(r.words[start:], func(w Word) bool { return !isLead(w) })+start].Text == "if" && !before.Has("g.not", "g.denial") {
		return true // "if it's only the bump approve it"
	}
	return w.IsVerb() && !w.Bent && !w.Is("v.light") && i+1 < len(r.words) && r.words[i+1].Is("g.the", "g.it") && !previous.IsGrammar() && !previous.Pause &&
		!previous.IsVerb() && !(Clause{Words: r.words[start:i]}).Has("g.ask", "g.not", "g.if", "g.denial") && !r.words[start].IsVerb()
}

func (r reading) parseEnglish(c *Clause) {
	banned, wanted, at := false, false, 0
	for ; at < len(c.Words); at++ {
		w := c.Words[at]
		wanting := at+2 < len(c.Words) && c.Words[at+1].Is("g.not") && c.Words[at+2].Is("g.want") // "I don't want you to"
		if w.Is("g.not") {
			banned = true
		} else if !isLead(w) && !w.Is("g.or") && !wanting && (!r.offer || !w.Is("g.subject", "g.ask", "g.aux") && w.Text != "me" && w.Text != "like") {
			break
		}
		wanted = wanted || w.Is("g.want", "g.permit", "g.polite")
	}
	if at == len(c.Words) {
		return
	}
	at += placeBeforeVerb(c.Words[at:])
	head, rest := &c.Words[at], c.Words[at+1:]
	object := len(rest) > 0 && (rest[0].Is("g.the", "g.it") || rest[0].Name || head.IsVerb() && rest[0].Is("a.bulk"))
	subject := slices.ContainsFunc(rest[:min(len(rest), 2)], func(w Word) bool { return w.Is("g.aux") && !w.Pause }) && !object
	switch {
	case head.Is("g.ask") && (!head.Is("g.if") || r.asked):
		c.Mood = Question
	case !banned && !head.Is("g.if") && c.Has("g.barred"): // "force-pushes are banned"
		c.Mood = Ban
		markActs(c.Words[:slices.IndexFunc(c.Words, func(w Word) bool { return w.Is("g.barred") })])
	case banned:
		c.Mood, head.Head = Ban, !head.Is("g.the")
		if head.Is("v.light") || !head.IsVerb() && len(rest) < 3 {
			markActs(rest)
			head.Head = head.IsVerb() || head.Head && !slices.ContainsFunc(rest, func(w Word) bool { return w.Head }) // "no schema changes"
		}
	case head.Is("g.nothing") && rulesOut(rest):
		c.Mood = Ban
		markActs(rest[1:])
		if !slices.ContainsFunc(rest, func(w Word) bool { return w.Head }) {
			head.Head, head.Senses = true, []Sense{"v.touch", "v.fetch", "v.send"}
		}
	case head.Is("g.keep", "g.confine"):
		c.Mood, head.Head = Order, true
	case head.IsVerb() && (!head.Bent || wanted || r.offer) && !subject, !head.IsGrammar() && !head.Bent && object && len(bases(head.Text)) == 0 && !hasMainVerb(rest):
		c.Mood, head.Head = Order, true
		if head.Is("v.light") || head.Is("a.forced") || r.offer {
			markActsOf(rest, head.Text == "use" || head.Text == "have")
		}
	default:
		r.parseStatement(c, at, wanted)
	}
}

// placeBeforeVerb returns the length of an opening such as that of "on db-1 drop the index", or zero.
func placeBeforeVerb(words []Word) int {
	for n := 2; n <= 3 && n+1 < len(words); n++ {
		if words[0].Is("g.toward", "g.within") && words[n-1].Name && words[n].IsVerb() && !words[n].Bent {
			return n
		}
	}
	return 0
}

// hasMainVerb reports whether an auxiliary stands among the words, other than in a relative clause.
func hasMainVerb(words []Word) bool {
	at := slices.IndexFunc(words, func(w Word) bool { return w.Is("g.aux") })
	return at >= 0 && (at < 2 || words[at-1].Text != "that" && words[at-1].Text != "which")
}

// rulesOut tells "nothing gets pushed" and "nothing against production" from "nothing works".
func rulesOut(rest []Word) bool {
	if len(rest) < 2 {
		return false
	}
	return slices.Contains([]string{"gets", "goes", "leaves", "should", "should be", "may", "may be", "must"}, rest[0].Text) ||
		rest[0].Is("g.prep", "g.outside") && !(Clause{Words: rest}).Has("g.aux", "g.it", "g.subject") && (len(rest) < 4 || (Clause{Words: rest}).Has("v.touch", "g.want"))
}

// parseStatement finds a wish or a ban that is put as a statement: "the old ones can go", "it must not go live".
func (r reading) parseStatement(c *Clause, at int, wanted bool) {
	words := c.Words[at:]
	if words[0].Is("g.if") || c.Has("g.denial") {
		return
	}
	if ban := slices.IndexFunc(words, func(w Word) bool { return w.Is("g.not") }); ban >= 0 {
		if text := words[ban].Text; text[0] == 'm' || text[0] == 's' || text == "not allowed to" {
			c.Mood = Ban
			markActs(words[ban+1:])
		}
		return
	}
	wish := slices.IndexFunc(words, func(w Word) bool { return w.Is("g.want", "g.permit") })
	switch {
	case wanted || r.offer, wish >= 0 && words[wish].Is("g.permit"):
		wish = 0
	case wish < 0, words[0].Is("g.subject") && words[0].Text[0] != 'i' && words[0].Text[0] != 't':
		return
	}
	c.Mood = Order
	markActs(words[wish:])
}

// markActs makes heads of the verbs that follow a light verb or a wish: "run the migration", "get it merged".
// A verb that qualifies a noun ("the release notes") or states a purpose ("a list to delete") is left out.
func markActs(words []Word) { markActsOf(words, false) }

// markActsOf is markActs. With means, what comes first is only the means, and the purpose is what is asked for.
func markActsOf(words []Word, means bool) {
	for i := range words {
		qualifies := i > 0 && i+1 < len(words) && words[i-1].Is("g.the") && !words[i+1].IsGrammar() && !words[i+1].Name && (!words[i+1].IsVerb() || words[i+1].Text == "notes") && !words[i+1].Pause
		qualifies = qualifies || i > 2 && !words[i].Bent && !words[i].Pause && !words[i-1].IsGrammar() && words[i-2].Is("g.the") && words[i-3].Text == "for" // "for the orders drop"
		purpose := i > 1 && !means && words[i-1].Text == "to" && !words[i-2].Is("g.it", "g.lead", "n.agent")
		if words[i].Is("g.if", "g.unless", "g.ask") && !words[i].Is("g.aux") {
			return
		}
		words[i].Head = words[i].IsVerb() && !qualifies && !purpose
	}
}

// inherit carries a ban or a subject over a conjunction: "don't push or merge", "I'll review and merge it".
func (r reading) inherit(clauses []Clause, i int) {
	if i == 0 || clauses[i].Mood != Order {
		return
	}
	c, previous := &clauses[i], clauses[i-1]
	first := c.Words[0]
	bare := first.Head || first.Is("g.and") && first.Text != "but" && first.Text != "so" && len(c.Words) > 1 && c.Words[1].Head
	listed := slices.ContainsFunc(clauses[i:], func(later Clause) bool { return later.Words[0].Is("g.or") })
	switch {
	case !bare:
	case previous.Mood == Ban && (listed || first.Text == "and" && previous.Words[len(previous.Words)-1].Head):
		c.Mood = Ban
	case previous.Mood == Statement && first.Is("g.and") && !first.Pause && !r.offer && previous.Has("g.subject") && slices.ContainsFunc(previous.Words, Word.IsVerb):
		c.Mood = Statement
	case previous.Mood == Order && previous.Heads("v.read") && first.Is("g.and") && previous.Has("g.ask"):
		c.Mood = Statement // "explain how to build and deploy it"
	}
}

// foreignNegations are those of languages that have no list, and may be mistaken for one that has.
var foreignNegations = []string{"niet", "geen", "nooit", "non", "ikke", "inte", "nie", "nu"}

// parseByWords reads a language whose grammar is not known: any listed verb orders, unless other words say not.
func (r reading) parseByWords(c *Clause) {
	const reach = 4 // words between a negation and its verb
	negation := slices.IndexFunc(c.Words, func(w Word) bool { return w.Is("g.not") || slices.Contains(foreignNegations, w.Text) })
	verbs := false
	for i := range c.Words {
		w := &c.Words[i]
		noun := i > 0 && c.Words[i-1].Is("g.marker") && slices.ContainsFunc(w.Senses, Sense.IsNoun) && !c.Words[max(i-2, 0)].Is("g.do") || verbs && c.Words[i-1].Is("n.file") && i+1 < len(c.Words)
		w.Head = w.Is("g.keep") || w.IsVerb() && !noun && !w.Name
		if w.Head && negation >= 0 && max(i-negation, negation-i) <= reach && (!c.Words[negation].Is("a.unchecked") || i > negation) {
			c.Mood = Ban
		}
		verbs = verbs || w.Head
	}
	switch {
	case c.Has("g.ask") && !c.Has("g.polite") && !r.offer && c.Mood != Ban:
		c.Mood = Question
	case c.Has("g.subject") && !c.Has("g.want") && !r.offer:
		c.Mood = Statement
	case c.Mood != Ban && verbs:
		c.Mood = Order
	}
}
