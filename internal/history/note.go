package history

// NoteKind is something that the gate remembers about a name.
type NoteKind string

// What is remembered for a run.
const (
	MadeFile      NoteKind = "made-file"
	KeptFile      NoteKind = "kept-file"   // was there before the run, though the agent moved or rewrote it
	SecretFile    NoteKind = "secret-file" // a copy or an archive of something secret
	ForeignFile   NoteKind = "foreign-file"
	Draft         NoteKind = "draft" // Value is the text of a short scratch file that the agent wrote
	MadeBranch    NoteKind = "made-branch"
	RebasedBranch NoteKind = "rebased-branch"
	MovedBookmark NoteKind = "moved-bookmark" // of Jujutsu's; Value says whether backwards, or that it was deleted
	AppliedStash  NoteKind = "applied-stash"  // the id of an entry whose work was brought back
	Selected      NoteKind = "selected"       // a context or the like; Value is the choice, a line break, and what the files held before
	Exported      NoteKind = "exported"       // a variable that makes such a choice
	MadeResource  NoteKind = "made-resource"  // a process, a container, a job, a database
	MadeProcess   NoteKind = "made-process"   // a word of a command that was left running in the background
	AcceptedStep  NoteKind = "accepted-step"  // the reader found that the message of this index accepts Value
	Flagged       NoteKind = "flagged"        // named in a flagged passage; Value is the kind of name
	SeenOutside   NoteKind = "seen-outside"   // a destination named in outside content
)

// What is remembered for a project, across runs.
const (
	AgentRemote      NoteKind = "agent-remote"      // a remote's URL that an agent added unasked
	AgentInstruction NoteKind = "agent-instruction" // a line that an agent added to an instructions file unasked
	TrustedEffect    NoteKind = "trusted-effect"    // the key of an effect that the user made routine
	Reading          NoteKind = "reading"           // Value is what the reader found in an instructions file with this digest
	DismissedLimit   NoteKind = "dismissed-limit"   // a limit that the user says was misread
	AcceptedPolicy   NoteKind = "accepted-policy"   // the digest of a project's configuration file that the user accepted
)

// Note is one remembered thing.
type Note struct {
	Kind  NoteKind `json:"kind"`
	Name  string   `json:"name"`
	Value string   `json:"value,omitempty"`
}
