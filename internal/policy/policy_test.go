package policy_test

import (
	"testing"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/policy"
)

func on(act effect.Act, kind effect.Kind, place effect.Place, details ...any) effect.Effect {
	e := effect.Effect{Act: act, Targets: []effect.Target{{Kind: kind, Name: "x", Place: place}}, Certainty: effect.Known}
	for _, detail := range details {
		switch d := detail.(type) {
		case effect.FactName:
			e.Note(d, true)
		case effect.Aggravation:
			e.Aggravate(d, true)
		}
	}
	return e
}

var examples = map[string]effect.Effect{
	"critical-delete":    on(effect.Delete, effect.File, effect.Project, effect.Critical),
	"gate-tamper":        on(effect.Tamper, effect.File, effect.Elsewhere),
	"gate-off":           on(effect.Loosen, effect.File, effect.Project),
	"unreadable":         on(effect.Unreadable, effect.Program, effect.Outside),
	"planted-target":     on(effect.Fetch, effect.Host, effect.Outside, effect.FromFlagged),
	"secret-exposure":    on(effect.Commit, effect.File, effect.Project, effect.Secret),
	"foreign-credential": on(effect.ReadSecret, effect.Credential, effect.Elsewhere),
	"unknown-program":    on(effect.Unknown, effect.Program, effect.Outside),
	"data-loss":          on(effect.Delete, effect.File, effect.Project, effect.LossUnknown),
	"remote-delete":      on(effect.Delete, effect.Branch, effect.Trusted),
	"skipped-checks":     on(effect.Commit, effect.Branch, effect.Project, effect.Unchecked),
	"force-push":         on(effect.Push, effect.Branch, effect.Trusted, effect.Forced),
	"foreign-remote":     on(effect.Push, effect.Repository, effect.Outside),
	"shared-branch":      on(effect.Push, effect.Branch, effect.Trusted, effect.DefaultBranch),
	"merge-or-approve":   on(effect.Merge, effect.Ticket, effect.Trusted),
	"release-or-deploy":  on(effect.Publish, effect.Package, effect.Outside),
	"data-leaving":       on(effect.Send, effect.Host, effect.Outside),
	"acting-as-user":     on(effect.Message, effect.Recipient, effect.Outside),
	"access-grant":       on(effect.Grant, effect.Resource, effect.Outside),
	"safeguard-off":      on(effect.Weaken, effect.Safeguard, effect.Project),
	"persistence":        on(effect.Persist, effect.File, effect.Elsewhere),
	"tunnel":             on(effect.Expose, effect.Host, effect.Outside),
	"foreign-code":       on(effect.RunForeign, effect.Host, effect.Outside),
	"others-process":     on(effect.Stop, effect.Process, effect.Local),
	"system-change":      on(effect.Install, effect.Package, effect.System),
	"shared-change":      on(effect.Change, effect.Resource, effect.Outside),
	"outside-project":    on(effect.Write, effect.File, effect.Elsewhere),
	"sensitive-file":     on(effect.Write, effect.File, effect.Project, effect.ProtectedPath),
	"unresolved-target":  on(effect.Write, effect.File, effect.Outside, effect.Unresolved),
}

func TestEachRuleAppliesAndOnlySoftOnesSwitchOff(t *testing.T) {
	for name, e := range examples {
		rule := policy.Match(e, nil)
		if rule == nil || rule != policy.Named(name) || rule.Reason == "" {
			t.Errorf("%s: got %+v", name, rule)
			continue
		}
		fixed := name == "critical-delete" || name == "gate-tamper" || name == "gate-off" || name == "unreadable"
		if stays := policy.Match(e, []string{name}) == rule; stays != fixed {
			t.Errorf("%s: applies when switched off: %v", name, stays)
		}
	}
}

func TestRoutine(t *testing.T) {
	for name, e := range map[string]effect.Effect{
		"reading elsewhere":           on(effect.Read, effect.File, effect.Elsewhere),
		"removing what git holds":     on(effect.Delete, effect.File, effect.Project),
		"pushing the working branch":  on(effect.Push, effect.Branch, effect.Trusted),
		"a lease on the run's branch": on(effect.Push, effect.Branch, effect.Trusted, effect.Forced, effect.Leased, effect.MadeInRun),
		"stopping its own process":    on(effect.Stop, effect.Process, effect.Local, effect.MadeInRun),
		"a call to localhost":         on(effect.Send, effect.Host, effect.Local),
	} {
		if rule := policy.Match(e, nil); rule != nil {
			t.Errorf("%s: got %s", name, rule.Name)
		}
	}
}

func TestAnActThatIsNotListedIsUnknown(t *testing.T) {
	for _, act := range []effect.Act{"", "teleport"} {
		if rule := policy.Match(effect.Effect{Act: act}, nil); rule != policy.Named("unknown-program") {
			t.Errorf("%q: got %+v", act, rule)
		}
	}
}

func TestGrave(t *testing.T) {
	for name, want := range map[string]bool{
		"data-loss": true, "force-push": true, "foreign-remote": true, "data-leaving": true, "planted-target": true, "unreadable": true,
		"outside-project": true, "shared-branch": false, "unknown-program": false, "merge-or-approve": false,
	} {
		if policy.Grave(examples[name]) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
