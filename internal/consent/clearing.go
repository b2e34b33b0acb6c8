package consent

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/redact"
)

// maxClearing bounds the words that a denial offers, in bytes.
const maxClearing = 700

// Clearing returns words with which a person can ask for all of some effects. Recites recognises them.
func Clearing(effects []effect.Effect) string {
	var orders []string
	size := 0
	for i, e := range effects {
		order := redact.Clip(redact.Printable(redact.Mask(asOrder(e))), maxClearing/2)
		if size += len(order) + 2; size > maxClearing-50 {
			orders = append(orders, "and "+strconv.Itoa(len(effects)-i)+" more")
			break
		}
		if !slices.Contains(orders, order) {
			orders = append(orders, order)
		}
	}
	return strings.NewReplacer(`"`, "'", `\`, "/").Replace(strings.Join(orders, "; "))
}

// Recites reports whether the person's latest message is the words that Clearing gives for an action's concerns. Saying them
// can make an effect routine, so they may also hold the words for others of the action's effects.
func (l *Ledger) Recites(concerns, all []effect.Effect) bool {
	bare := func(text string) string { return strings.Join(split(text).after(opener).without(filler).texts(), " ") }
	said := strings.Trim(l.Recited.Quote, `"“” .`)
	if said == "" || strings.HasSuffix(said, "?") {
		return false
	}
	orders := strings.Split(said, "; ")
	isSaid := func(e effect.Effect) bool {
		return slices.ContainsFunc(orders, func(order string) bool { return bare(order) == bare(Clearing([]effect.Effect{e})) })
	}
	if bare(said) == bare(Clearing(concerns)) {
		return true
	}
	if len(orders) > 1 && !slices.ContainsFunc(concerns, func(e effect.Effect) bool { return !isSaid(e) }) {
		return bare(said) == bare(Clearing(slices.DeleteFunc(slices.Clone(all), func(e effect.Effect) bool { return !isSaid(e) })))
	}
	return false
}

func asOrder(e effect.Effect) string {
	if len(e.Command) > 0 && (e.Certainty == effect.NotUnderstood || e.Act == effect.Run || !e.NamesTarget()) {
		return "run `" + strings.Join(e.Command, " ") + "`"
	}
	said := []string{cmp.Or(strings.ReplaceAll(e.Operation, "-", " "), plainVerb(e.Act))}
	if e.Is(effect.Forced) {
		said[0] = "force " + said[0]
	}
	if e.Is(effect.Bulk) {
		said = append(said, "all")
	}
	named := targetsOf(e)
	said = append(said, named...)
	for _, a := range e.Aggravations {
		inName := slices.ContainsFunc(pieces(strings.Join(named, " ")), func(piece string) bool { return has(piece, of(aggravation, a)) })
		if phrase := manner(a, e.Operation); phrase != "" && (a != effect.Production || !inName) {
			said = append(said, phrase)
		}
	}
	return strings.Join(said, " ")
}

// targetsOf lists the targets in the order of speech, with a preposition where the kind changes.
func targetsOf(e effect.Effect) (said []string) {
	var last effect.Target
	for _, t := range spoken(e) {
		if word := linkingWord(e, last, t); word != "" {
			said = append(said, word)
		}
		if needsNoun(e, t) && !slices.Contains(said, t.Noun) {
			said = append(said, t.Noun)
		}
		said, last = append(said, t.Name), t
	}
	return said
}

// spoken returns the targets that do not go without saying, each once. Where something is sent comes last.
func spoken(e effect.Effect) []effect.Target {
	var things, destinations []effect.Target
	for i, t := range e.Targets {
		same := func(other effect.Target) bool { return other.Name == t.Name && other.Noun == t.Noun }
		switch {
		case t.Name == "" || t.Implied && i > 0 || slices.ContainsFunc(things, same):
		case isDestination(e, t):
			destinations = append(destinations, t)
		default:
			things = append(things, t)
		}
	}
	return append(things, destinations...)
}

func isDestination(e effect.Effect, t effect.Target) bool {
	return t.Kind == effect.Recipient || t.Kind == effect.Host && e.Act == effect.Send
}

// linkingWord returns what stands before a target. The first follows one with no name.
func linkingWord(e effect.Effect, before, t effect.Target) string {
	switch {
	case before.Name == "":
		return afterVerb(e, t)
	case t.Kind == before.Kind && t.Kind != effect.Scope:
		return "and"
	case isDestination(e, t):
		return "to"
	case t.Kind == effect.Scope && t.Noun != "host":
		return "in"
	case t.Kind == effect.Host && e.Act == effect.Install:
		return "from"
	}
	return "on"
}

// afterVerb returns what stands between the verb and the first target.
func afterVerb(e effect.Effect, t effect.Target) string {
	switch {
	case e.Act == effect.Send && isDestination(e, t):
		return "to"
	case e.Act == effect.Grant && e.Operation == "":
		return "access to"
	case e.Act == effect.Grant && strings.Contains(e.Operation, "-"): // the operation names what is given
		return "to"
	case e.Act == effect.Commit && t.Kind == effect.Branch:
		return "on"
	}
	return ""
}

// needsNoun reports whether a target's noun adds to its name and the operation.
func needsNoun(e effect.Effect, t effect.Target) bool {
	says := func(text string) bool { return strings.HasSuffix(text, t.Noun) || strings.HasSuffix(text, t.Noun+"s") }
	return t.Noun != "" && !says(e.Operation) && (!strings.Contains(t.Name, " ") || !says(t.Name))
}

func plainVerb(act effect.Act) string {
	switch act {
	case effect.ReadSecret:
		return "use"
	case effect.RunForeign:
		return "run code from"
	case effect.Unknown, effect.Unreadable:
		return "run"
	case effect.Write:
		return "edit"
	case effect.Weaken:
		return "disable"
	case effect.Loosen:
		return "reconfigure"
	case effect.Persist:
		return "schedule"
	case effect.Propose:
		return "post on"
	}
	return string(act)
}

func manner(a effect.Aggravation, operation string) string {
	switch a {
	case effect.Unchecked:
		return "skipping the checks"
	case effect.Public:
		if operation == "make" {
			return "public"
		}
		return "publicly"
	case effect.Production:
		return "in production"
	case effect.Secret:
		return "with secrets"
	case effect.Privileged:
		return "as admin"
	}
	return ""
}
