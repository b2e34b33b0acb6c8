package consent

import (
	_ "embed"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"
)

//go:embed words.txt
var wordsFile string

// class is the heading of a section of words.txt.
type class string

const (
	spelling      class = "spelling"
	filler        class = "filler"
	pronoun       class = "pronoun"
	determiner    class = "determiner"
	preposition   class = "preposition"
	conjunction   class = "conjunction"
	opener        class = "opener"
	standing      class = "standing"
	finite        class = "finite"
	remark        class = "remark"
	hedge         class = "hedge"
	acknowledging class = "acknowledging"
	goAhead       class = "go-ahead"
	vagueVerb     class = "vague verb"
	picking       class = "picking"
	choosing      class = "choosing"
	stepsHeading  class = "steps heading"
	waiting       class = "waiting"
	pointing      class = "pointing"
	side          class = "side"
	retraction    class = "retraction"
	agreement     class = "agreement"
	selection     class = "selection"
	ordinal       class = "ordinal"
	offer         class = "offer"
	intention     class = "intention"
	alternative   class = "alternative"

	literalForm     class = "literal form"
	possibleForm    class = "possible form"
	confiningForm   class = "confining form"
	beforeNoun      class = "before noun"
	emphasis        class = "emphasis"
	runOn           class = "run-on"
	condition       class = "condition"
	person          class = "person"
	thirdParty      class = "third party"
	addressee       class = "addressee"
	forbidding      class = "forbidding"
	reserving       class = "reserving"
	permission      class = "permission"
	foreignNegation class = "foreign negation"
	foreignNothing  class = "foreign nothing"
	borrowed        class = "borrowed"
	foreignWord     class = "foreign word"

	completeVerb class = "complete verb"
	editingVerb  class = "editing verb"
	otherVerb    class = "other verb"
	runningVerb  class = "running verb"
	sweepingVerb class = "sweeping verb"
	outwardVerb  class = "outward verb"
	reach        class = "reach"
	deed         class = "deed"
	entails      class = "entails"
	place        class = "place"

	// These head a family of sections, such as "noun file". Each also lists the words of its whole family.
	verb        class = "verb"
	noun        class = "noun"
	aggravation class = "aggravation"
	rival       class = "rival"
	about       class = "about"
	hint        class = "hint"
	foreign     class = "foreign"
)

func of[T ~string](family class, member T) class { return family + " " + class(member) }

// has reports whether any of the classes lists a word.
func has(word string, classes ...class) bool {
	for _, c := range classes {
		if _, found := english().sections[c][word]; found {
			return true
		}
	}
	return false
}

// hasForm is has for a word in any of its forms.
func hasForm(word string, classes ...class) bool { return lemma(word, classes...) != "" }

// meaning returns what follows the equals sign in a word's entry.
func meaning(word string, c class) string { return english().sections[c][word] }

// lemma returns the form of a word that one of the classes lists, or nothing.
func lemma(word string, classes ...class) string {
	if has(word, classes...) {
		return word
	}
	for _, ending := range [...]string{"s", "es", "ies", "ing", "ed"} {
		root, found := strings.CutSuffix(word, ending)
		if !found || len(root) < 2 {
			continue
		}
		for _, form := range [...]string{root, root + "e", root + "y", root[:len(root)-1]} {
			if has(form, classes...) && (len(form) >= len(root) || root[len(root)-1] == root[len(root)-2]) {
				return form
			}
		}
	}
	return ""
}

// lower makes text comparable, however its accents were typed.
func lower(text string) string {
	return strings.ReplaceAll(strings.ToLower(norm.NFC.String(text)), `\`, "/") // as targets spell a path of Windows
}

// singular makes a name comparable with its plural.
func singular(word string) string {
	if len(word) > 3 {
		return strings.TrimSuffix(word, "s")
	}
	return word
}

type lexicon struct {
	sections map[class]map[string]string
	phrases  map[string]int    // the most words in an entry that starts with a word
	known    map[string]bool   // every entry
	forms    map[string][]form // by the first word of their fixed part
}

var (
	loaded  lexicon
	loading sync.Once
)

func english() *lexicon {
	loading.Do(loaded.load)
	return &loaded
}

func (l *lexicon) load() {
	*l = lexicon{map[class]map[string]string{}, map[string]int{}, make(map[string]bool, 1500), map[string][]form{}}
	var section class
	for line := range strings.Lines(wordsFile) {
		if heading, found := strings.CutPrefix(line, "[ "); found {
			section = class(strings.TrimRight(heading, " ]\r\n"))
			continue
		}
		for entry := range strings.SplitSeq(line, ",") {
			if entry = strings.TrimSpace(entry); entry != "" && line[0] != '#' {
				l.add(section, entry)
			}
		}
	}
}

func (l *lexicon) add(section class, entry string) {
	word, means, _ := strings.Cut(entry, " = ")
	if strings.HasSuffix(string(section), " form") {
		f := newForm(section, word, means)
		l.forms[f.anchor()] = append(l.forms[f.anchor()], f)
		return
	}
	family, _, _ := strings.Cut(string(section), " ")
	for _, c := range [...]class{section, class(family)} {
		if l.sections[c] == nil {
			l.sections[c] = map[string]string{}
		}
		l.sections[c][word] = means
	}
	l.known[word] = true
	if first, _, several := strings.Cut(word, " "); several {
		l.phrases[first] = max(l.phrases[first], strings.Count(word, " ")+1)
	}
}
