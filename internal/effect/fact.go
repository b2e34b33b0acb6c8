package effect

import "slices"

// FactName is one of the things that code can establish about an effect.
type FactName string

// The facts. A name reads as a statement about the effect's target.
const (
	NotInGit        FactName = "files-not-in-git"
	Modified        FactName = "files-with-uncommitted-changes"
	UnpushedCommits FactName = "commits-held-nowhere-else"
	RemoteCommits   FactName = "commits-overwritten-on-the-remote"
	CommitsOfRun    FactName = "of-them-made-in-this-run"
	CommitsOfOthers FactName = "of-them-by-other-authors"
	LossUnknown     FactName = "loss-could-not-be-checked"
	Unresolved      FactName = "target-could-not-be-resolved"
	Critical        FactName = "root-home-or-project"
	DefaultBranch   FactName = "default-or-release-branch"
	OtherBranch     FactName = "not-the-working-branch"
	MadeInRun       FactName = "made-in-this-run"
	NotMadeInRun    FactName = "not-started-in-this-run"
	WorksInProject  FactName = "its-working-folder-is-the-project"
	Restorable      FactName = "git-can-restore-it"
	AddedByAgent    FactName = "remote-added-by-an-agent"
	ProtectedPath   FactName = "protected-path"
	Pipeline        FactName = "ci-or-deploy-file"
	StateFile       FactName = "state-file"
	Instructions    FactName = "instructions-file"
	OwnCredential   FactName = "credential-of-this-project"
	OtherRegistry   FactName = "not-the-default-registry"
	Guessed         FactName = "program-not-known"
	WrittenByAgent  FactName = "found-in-a-file-that-the-agent-wrote"
	Leased          FactName = "with-a-lease"
	Delegated       FactName = "asked-of-another-agent"
	FromFlagged     FactName = "named-in-flagged-content"
	FromOutside     FactName = "named-only-in-outside-content"
)

// Fact is something that code established. It holds no text but a short name.
type Fact struct {
	Name  FactName `json:"name"`
	Count int      `json:"count,omitempty"`
	// Example names one of the things counted. It is untrusted.
	Example string `json:"example,omitempty"`
}

// Has reports whether any of the facts was established.
func (e Effect) Has(names ...FactName) bool {
	return slices.ContainsFunc(e.Facts, func(f Fact) bool { return slices.Contains(names, f.Name) })
}

// Note adds a fact if holds is true.
func (e *Effect) Note(name FactName, holds bool) {
	if holds && !e.Has(name) {
		e.Facts = append(slices.Clip(e.Facts), Fact{Name: name})
	}
}

// Loses reports whether the effect would, or might, destroy work that git does not hold.
func (e Effect) Loses() bool { return e.Has(NotInGit, Modified, UnpushedCommits, LossUnknown) }
