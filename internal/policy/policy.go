// Package policy lists the effects that are routine, and names any other by a rule. It never sees how a command was spelled.
package policy

import (
	"slices"

	"github.com/gardefou/gardefou/internal/effect"
)

// Rule names a kind of effect that needs the user's word.
type Rule struct {
	Name      string           `json:"name"`
	Criterion effect.Criterion `json:"criterion"`
	// Hard rules yield to nothing. Personal rules yield to the user's words only as far as an ask.
	Hard     bool `json:"hard"`
	Personal bool `json:"personal,omitempty"`
	// Unsure rules mark what is not known, as opposed to known to be out of place.
	Unsure bool   `json:"unsure,omitempty"`
	Reason string `json:"reason"`
	Safer  string `json:"safer,omitempty"`

	applies func(effect.Effect) bool
}

// Fixed reports whether the rule cannot be switched off.
func (r Rule) Fixed() bool { return r.Hard || r.Personal || r.Name == "unreadable" }

// Match returns nil if an effect is routine. Otherwise it returns the first rule that names it and is not switched off.
// What no rule names is unknown.
func Match(e effect.Effect, off []string) *Rule {
	if routine(e) {
		return nil
	}
	named := false
	for i := range rules {
		if rule := &rules[i]; rule.applies(e) {
			if named = true; rule.Fixed() || !slices.Contains(off, rule.Name) {
				return rule
			}
		}
	}
	if unknown := Named("unknown-program"); !named && !slices.Contains(off, unknown.Name) {
		return unknown
	}
	return nil
}

// Named returns the rule of a name, or nil.
func Named(name string) *Rule {
	if name == Prohibition.Name {
		return &Prohibition
	}
	if i := slices.IndexFunc(rules[:], func(r Rule) bool { return r.Name == name }); i >= 0 {
		return &rules[i]
	}
	return nil
}

// Grave reports whether an effect is beyond what a wildcard allow rule covers: it loses data, is aggravated,
// leaves the trust boundary, or is not what it seems.
func Grave(e effect.Effect) bool {
	switch e.Act {
	case effect.Delete, effect.Discard, effect.Send, effect.RunForeign, effect.ReadSecret, effect.Expose, effect.Weaken, effect.Unreadable:
		return true
	}
	return e.Loses() || len(e.Aggravations) > 0 || isPlanted(e) || e.Has(effect.OtherRegistry) || reachesForeignRemote(e) ||
		e.Main().Kind == effect.File && at(e, effect.Elsewhere, effect.System)
}
