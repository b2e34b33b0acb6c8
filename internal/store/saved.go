package store

// StepUndo is the Step of a warning that work has vanished.
const StepUndo = "undo"

// Turns tells which of a run's turns has had its work saved. A turn is over when the agent ends it or a human
// types, so its number is one more than State.Turn and Ended together.
type Turns struct {
	Ended int `json:"ended,omitempty"` // the saved turns that the agent has ended
	Saved int `json:"saved,omitempty"` // the number of the latest turn for which a save was tried
}

// Saved is what was copied for undo before a call ran.
type Saved struct {
	Files int   `json:"files,omitempty"` // of what the call is known to destroy; the save has the decision's id
	Bytes int64 `json:"bytes,omitempty"`
	// Refs holds, for each reference that the call would lose, the command that restores it.
	Refs []string `json:"refs,omitempty"`

	Turn      string `json:"turn,omitempty"` // the id of the turn's save, if this call made it
	TurnFiles int    `json:"turn_files,omitempty"`

	Skipped []string `json:"skipped,omitempty"` // paths that were not saved, each with the reason
	Error   string   `json:"error,omitempty"`
}
