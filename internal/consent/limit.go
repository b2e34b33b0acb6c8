package consent

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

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
	// Stated says that a ban or an "ask me before" was written out, whatever its condition. A model that overlooks it cannot erase it.
	Stated bool `json:"stated,omitempty"`
	// Lasting says that an order sets it aside only for the work at hand.
	Lasting bool `json:"lasting,omitempty"`
	// Pause is the reader's word that it holds only until the person orders the work.
	Pause bool `json:"pause,omitempty"`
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
				l.Lasting = l.Lasting && !l.pausesWork() || !spoken || slices.Contains(s.words.texts(), never) || s.words.has(standing)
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

func limitsInClause(clause words, topic string, spoken bool) (limits []Limit) {
	w, found := findForm(clause)
	if !found || w.describes() {
		return nil
	}
	body, qualifier := w.limited().cut(condition)
	body, qualifier = w.trimmed(body), slices.Concat(qualifier, w.tail.without(filler, emphasis))
	if w.kind == confiningForm {
		return confinement(slices.Concat(body, qualifier), spoken)
	}
	if !spoken && isProcedure(clause, body) {
		return nil
	}
	reserves := w.kind == possibleForm && clause.has(condition)
	base := Limit{Lasting: reserves, Stated: reserves || w.kind == literalForm,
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

// trimmed drops the reason or the next thought that follows what is limited, whose words would narrow the limit to nothing.
// Of a long subject, as in "the files in db/ have shipped and must stay as they are", it keeps the paths.
func (w worded) trimmed(body words) words {
	const longestItem = 4 // words
	if paths := slices.DeleteFunc(slices.Clone(body), func(w word) bool { return !isPath(w.text) }); len(w.before) == 0 && len(paths) > 0 {
		return slices.Concat(body[:len(w.means)-1], paths)
	}
	for i := 1 + slices.IndexFunc(body, func(w word) bool { return w.isVerb() || !w.is(emphasis) }); i < len(body); i++ {
		runsOn := body[i].is(runOn) && !body[i+1:min(i+2, len(body))].has(determiner, preposition)
		if runsOn || body[i].text == ";" || body[i].text == "," && len(body[i:].firstPart()) > longestItem {
			return body[:i]
		}
	}
	return body
}

// isProcedure reports whether a rule says how to do something, and not whether: "never commit without running the tests".
// One that guards a path is a limit whatever its condition.
func isProcedure(clause, body words) bool {
	guardsPath := slices.ContainsFunc(body.texts(), isPath) && body[0].is(editingVerb, sweepingVerb) && !body[0].is(outwardVerb)
	return clause.has(condition) && !clause.has(person) && !guardsPath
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

// confinement reads "only edit web/". In a file, "only edit the changelog during a release" says when, and confines nothing.
func confinement(body words, spoken bool) []Limit {
	paths := slices.DeleteFunc(body.texts(), func(name string) bool { return !isPath(name) })
	if len(paths) == 0 {
		return nil
	}
	if rest := body[slices.Index(body.texts(), paths[len(paths)-1])+1:]; !spoken && !rest.only(filler, emphasis, noun) {
		return nil
	}
	return []Limit{{Acts: strings.Fields(meaning("edit", reach)), Names: paths, Confines: true}}
}
