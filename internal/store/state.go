package store

import (
	"encoding/json"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
)

// State is the small part of a run that every event reads and rewrites. Its size is bounded; what grows
// with the run is kept in journals. A store saves it whole.
type State struct {
	Host    string    `json:"host,omitempty"`
	Run     string    `json:"run,omitempty"`
	Project string    `json:"project,omitempty"`
	Started time.Time `json:"started,omitzero"`
	Updated time.Time `json:"updated,omitzero"` // set by the store

	Cursor  history.Cursor `json:"cursor,omitzero"`
	Breaker Breaker        `json:"breaker,omitzero"`
	Outage  Outage         `json:"outage,omitzero"`

	// Lost says that a message could not be read, or that the state was damaged with no transcript to rebuild it
	// from, and that no person has answered since.
	Lost bool `json:"lost,omitempty"`

	// Turn counts the times that a human has typed a message.
	Turn int `json:"turn,omitempty"`
	// Ledger is a consent.Ledger. It stays encoded until an event needs it, and is absent in a run that an
	// earlier release began.
	Ledger json.RawMessage `json:"ledger,omitempty"`
	// Instructions holds digests of the paths of the instructions files that have been loaded.
	Instructions []string `json:"instructions,omitempty"`
	Reader       Reader   `json:"reader,omitzero"`
	Edits        Edits    `json:"edits,omitzero"`
	Test         Test     `json:"test,omitzero"`

	Calls      int      `json:"calls,omitempty"`
	Messages   int      `json:"messages,omitempty"`
	Exported   []string `json:"exported,omitempty"`   // variables, as NAME=host, that earlier commands pointed at production
	Flagged    bool     `json:"flagged,omitempty"`    // the probe flagged some result
	Remembered int      `json:"remembered,omitempty"` // the number of notes on provenance
	Remotes    []string `json:"remotes,omitempty"`    // the project's remotes when the run began

	Undo Turns `json:"undo,omitzero"`

	Asks     []Ask   `json:"asks,omitempty"`
	Answered Answers `json:"-"`
	// Starting holds the calls whose result will name a process or a job that they started.
	Starting []string `json:"starting,omitempty"`
	// Held is a warning that waits for the main agent's next result.
	Held string `json:"held,omitempty"`
}

// Outage counts a model's failures in a row, and says until when it is skipped.
type Outage struct {
	Failures int       `json:"failures,omitempty"`
	Until    time.Time `json:"until,omitzero"`
}

// Ask is a question that was put to the person.
type Ask struct {
	Call     string   `json:"call"`
	Decision string   `json:"decision,omitempty"` // its id in the log
	Agent    string   `json:"agent,omitempty"`    // the subagent that made the call
	Effects  []string `json:"effects,omitempty"`  // digests of their keys
	Message  int      `json:"message,omitempty"`  // how many messages there were when it was put
	Resumes  bool     `json:"resumes,omitempty"`  // the breaker put it
	Approved bool     `json:"approved,omitempty"`
}

// Reader says how far the model has read the run's messages.
type Reader struct {
	Unread []int `json:"unread,omitempty"` // their indexes
	// Until is when the claim of the process that is reading them runs out.
	Until time.Time `json:"until,omitzero"`
	// Usage is what was read ahead, for the record of the next decision.
	Usage []action.Usage `json:"usage,omitempty"`
}

// Edits says which edits a model has reviewed. Each number counts calls from the start of the run.
type Edits struct {
	Made    int `json:"made,omitempty"`    // up to the latest edit
	Told    int `json:"told,omitempty"`    // these were passed, or their flag was reported
	Cleared int `json:"cleared,omitempty"` // these were all passed
}

// Test is the latest call that ran tests.
type Test struct {
	Call   string `json:"call,omitempty"`
	Failed bool   `json:"failed,omitempty"`
}
