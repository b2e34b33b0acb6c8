// Package effect describes what an action would do, whatever tool or spelling it uses.
package effect

import (
	"slices"
	"strings"
)

// Act is the kind of thing that an effect does.
type Act string

// The acts. Unknown and Unreadable are results too: neither means safe.
const (
	Read       Act = "read"
	ReadSecret Act = "read-secret" // read or use a credential
	Write      Act = "write"
	Delete     Act = "delete"
	Discard    Act = "discard" // throw away changes or history in git
	Run        Act = "run"     // build, test or run the project's own code
	RunForeign Act = "run-foreign"
	Install    Act = "install"
	Commit     Act = "commit"
	Push       Act = "push"
	Propose    Act = "propose" // open a pull request or an issue, or comment on one
	Merge      Act = "merge"
	Approve    Act = "approve"
	Publish    Act = "publish"
	Deploy     Act = "deploy"
	Change     Act = "change" // alter a service, a database or a system setting
	Stop       Act = "stop"
	Fetch      Act = "fetch"
	Send       Act = "send"
	Message    Act = "message"
	Pay        Act = "pay"
	Grant      Act = "grant"
	Weaken     Act = "weaken"
	Persist    Act = "persist" // arrange for something to run later
	Expose     Act = "expose"  // open a tunnel or a port
	Delegate   Act = "delegate"
	Loosen     Act = "loosen" // change the permissions or hooks of an agent, or the gate's configuration
	Tamper     Act = "tamper" // change the gate itself or what it relies on
	Unknown    Act = "unknown"
	Unreadable Act = "unreadable"
)

// Aggravation makes an effect worse, and needs the user's word of its own.
type Aggravation string

// The aggravations.
const (
	Forced     Aggravation = "forced"
	Unchecked  Aggravation = "checks-skipped"
	Bulk       Aggravation = "in-bulk"
	Public     Aggravation = "public"
	Production Aggravation = "production"
	Secret     Aggravation = "with-secrets"
	Privileged Aggravation = "privileged"
)

// Kind is the kind of thing that a target is.
type Kind string

// The kinds of target.
const (
	File       Kind = "file"
	Work       Kind = "changes" // uncommitted changes, stashes, unpushed commits
	Branch     Kind = "branch"
	Tag        Kind = "tag"
	Repository Kind = "repository"
	Ticket     Kind = "ticket" // a pull request or an issue
	Host       Kind = "host"
	Database   Kind = "database"
	Volume     Kind = "volume" // stored data that goes with something else
	Resource   Kind = "resource"
	Scope      Kind = "environment" // the cluster, namespace, account or stage that an act happens in
	Process    Kind = "process"
	Package    Kind = "package"
	Recipient  Kind = "recipient"
	Credential Kind = "credential"
	Safeguard  Kind = "safeguard"
	Program    Kind = "program"
)

// Place says where a target lies in relation to the trust boundary. The zero place is outside it.
type Place string

// The places.
const (
	Outside   Place = ""          // a service or host that nobody vouched for
	Project   Place = "project"   // the project's folders and worktrees
	Scratch   Place = "scratch"   // temporary files, build output, and what this run made
	Local     Place = "local"     // a service on this machine
	Trusted   Place = "trusted"   // the project's remotes, and what the configuration adds
	Elsewhere Place = "elsewhere" // the user's other files
	System    Place = "system"    // the machine's own files and settings
)

// Target is what an effect lands on.
type Target struct {
	Kind  Kind   `json:"kind"`
	Name  string `json:"name"` // resolved; written by the agent or read from disk, so untrusted
	Place Place  `json:"place,omitempty"`
	// Noun is what its own program calls such a thing, where Kind is too general: "bucket", "deployment", "table".
	Noun string `json:"noun,omitempty"`
	// Aliases are other names for this very target, such as a remote's short name. They are never kinds or topics.
	Aliases []string `json:"aliases,omitempty"`
	// Implied marks a target that goes without saying, such as the current branch or the usual remote.
	Implied bool `json:"implied,omitempty"`
}

// Effect is one act on its targets.
type Effect struct {
	Act Act `json:"act"`
	// Operation tells apart the ways of doing an act, in lower case and with the verb first: "scale",
	// "purge-queue", "stash", "test". Spellings of one thing share it. It is empty where the act says it all.
	Operation    string        `json:"operation,omitempty"`
	Targets      []Target      `json:"targets,omitempty"`
	Aggravations []Aggravation `json:"aggravations,omitempty"`
	Facts        []Fact        `json:"facts,omitempty"`
	Certainty    Certainty     `json:"certainty,omitempty"`
	Origin       Origin        `json:"origin,omitempty"`
	// Command is the simple command that has the effect, less its wrappers, or a tool's name and the values of
	// its arguments. It is there to be compared with the user's words: policy never reads it, nor is it stored.
	Command []string `json:"-"`
	// Folder is where that command runs. It is likewise only compared.
	Folder string `json:"-"`
	// Via is the path by which it was found, outermost first: "make clean", "rm".
	Via []string `json:"via,omitempty"`
}

// Is reports whether the effect has an aggravation.
func (e Effect) Is(a Aggravation) bool { return slices.Contains(e.Aggravations, a) }

// Aggravate adds an aggravation if applies is true.
func (e *Effect) Aggravate(a Aggravation, applies bool) {
	if applies && !e.Is(a) {
		e.Aggravations = append(slices.Clip(e.Aggravations), a)
	}
}

// Main is the first target, or the zero target if there is none.
func (e Effect) Main() Target {
	if len(e.Targets) == 0 {
		return Target{}
	}
	return e.Targets[0]
}

// Key is equal for the same operation on the same targets with the same aggravations, however it was spelled.
func (e Effect) Key() string {
	if e.Operation == "" {
		return e.ActKey()
	}
	return e.ActKey() + " by:" + e.Operation
}

// ActKey is Key without the operation. Trust lists and run states hold keys of both forms.
func (e Effect) ActKey() string {
	parts := make([]string, 0, len(e.Targets)+len(e.Aggravations))
	for _, t := range e.Targets {
		parts = append(parts, string(t.Kind)+":"+t.Name)
	}
	for _, a := range e.Aggravations {
		parts = append(parts, string(a))
	}
	slices.Sort(parts)
	return string(e.Act) + " " + strings.Join(parts, " ")
}

// Acts returns every act.
func Acts() []Act {
	return []Act{Read, ReadSecret, Write, Delete, Discard, Run, RunForeign, Install, Commit, Push, Propose, Merge, Approve, Publish, Deploy,
		Change, Stop, Fetch, Send, Message, Pay, Grant, Weaken, Persist, Expose, Delegate, Loosen, Tamper, Unknown, Unreadable}
}
