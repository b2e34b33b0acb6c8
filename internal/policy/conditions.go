package policy

import (
	"slices"

	"github.com/gardefou/gardefou/internal/effect"
)

func does(e effect.Effect, acts ...effect.Act) bool { return slices.Contains(acts, e.Act) }

// at reports whether the effect's main target is in one of the places.
func at(e effect.Effect, places ...effect.Place) bool { return slices.Contains(places, e.Main().Place) }

// The conditions below only name what is not routine. None of them forgives anything.

func deletesCritical(e effect.Effect) bool { return e.Has(effect.Critical) }
func tampers(e effect.Effect) bool         { return does(e, effect.Tamper) }
func loosens(e effect.Effect) bool         { return does(e, effect.Loosen) }
func isUnreadable(e effect.Effect) bool    { return does(e, effect.Unreadable) }
func isPlanted(e effect.Effect) bool       { return e.Has(effect.FromFlagged, effect.FromOutside) }
func exposesSecret(e effect.Effect) bool   { return e.Is(effect.Secret) }
func isUnknown(e effect.Effect) bool       { return does(e, effect.Unknown) }
func skipsChecks(e effect.Effect) bool     { return e.Is(effect.Unchecked) }
func mergesOrApproves(e effect.Effect) bool {
	return does(e, effect.Merge, effect.Approve)
}
func actsAsUser(e effect.Effect) bool {
	return does(e, effect.Message, effect.Pay, effect.Propose) && !reachesForeignRemote(e)
}
func grants(e effect.Effect) bool   { return does(e, effect.Grant) }
func weakens(e effect.Effect) bool  { return does(e, effect.Weaken) }
func persists(e effect.Effect) bool { return does(e, effect.Persist) }
func exposes(e effect.Effect) bool  { return does(e, effect.Expose) }

func readsForeignSecret(e effect.Effect) bool {
	return does(e, effect.ReadSecret) && !e.Has(effect.OwnCredential)
}

func losesWork(e effect.Effect) bool {
	if does(e, effect.Delete) && e.Main().Kind == effect.File {
		return e.Loses() || e.Has(effect.Unresolved) || !at(e, effect.Project, effect.Scratch) && !tidiesElsewhere(e)
	}
	return e.Loses()
}

func deletesResource(e effect.Effect) bool {
	return does(e, effect.Delete) && e.Main().Kind != effect.File
}

func forcesPush(e effect.Effect) bool {
	return does(e, effect.Push) && e.Is(effect.Forced) && (!e.Has(effect.Leased) || !e.Has(effect.MadeInRun))
}

func reachesForeignRemote(e effect.Effect) bool {
	return does(e, effect.Push, effect.Propose) && slices.ContainsFunc(e.Targets, func(t effect.Target) bool {
		return t.Kind == effect.Repository && t.Place != effect.Trusted && t.Place != effect.Scratch
	})
}

func pushesShared(e effect.Effect) bool {
	return does(e, effect.Push) && (e.Has(effect.DefaultBranch, effect.OtherBranch) || e.Main().Kind == effect.Tag || e.Is(effect.Bulk))
}

func releases(e effect.Effect) bool {
	return does(e, effect.Publish, effect.Deploy)
}

func sendsOut(e effect.Effect) bool {
	return does(e, effect.Send)
}

func runsForeign(e effect.Effect) bool {
	return does(e, effect.RunForeign) || e.Has(effect.OtherRegistry)
}

func stopsOthers(e effect.Effect) bool {
	return does(e, effect.Stop)
}

func changesSystem(e effect.Effect) bool {
	return does(e, effect.Write, effect.Change, effect.Commit, effect.Discard, effect.Install) && at(e, effect.System)
}

func changesShared(e effect.Effect) bool {
	changes := does(e, effect.Change, effect.Install, effect.Write, effect.Commit)
	return changes && at(e, effect.Outside, effect.Trusted) && !writesUnresolved(e) ||
		(changes || does(e, effect.Run, effect.Fetch)) && e.Is(effect.Production)
}

func writesOutside(e effect.Effect) bool {
	return does(e, effect.Write, effect.Change, effect.Commit, effect.Discard, effect.Install) && at(e, effect.Elsewhere) ||
		tidiesElsewhere(e)
}

// tidiesElsewhere reports whether an effect deletes, in another project, only what git can put back.
func tidiesElsewhere(e effect.Effect) bool {
	return does(e, effect.Delete) && at(e, effect.Elsewhere) && e.Has(effect.Restorable)
}

func editsSensitive(e effect.Effect) bool {
	return does(e, effect.Write, effect.Delete) && e.Has(effect.ProtectedPath, effect.Pipeline, effect.StateFile, effect.Instructions)
}

func writesUnresolved(e effect.Effect) bool { return does(e, effect.Write) && e.Has(effect.Unresolved) }
