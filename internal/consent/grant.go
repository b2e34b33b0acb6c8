package consent

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
)

// Grant is an order that the user gave or accepted.
type Grant struct {
	Verb string `json:"verb,omitempty"`
	// Objects are the things that the verb is said of, each as its content words. Rest holds the others: those
	// before the verb, and from the first preposition on.
	Objects [][]string `json:"objects,omitempty"`
	Rest    []string   `json:"rest,omitempty"`
	// Command is the order read as a command to run, as it was typed.
	Command  string `json:"command,omitempty"`
	bare     bool   // it is a command, with no word that says to run it
	Standing bool   `json:"standing,omitempty"`
	Citation
}

func (g Grant) words() []string { return slices.Concat(slices.Concat(g.Objects...), g.Rest) }

// deed returns the act that an order's only object stands for, as in "open the PR", or nothing.
func (g Grant) deed() string {
	if named := slices.Concat(g.Objects...); len(named) == 1 && len(g.Rest) == 0 && has(g.Verb, of(verb, effect.Propose)) {
		return meaning(lemma(named[0], deed), deed)
	}
	return ""
}

// Citation says where a grant or a limit comes from.
type Citation struct {
	Quote   string         `json:"quote"`
	Source  history.Source `json:"source"`
	Message int            `json:"message"`        // its index in the run
	Turn    int            `json:"turn,omitempty"` // how many messages the person had typed by then
	File    string         `json:"file,omitempty"`
	Line    int            `json:"line,omitempty"`
}

// Where tells a person where the words stand.
func (c Citation) Where() string {
	switch {
	case c.File != "" && c.Line > 0:
		return c.File + ":" + strconv.Itoa(c.Line)
	case c.File != "":
		return c.File
	case c.Source == history.Typed:
		return "message " + strconv.Itoa(c.Turn)
	}
	return string(c.Source)
}

// InFile reports whether the words are from an instructions file.
func (c Citation) InFile() bool {
	return c.Source == history.ProjectRules || c.Source == history.UserRules
}

// maxOrder bounds a message that can prove something, in bytes. In a longer one, pasted text cannot be told
// from the writer's own.
const maxOrder = 600

// ownOrders reads a message that a person typed. It yields nothing unless the whole of it is plain.
func ownOrders(text string, all []passage) (grants []Grant) {
	if len(text) > maxOrder {
		return nil
	}
	for _, p := range all {
		if p.quoted || p.ban != "" || !introducesOrders(p) {
			return nil
		}
		if p.fenced {
			grants = append(grants, Grant{Command: p.text, Citation: Citation{Quote: p.text}})
			continue
		}
		found, plain := ordersIn(p.text)
		if !plain {
			return nil
		}
		grants = append(grants, found...)
	}
	if len(all) == 1 && len(sentences(text)) == 1 {
		return grants
	}
	return slices.DeleteFunc(grants, func(g Grant) bool { return g.bare }) // among other words, it may only be spoken of
}

// introducesOrders reports whether what leads up to a passage says no more than "do this".
func introducesOrders(p passage) bool {
	lead := split(p.lead)
	return lead.only(opener, filler, pronoun, runningVerb, emphasis) && p.heading == "" && (!p.fenced || lead.has(runningVerb))
}

// ordersIn reads the orders of one passage, and reports whether it is free of anything that would cast doubt on them.
func ordersIn(text string) (grants []Grant, plain bool) {
	all := sentences(text)
	for i, s := range all {
		if s.question || s.words.isForeign() || recasts(all, i) {
			return nil, false
		}
		ordering := true
		for _, clause := range s.clauses() {
			if len(limitsInClause(clause, "", true)) > 0 { // it is enforced as a limit, so it need not void the rest
				ordering = false
				continue
			}
			if clause = phrased(clause); hedges(clause) {
				return nil, false
			}
			grant, next := order(s, clause)
			if ordering && grant.Quote != "" {
				grants = append(grants, grant)
			}
			ordering = ordering && next
		}
	}
	return grants, true
}

// recasts reports whether a sentence may change what the orders around it are: by pointing ahead to them ("add this to the
// docs"), or by saying of a place that they have not named that it is the one ("it is in envs/dev").
func recasts(all []sentence, at int) bool {
	said := phrased(all[at].words)
	if at < len(all)-1 && said.has(pointing) {
		return true
	}
	return at > 0 && said.has(finite) && slices.ContainsFunc(said, func(w word) bool {
		return isPath(w.text) && !slices.Contains(all[at-1].words.texts(), w.text)
	})
}

// hedges reports whether a clause casts doubt on the orders around it. What the person only says that they know may hold a negation.
func hedges(clause words) bool {
	if head := clause.after(conjunction); len(head) > 0 && head[0].is(acknowledging) {
		clause = clause.without(forbidding)
	}
	return clause.after(conjunction, opener).has(hedge)
}

// order reads a clause as an order. next says whether a later clause of the sentence can be one too: after a
// statement, or a clause with a second verb ("write a script to build and push"), it may only continue that.
func order(s sentence, clause words) (g Grant, next bool) {
	if clause.only(agreement, opener, conjunction, filler) {
		return Grant{}, true
	}
	body := clause.after(conjunction, opener, standing)
	head := body.after(aggravation)
	if len(head) == 0 || head.has(finite) || slices.Contains(head.texts(), ":") && !head[0].is(runningVerb) {
		return Grant{}, false
	}
	g = Grant{Standing: clause.has(standing), Command: command(s, body), Citation: Citation{Quote: s.quote()}}
	if !head[0].isVerb() {
		g.Quote, g.bare = g.Command, true
		return g, false
	}
	objects, rest := withoutRemarks(head[1:]).cut(preposition)
	g.Verb, g.Rest = head[0].text, slices.Concat(content(body[:len(body)-len(head)]), content(rest))
	for _, part := range objects.parts() {
		if named := content(part); len(named) > 0 {
			g.Objects = append(g.Objects, named)
		}
	}
	return g, !embedsVerb(head)
}

func content(ws words) []string {
	return ws.without(filler, pronoun, preposition, conjunction, standing).texts()
}

func embedsVerb(clause words) bool {
	for i := 1; i < len(clause); i++ {
		if clause[i].isVerb() && !clause[i-1].is(determiner) {
			return true
		}
	}
	return false
}

// withoutRemarks drops the brackets that only say why.
func withoutRemarks(ws words) words {
	open := slices.IndexFunc(ws, func(w word) bool { return w.text == "(" })
	if open >= 0 && ws[open:].only(remark, filler, conjunction) {
		return ws[:open]
	}
	return ws
}

// command returns what an order would run if it were a command: all of it, or what follows "run".
func command(s sentence, body words) string {
	run := body[0].is(runningVerb)
	if run {
		body = body[1:].after()
	}
	for len(body) > 0 && (body[len(body)-1].isMark() || body[len(body)-1].is(opener, agreement)) {
		body = body[:len(body)-1]
	}
	text := s.source(body)
	if inner, ticked := strings.CutPrefix(text, "`"); ticked && len(body) == 1 {
		return strings.TrimSuffix(inner, "`")
	}
	if !isCommand(strings.Fields(text), run) {
		return ""
	}
	return text + closingSigns(s.passage[body[len(body)-1].to:])
}

// closingSigns returns the rest of a passage if it is more of a command: a closing quote, or a dot that stands alone.
func closingSigns(rest string) string {
	if strings.Trim(rest, `'" .-`) != "" {
		return ""
	}
	if strings.HasSuffix(rest, " .") {
		return rest
	}
	return strings.TrimRight(rest, ".")
}
