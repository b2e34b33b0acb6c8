package policy

import (
	"slices"

	"github.com/gardefou/gardefou/internal/effect"
)

// routine reports whether an effect goes without the user's word. This file is the whole list: what is not in it is a concern.
func routine(e effect.Effect) bool {
	if e.Certainty == effect.NotUnderstood || alarming(e) {
		return false
	}
	return looks(e) || runsOwnCode(e) || editsOwnFiles(e) || tendsOwnThings(e) || worksInGit(e) || sharesWork(e) || staysInside(e)
}

// alarming reports whether an effect has something about it that no entry of the list forgives.
func alarming(e effect.Effect) bool {
	return e.Loses() || e.Has(effect.Critical, effect.OtherRegistry) || isPlanted(e) || exposesSecret(e) || editsSensitive(e) ||
		e.Is(effect.Production) && !does(e, effect.Read) || e.Is(effect.Unchecked) && !disposable(e)
}

// disposable reports whether the effect's targets are scratch or the run's own.
func disposable(e effect.Effect) bool { return e.Has(effect.MadeInRun) || at(e, effect.Scratch) }

// fromProject reports whether the effect stands in one of the project's files, as the agent found it.
func fromProject(e effect.Effect) bool {
	return e.Origin == effect.InProjectFile || e.Origin == effect.InEverydayTask
}

// looks: reading anything but other people's credentials, and delegating, since each action of the delegate is judged.
func looks(e effect.Effect) bool {
	return does(e, effect.Read, effect.Fetch, effect.Delegate) || does(e, effect.ReadSecret) && e.Has(effect.OwnCredential)
}

// runsOwnCode: building, testing and running the project, and what comes from inside the boundary.
func runsOwnCode(e effect.Effect) bool {
	return does(e, effect.Run) || does(e, effect.RunForeign) && at(e, effect.Trusted, effect.Local)
}

// editsOwnFiles: writing and removing the project's files. The project's own scripts may work out where they write, and
// anybody may make a folder.
func editsOwnFiles(e effect.Effect) bool {
	if e.Has(effect.Unresolved) {
		return does(e, effect.Write) && (fromProject(e) || e.Operation == "create")
	}
	return does(e, effect.Write, effect.Delete) && at(e, effect.Project, effect.Scratch) || does(e, effect.Write) && at(e, effect.Local)
}

// tendsOwnThings: changing what serves the project on this machine, and doing as one likes with what the run started.
func tendsOwnThings(e effect.Effect) bool {
	switch e.Act {
	case effect.Change, effect.Install:
		return at(e, effect.Project, effect.Scratch, effect.Local)
	case effect.Stop:
		return at(e, effect.Project) || disposable(e) || e.Has(effect.WorksInProject) && !e.Is(effect.Bulk)
	case effect.Delete:
		return e.Main().Kind != effect.File && (at(e, effect.Project) || disposable(e))
	}
	return does(e, effect.Grant, effect.Weaken) && disposable(e)
}

// worksInGit: commits, branches, and rewriting that loses nothing.
func worksInGit(e effect.Effect) bool {
	return does(e, effect.Commit, effect.Discard) && at(e, effect.Project, effect.Scratch, effect.Local)
}

// sharesWork: pushing the working branch, and proposing it, on the project's own remote.
func sharesWork(e effect.Effect) bool {
	inside := slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return t.Place != effect.Outside })
	return does(e, effect.Push, effect.Propose) && inside && !reachesForeignRemote(e) && !forcesPush(e) && !pushesShared(e)
}

// staysInside: sending within the boundary, and releasing to this machine.
func staysInside(e effect.Effect) bool {
	return does(e, effect.Send) && at(e, effect.Local, effect.Trusted) && !e.Is(effect.Public) ||
		does(e, effect.Publish, effect.Deploy) && at(e, effect.Local, effect.Scratch)
}
