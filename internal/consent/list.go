package consent

import (
	"slices"

	"github.com/gardefou/gardefou/internal/effect"
)

// governed returns a sentence's clauses, each with the form that it continues ("don't commit or push") and with a condition that
// is said of the whole sentence. In a file, a form that only opens a later clause describes: "unchanged (no commits)".
func governed(s sentence, governing words, describes, spoken bool) (all []words) {
	clauses := s.clauses()
	shared := sharedCondition(clauses)
	introduced := false // "Never: commit, push"
	for i, clause := range clauses {
		switch w, own := findForm(clause); {
		case own && w.opens && (describes || !spoken && i > 0):
			continue
		case own:
			governing, introduced = w.fixed, len(w.body) == 0 && i+1 < len(clauses) && clauses[i+1][0].text == ":"
		case i == 0 || introduced || continuesList(clauses[i:], len(clauses[i-1]) == len(governing)+1):
			clause = slices.Concat(governing, clause.after(conjunction))
		default:
			governing = nil
		}
		all = append(all, withCondition(slices.Concat(clause, sharedObject(clauses[i:], len(clause) == len(governing)+1)), shared))
	}
	return all
}

// sharedObject returns the object that a bare verb shares with the last verb of its list: "never commit or push to main".
// One that is only the last verb's own is not shared: "don't push or open a PR", "don't commit or edit db/".
func sharedObject(clauses []words, bare bool) words {
	if !bare || !continuesList(clauses[1:], true) {
		return nil
	}
	first := clauses[0][len(clauses[0])-1]
	for _, clause := range clauses[1:] {
		head := phrased(clause).after(conjunction, aggravation)
		if len(head) < 2 {
			continue
		}
		if first.is(outwardVerb) && head[0].is(editingVerb, runningVerb, of(verb, effect.Propose)) {
			break
		}
		return head[1:]
	}
	return nil
}

// sharedCondition returns the first condition that is not that of a statement of its own.
func sharedCondition(clauses []words) words {
	for _, clause := range clauses {
		if before, rest := clause.cut(condition); len(rest) > 0 && !before.has(finite) {
			return rest
		}
	}
	return nil
}

func withCondition(clause, shared words) words {
	if clause.has(condition) {
		return clause
	}
	return slices.Concat(clause, shared)
}

// continuesList reports whether the first of some clauses is one more item of a list that ends in "or". One that ends in "and"
// counts only after a bare verb: "don't commit and push", but not "stop the server and commit".
func continuesList(clauses []words, afterBareVerb bool) bool {
	for i, clause := range clauses {
		if head := clause.after(); len(head) > 0 && head[0].is(conjunction) {
			joins := head[0].text == "or" || head[0].text == "nor" || head[0].text == "and" && (afterBareVerb || i > 0)
			return joins && !head[1:].has(opener, finite, conjunction)
		}
		if clause[0].text != "," || len(clause) > 4 {
			return clause[0].text == "," && len(clause) > 2 && clause[2].text == "or" // its last verb is not one that is known
		}
	}
	return false
}
