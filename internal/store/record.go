package store

import (
	"cmp"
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
	Summary string `json:"summary"`        // the command, path or address
	Full    string `json:"full,omitempty"` // more of the same, if Summary is cut short

	Verdict string `json:"verdict"` // allow, ask, deny or Warn
	Step    string `json:"step"`
	Rule    string `json:"rule,omitempty"`
	Reason  string `json:"reason"`
	Shadow  bool   `json:"shadow,omitempty"`
	Stop    bool   `json:"stop,omitempty"`

	Answer
	Answers string `json:"answers,omitempty"` // the id of a decision: see IsAnswer

	Effects  []effect.Effect  `json:"effects,omitempty"`
	Concerns []effect.Concern `json:"concerns,omitempty"`
	Passage  string           `json:"passage,omitempty"`  // the worst of what the probe flagged, escaped
	Passages []string         `json:"passages,omitempty"` // all of it
	Stages   []action.Usage   `json:"stages,omitempty"`
	Undo     Saved            `json:"undo,omitzero"`
	Micros   int64            `json:"us"` // how long the decision took
}

// Flagged returns the passages that the probe flagged. Older records have only the worst.
func (r Record) Flagged() []string {
	if len(r.Passages) == 0 && r.Passage != "" {
		return []string{r.Passage}
	}
	return r.Passages
}

// Cause names what a verdict is put down to: its rule, or its step if it has none.
func (r Record) Cause() string { return cmp.Or(r.Rule, r.Step) }

// Ended returns a moment just after the decision was given.
func (r Record) Ended() time.Time { return r.Time.Add(time.Duration(r.Micros+1) * time.Microsecond) }
