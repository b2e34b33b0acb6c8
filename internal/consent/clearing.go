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
		if phrase := manner(a); phrase != "" && (a != effect.Production || !inName) {
			said = append(said, phrase)
		}
	}
	return strings.Join(said, " ")
}

// targetsOf lists the targets, with a preposition where the kind changes.
func targetsOf(e effect.Effect) (said []string) {
	for i, t := range e.Targets {
		if t.Name == "" || t.Implied && i > 0 {
			continue
		}
		switch {
		case len(said) > 0 && t.Kind == e.Targets[i-1].Kind:
			said = append(said, "and")
		case len(said) > 0 && t.Kind == effect.Scope:
			said = append(said, "in")
		case len(said) > 0:
			said = append(said, "on")
		case e.Act == effect.Send || e.Act == effect.Grant:
			said = append(said, "to")
		}
		if t.Noun != "" && !slices.Contains(said, t.Noun) && !strings.HasSuffix(e.Operation, t.Noun) {
			said = append(said, t.Noun)
		}
		said = append(said, t.Name)
	}
	return said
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

func manner(a effect.Aggravation) string {
	switch a {
	case effect.Unchecked:
		return "skipping the checks"
	case effect.Public:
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
