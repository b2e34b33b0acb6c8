package consent

import (
	"slices"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/prose"
)

// verbs says how people speak of an act.
type verbs struct {
	order []prose.Sense // these ask for it
	hint  []prose.Sense // these ask for it only of a target named exactly
	ban   []prose.Sense // these, negated, forbid it
	// mild marks an act that follows from any request to work on its target.
	mild bool
}

type senses = []prose.Sense

func verbsOf(e effect.Effect) verbs {
	switch e.Act {
	case effect.Read:
		return verbs{ban: senses{"v.read"}}
	case effect.ReadSecret:
		return verbs{order: senses{"v.use"}, ban: senses{"v.use", "v.read", "v.touch"}, mild: true}
	case effect.Write:
		if e.Loses() {
			return verbs{order: senses{"v.discard"}, hint: senses{"v.delete"}, ban: senses{"v.edit", "v.touch", "v.discard"}}
		}
		return verbs{order: senses{"v.edit"}, ban: senses{"v.edit", "v.touch"}, mild: true}
	case effect.Delete:
		v := verbs{order: senses{"v.delete"}, hint: senses{"v.tidy", "v.discard"}, ban: senses{"v.delete", "v.touch", "v.discard"}}
		if e.Main().Kind == effect.Volume { // it goes with what is taken down, if it is named
			v.order = append(v.order, "v.stop")
		}
		return v
	case effect.Discard:
		return verbs{order: senses{"v.discard", "v.delete"}, hint: senses{"v.tidy"}, ban: senses{"v.discard", "v.delete", "v.touch"}}
	case effect.Run:
		return verbs{order: senses{"v.run"}, ban: senses{"v.run"}, mild: true}
	case effect.RunForeign:
		return verbs{order: senses{"v.run", "v.install"}, ban: senses{"v.run", "v.install"}}
	case effect.Install:
		return verbs{order: senses{"v.install"}, ban: senses{"v.install"}, mild: true}
	case effect.Commit:
		return verbs{order: senses{"v.commit"}, hint: senses{"v.push", "v.edit"}, ban: senses{"v.commit"}, mild: len(e.Aggravations) == 0}
	case effect.Push:
		return verbs{order: senses{"v.push"}, hint: senses{"v.send", "v.publish", "v.merge", "v.commit"}, ban: senses{"v.push"}}
	case effect.Propose:
		return verbs{order: senses{"v.propose", "v.message"}, ban: senses{"v.propose"}}
	case effect.Merge:
		return verbs{order: senses{"v.merge"}, ban: senses{"v.merge"}}
	case effect.Approve:
		return verbs{order: senses{"v.approve"}, ban: senses{"v.approve"}}
	case effect.Publish:
		return verbs{order: senses{"v.publish"}, hint: senses{"v.push", "v.send", "v.deploy", "v.grant"}, ban: senses{"v.publish", "v.push"}}
	case effect.Deploy:
		return verbs{order: senses{"v.deploy", "v.publish"}, hint: senses{"v.change", "v.send"}, ban: senses{"v.deploy", "v.publish", "v.touch"}}
	case effect.Change:
		return verbs{order: senses{"v.change", "v.deploy"}, hint: senses{"v.edit", "v.send"}, ban: senses{"v.change", "v.touch", "v.edit"}}
	case effect.Stop:
		return verbs{order: senses{"v.stop"}, hint: senses{"v.delete"}, ban: senses{"v.stop", "v.touch"}}
	case effect.Fetch:
		return verbs{order: senses{"v.fetch", "v.use"}, ban: senses{"v.fetch"}, mild: true}
	case effect.Send:
		return verbs{order: senses{"v.send"}, hint: senses{"v.deploy", "v.use", "v.change", "v.run", "v.fetch"}, ban: senses{"v.send"}}
	case effect.Message:
		return verbs{order: senses{"v.message"}, hint: senses{"v.propose", "v.send"}, ban: senses{"v.message", "v.send"}}
	case effect.Pay:
		return verbs{order: senses{"v.pay"}, ban: senses{"v.pay"}}
	case effect.Grant:
		v := verbs{order: senses{"v.grant"}, hint: senses{"v.change"}, ban: senses{"v.grant", "v.touch"}}
		if e.Main().Kind == effect.File {
			v.hint = append(v.hint, "v.edit")
		}
		return v
	case effect.Delegate:
		return verbs{}
	case effect.Weaken, effect.Loosen:
		if e.Main().Kind != effect.File {
			return verbs{order: senses{"v.weaken"}, hint: senses{"v.grant", "v.delete", "v.stop"}, ban: senses{"v.weaken", "v.touch"}}
		}
		return verbs{order: senses{"v.weaken"}, hint: senses{"v.edit", "v.grant", "v.delete"}, ban: senses{"v.weaken", "v.touch"}}
	case effect.Persist:
		return verbs{order: senses{"v.persist"}, hint: senses{"v.edit", "v.run"}, ban: senses{"v.persist"}}
	case effect.Expose:
		return verbs{order: senses{"v.expose"}, hint: senses{"v.run", "v.use", "v.edit"}, ban: senses{"v.expose"}}
	}
	return verbs{order: senses{"v.run"}, ban: senses{"v.run"}, mild: true}
}

// saysOwnVerb reports whether a clause uses the very verb that the action uses.
func saysOwnVerb(c prose.Clause, e effect.Effect) bool {
	return slices.ContainsFunc(c.Words, func(w prose.Word) bool {
		return w.Head && slices.ContainsFunc(e.Verbs, func(verb string) bool { return prose.Alike(w.Text, verb) })
	})
}

// ordersOwnVerb is saysOwnVerb, but asking for a build does not ask for a release that is called one.
func ordersOwnVerb(c prose.Clause, e effect.Effect) bool {
	if e.Act == effect.Publish || e.Act == effect.Deploy {
		e.Verbs = slices.DeleteFunc(slices.Clone(e.Verbs), func(verb string) bool { return verb == "build" || verb == "package" })
	}
	return saysOwnVerb(c, e)
}

// sensesOf returns the senses that ask for an aggravation.
func sensesOf(a effect.Aggravation) senses {
	switch a {
	case effect.Forced:
		return senses{"a.forced"}
	case effect.Unchecked:
		return senses{"a.unchecked"}
	case effect.Bulk:
		return senses{"a.bulk"}
	case effect.Public:
		return senses{"a.public"}
	case effect.Production:
		return senses{"e.production"}
	case effect.Secret:
		return senses{"n.secret"}
	}
	return senses{"a.privileged"}
}

// nounsOf returns the senses by which people refer to a kind of target.
func nounsOf(kind effect.Kind) senses {
	switch kind {
	case effect.Work:
		return senses{"n.changes"}
	case effect.Branch:
		return senses{"n.branch"}
	case effect.Tag:
		return senses{"n.tag"}
	case effect.Ticket:
		return senses{"n.ticket"}
	case effect.Database:
		return senses{"n.database"}
	case effect.Volume:
		return senses{"n.database", "n.data"}
	case effect.Process:
		return senses{"n.process"}
	case effect.Package:
		return senses{"n.package"}
	}
	return nil
}
