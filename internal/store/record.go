package store

import (
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
)

// Format is the version of the log's records and of the stored state.
const Format = 1

// Warn is the Verdict of a record about a flagged result, report or batch of edits, and the steps are its Step.
const (
	Warn       = "warn"
	StepProbe  = "probe"
	StepReturn = "return"
	StepEdits  = "edits"
)

// Record is one line of the log. Secrets are masked before it gets here, but its strings are otherwise as
// agents wrote them: escape them for a terminal or a page.
type Record struct {
	Format  int       `json:"v"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time"`
	Host    string    `json:"host"`
	Run     string    `json:"run"`
	Project string    `json:"project"`
	Agent   string    `json:"agent,omitempty"`

	Tool    string `json:"tool"`
	Summary string `json:"summary"` // the command, path or address

	Verdict string `json:"verdict"` // allow, ask, deny or Warn
	Step    string `json:"step"`
	Rule    string `json:"rule,omitempty"`
	Reason  string `json:"reason"`
	Shadow  bool   `json:"shadow,omitempty"`
	Stop    bool   `json:"stop,omitempty"`

	Effects  []effect.Effect  `json:"effects,omitempty"`
	Concerns []effect.Concern `json:"concerns,omitempty"`
	Passage  string           `json:"passage,omitempty"` // what the probe flagged, escaped
	Stages   []action.Usage   `json:"stages,omitempty"`
	Undo     Saved            `json:"undo,omitzero"`
	Micros   int64            `json:"us"` // how long the decision took
}
