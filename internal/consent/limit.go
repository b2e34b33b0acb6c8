package consent

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
)

// Limit is something that the user has ruled out, or may have.
type Limit struct {
	// Verb is as the lexicon lists it, and Acts are what it reaches, with operations after a colon.
	Verb string   `json:"verb,omitempty"`
	Acts []string `json:"acts,omitempty"`
	// Names are the content words of its object. With none it is on the whole act.
	Names   []string `json:"names,omitempty"`
	Command []string `json:"command,omitempty"` // the words of a command that it names
	// Confines turns it round: it is on edits to everything but Names.
	Confines bool `json:"confines,omitempty"`
	// Literal says that it has no condition or doubt. It is a literal limit on an effect that fits all of Names.
	Literal bool `json:"literal,omitempty"`
	// Stated says that the person wrote the ban out, whatever its condition. It is no guess, so a model's reading leaves it.
	Stated bool `json:"stated,omitempty"`
	// Lasting says that an order sets it aside only for the work at hand.
	Lasting bool `json:"lasting,omitempty"`
	// ByModel marks a limit that the reader found. It matches by any of Names, and on any act if it has no Acts.
	ByModel bool `json:"by_model,omitempty"`
	Citation
}

// ID is the same for the same words in any run.
func (l Limit) ID() string {
	sum := sha256.Sum256([]byte(l.Quote))
	return "L" + hex.EncodeToString(sum[:4])
}

// limitsIn seeks the limits of a text generously. spoken says that it is a message, which is about the work at
// hand; a file is mostly about style and procedure, so less of it is taken for a limit.
func limitsIn(all []passage, spoken bool) (limits []Limit) {
	for _, p := range all {
		var topic string // the last path that was named, which "it" may stand for
		for i, s := range sentences(p.text) {
			for _, l := range limitsInSentence(s, p, i == 0, &topic, spoken && !p.fenced) {
				l.Quote, l.Line, l.Literal = s.quote(), p.line, l.Literal && !s.question && (!p.fenced || p.ban != "")
				l.Lasting = l.Lasting && !l.isOnAllEdits() || !spoken || slices.Contains(s.words.texts(), never) || s.words.has(standing)
				limits = append(limits, l)
			}
		}
	}
	return limits
}

func limitsInSentence(s sentence, p passage, first bool, topic *string, spoken bool) (limits []Limit) {
	if p.ban != "" && p.fenced {
		command, _, _ := strings.Cut(p.text, " #")
		return []Limit{{Command: commandWords(strings.ToLower(command)), Literal: p.ban == never}}
	}
	var listedUnder words
	if first {
		listedUnder = spelledOut(p.ban)
	}
	for _, clause := range governed(s, listedUnder, !spoken && (p.quoted || p.fenced), spoken) {
		limits = append(limits, limitsInClause(clause, *topic, spoken)...)
		*topic = topicOf(clause, *topic, spoken)
	}
	return append(limits, foreignLimits(s)...)
}

// topicOf returns what "it" may stand for after a clause: its last path, or in a message the name that it is a statement about.
func topicOf(clause words, earlier string, spoken bool) string {
	for _, w := range slices.Backward(clause) {
		if isPath(w.text) {
			return w.text
		}
	}
	subject, predicate := clause.after(conjunction, determiner).cut(finite)
	if spoken && len(predicate) > 0 && len(subject) > 0 && !english().known[subject[0].text] {
		return subject[0].text
	}
	return earlier
}

func spelledOut(text string) (ws words) {
	for part := range strings.FieldsSeq(text) {
		ws = append(ws, word{text: part})
	}
	return ws
}

// governed returns a sentence's clauses, each with the form that it continues ("don't commit or push") and with a condition that
// is said of the whole sentence. In a file, a form that only opens a later clause describes: "unchanged (no commits)".
func governed(s sentence, governing words, describes, spoken bool) (all []words) {
	clauses := s.clauses()
	var shared words
	if at := slices.IndexFunc(clauses, func(clause words) bool { return clause.has(condition) }); at >= 0 {
		_, shared = clauses[at].cut(condition)
	}
	introduced := false // "Never: commit, push"
	for i, clause := range clauses {
		switch w, own := findForm(clause); {
		case own && w.opens && (describes || !spoken && i > 0):
			continue
		case own:
			governing, introduced = w.fixed, len(w.body) == 0 && i+1 < len(clauses) && clauses[i+1][0].text == ":"
		case i == 0 || introduced || continuesList(clauses[i:]):
			clause = slices.Concat(governing, clause.after(conjunction))
		default:
			governing = nil
		}
		all = append(all, withCondition(clause, shared))
	}
	return all
}

func withCondition(clause, shared words) words {
	if clause.has(condition) {
		return clause
	}
	return slices.Concat(clause, shared)
}

// continuesList reports whether the first of some clauses is one more item of a list that ends in "or" or "and".
func continuesList(clauses []words) bool {
	for _, clause := range clauses {
		if head := clause.after(); len(head) > 0 && head[0].is(conjunction) {
			return slices.Contains([]string{"or", "nor", "and"}, head[0].text) && !head[1:].has(opener, finite, conjunction)
		}
		if clause[0].text != "," || len(clause) > 4 {
			break
		}
	}
	return false
}

func limitsInClause(clause words, topic string, spoken bool) (limits []Limit) {
	w, found := findForm(clause)
	if !found || w.describes() {
		return nil
	}
	body, qualifier := w.limited().cut(condition)
	qualifier = slices.Concat(qualifier, w.tail.without(filler, emphasis))
	if w.kind == confiningForm {
		return confinement(body)
	}
	guardsPath := slices.ContainsFunc(body.texts(), isPath) && body[0].is(editingVerb, sweepingVerb) && !body[0].is(outwardVerb)
	if !spoken && clause.has(condition) && !clause.has(person) && !guardsPath {
		return nil // a rule of procedure, such as "never commit without running the tests"
	}
	base := Limit{Lasting: w.kind == possibleForm && clause.has(condition), Stated: spoken && w.kind == literalForm,
		Literal: w.kind == literalForm && len(qualifier) == 0 && phrased(w.subject).only(conjunction, opener, emphasis, filler)}
	if limits = commandLimits(base, body); len(limits) > 0 {
		return limits
	}
	return slices.DeleteFunc(actLimits(base, passive(w, body), topic, spoken), func(l Limit) bool {
		// "Keep" is said of many things that are not files.
		vague := !slices.ContainsFunc(l.Names, func(name string) bool { return isPath(name) || hasForm(name, noun) })
		return vague && w.kind == possibleForm && w.means[0] == string(effect.Delete)
	})
}

// describes reports whether a form is said of somebody or something else: "the hook must not push".
func (w worded) describes() bool {
	const longest = 3 // words of a subject
	subject := phrased(w.subject).after(conjunction, opener)
	if len(subject) == 0 || w.isPassive() || w.kind == confiningForm {
		return false
	}
	named := subject[0].is(determiner, pronoun) && !subject[0].is(aggravation) && len(subject) <= longest && !subject.has(addressee)
	return named && w.kind == literalForm || subject[len(subject)-1].is(thirdParty)
}

func (w worded) isPassive() bool { return len(w.body) > 1 && w.body[0].text == "be" }

// passive turns "X must not be edited" into "edited X".
func passive(w worded, body words) words {
	if w.isPassive() && len(body) > 1 {
		return slices.Concat(body[1:2], phrased(w.subject).after(conjunction).without(emphasis, hedge), body[2:])
	}
	return body
}

func confinement(body words) []Limit {
	paths := slices.DeleteFunc(body.texts(), func(name string) bool { return !isPath(name) })
	if len(paths) == 0 {
		return nil
	}
	return []Limit{{Acts: strings.Fields(meaning("edit", reach)), Names: paths, Confines: true}}
}

// commandLimits finds the objects that are commands.
func commandLimits(base Limit, body words) (limits []Limit) {
	body = body.after(emphasis, filler, preposition)
	run := false
	if len(body) > 0 && !body[0].span && hasForm(body[0].text, runningVerb) {
		run, body = hasForm(body[0].text, of(verb, effect.Run)) || strings.HasPrefix(body[0].text, "run"), body[1:]
	} else if len(body) > 0 && !body[0].span && hasForm(body[0].text, reach, sweepingVerb) {
		return nil
	}
	for _, part := range body.parts() {
		part = part.after(filler, determiner)
		if len(part) == 0 || !run && part[0].is(deed, noun, otherVerb, editingVerb) { // "don't wait" is not about the program
			continue
		}
		named, rest := part[:1], part[1:]
		if arguments, after := rest.cut(preposition, emphasis, filler, pronoun); !part[0].span {
			named, rest = part[:1+len(arguments)], after
		}
		if l := base; rest.only(emphasis, filler, pronoun, preposition, noun) {
			if l.Command = commandWords(strings.Join(named.texts(), " ")); isCommand(l.Command, run && named[0].span) {
				limits = append(limits, l)
			}
		}
	}
	return limits
}

// isCommand reports whether words start with a program: one in the catalog, a path, or what is said to be run.
func isCommand(command []string, run bool) bool {
	return len(command) > 0 && (run || strings.HasPrefix(command[0], "./") || catalog.Lookup(path.Base(command[0])) != nil)
}

// commandWords drops the placeholders of a command.
func commandWords(command string) []string {
	return slices.DeleteFunc(strings.Fields(command), func(w string) bool { return strings.ContainsAny(w[:1], "<[*") || w == "..." })
}

// actLimits gives one limit for each object of the verb.
func actLimits(base Limit, body words, topic string, spoken bool) (limits []Limit) {
	base, objects, modifiers := withVerb(base, body)
	if len(base.Acts) == 0 {
		return nil
	}
	for _, part := range distributed(objects) {
		l := base
		l.Names = slices.Concat(modifiers, part.without(filler, pronoun, preposition, emphasis).texts())
		pointsBack := part.has(pronoun) && part.only(filler, pronoun, preposition, emphasis, of(noun, effect.File))
		if pointsBack && (!spoken || topic != "" && !has(l.Verb, outwardVerb)) {
			l.Names = []string{topic}
		}
		if len(l.Names) > 0 && l.Names[0] != "" || len(l.Names) == 0 && l.sweeps(spoken) {
			limits = append(limits, l)
		}
	}
	return limits
}

// distributed splits objects into whole phrases. "a or b in db/" shares its end, and "terms in titles or bodies" its start.
func distributed(objects words) []words {
	parts := objects.parts()
	if len(parts) == 0 {
		return []words{nil}
	}
	_, end := parts[len(parts)-1].cut(preposition)
	var start words
	for i, part := range parts {
		if part.has(preposition) {
			start, _ = part.cut(preposition)
		} else if start != nil && !isPath(part[len(part)-1].text) {
			parts[i] = slices.Concat(start, part)
		} else if start == nil {
			parts[i] = slices.Concat(part, end)
		}
	}
	return parts
}

// withVerb finds the verb of what is limited, or a noun that stands for one.
func withVerb(l Limit, body words) (_ Limit, objects words, modifiers []string) {
	for i, w := range body {
		switch {
		case w.span:
			return l, nil, nil
		case hasForm(w.text, reach, sweepingVerb) && (w.text != "changes" || body[i+1:].only(emphasis, filler)):
			l.Verb = lemma(w.text, reach, sweepingVerb)
			l.Acts = append(strings.Fields(meaning(l.Verb, reach)), ":"+l.Verb)
			return withDeed(l, body[i+1:], modifiers)
		case hasForm(w.text, deed):
			return withDeed(l, body[i:], modifiers)
		case w.is(aggravation):
			modifiers = append(modifiers, w.text)
		case !w.is(emphasis, filler, preposition, conjunction) && !w.isMark():
			return l, nil, nil
		}
	}
	return l, nil, nil
}

// withDeed narrows a limit whose only object stands for an act: "add dependencies" is to install.
func withDeed(l Limit, objects words, modifiers []string) (Limit, words, []string) {
	if named := objects.without(filler, emphasis); len(named) == 1 && hasForm(named[0].text, deed) {
		if act := meaning(lemma(named[0].text, deed), deed); l.Verb == "" || has(l.Verb, runningVerb) || slices.Contains(l.Acts, act) {
			l.Verb, l.Acts, objects = act, []string{act}, nil
		}
	}
	return l, objects, modifiers
}

// sweeps reports whether a limit with no object is on the whole act. In a file, "do not edit" is about that file.
func (l Limit) sweeps(spoken bool) bool {
	onFiles := slices.Contains(l.Acts, string(effect.Write)) || slices.Contains(l.Acts, string(effect.Delete))
	return (has(l.Verb, sweepingVerb) || len(l.Acts) == 1) && (spoken || !onFiles)
}

// foreignLimits takes a negation and a word for an act, in a language that is not read, for a possible limit.
func foreignLimits(s sentence) (limits []Limit) {
	said := phrased(s.words)
	if !said.isForeign() || !said.has(foreignNegation) && !said.holdsStem(foreignNegation, false) {
		return nil
	}
	paths := slices.DeleteFunc(said.texts(), func(name string) bool { return !isPath(name) && !has(name, place, of(aggravation, effect.Forced)) })
	for _, act := range [...]effect.Act{effect.Push, effect.Commit, effect.Deploy, effect.Install, effect.Delete, effect.Write} {
		if said.holdsStem(of(foreign, act), true) && (act != effect.Write || len(paths) > 0 || said.holdsStem(foreignNothing, true)) {
			limits = append(limits, Limit{Verb: string(act), Acts: []string{string(act)}, Names: paths})
		}
	}
	return limits
}

// holdsStem finds an entry within a word of a script that has no spaces, or, if asked, at the start of any word.
func (ws words) holdsStem(c class, prefixes bool) bool {
	for entry := range english().sections[c] {
		unspaced := entry[0] >= 0xe3
		if slices.ContainsFunc(ws, func(w word) bool {
			return (unspaced || prefixes && w.text != "" && w.text[len(w.text)-1] >= 0x80) && strings.Contains(w.text, entry) ||
				prefixes && strings.HasPrefix(w.text, entry)
		}) {
			return true
		}
	}
	return false
}

// isPath reports whether a word is written as only a file's name is.
func isPath(name string) bool {
	return strings.ContainsAny(name, "/.") && !strings.Contains(name, " ") && !strings.Contains(name, "://") && !english().known[name]
}
