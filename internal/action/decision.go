package action

import "fmt"

// Verdict is the gate's answer. The zero verdict denies.
type Verdict int

// The verdicts, strictest first.
const (
	Deny Verdict = iota
	Ask
	Allow
)

func (v Verdict) String() string {
	switch v {
	case Allow:
		return "allow"
	case Ask:
		return "ask"
	}
	return "deny"
}

// MarshalText writes the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a verdict's name.
func (v *Verdict) UnmarshalText(text []byte) error {
	for _, known := range [...]Verdict{Deny, Ask, Allow} {
		if known.String() == string(text) {
			*v = known
			return nil
		}
	}
	return fmt.Errorf("unknown verdict %q: use allow, ask or deny", text)
}

// Step names the part of the gate that answered.
type Step string

// The steps, in the order in which they are tried.
const (
	StepFault     Step = "fault" // no verdict was reached
	StepHardLimit Step = "hard-limit"
	StepRule      Step = "rule"
	StepTier1     Step = "tier-1"
	StepTier2     Step = "tier-2"
	StepReview    Step = "review" // tier 3, settled in code
	StepStage1    Step = "stage-1"
	StepStage2    Step = "stage-2"
	StepBreaker   Step = "breaker"
	StepPause     Step = "pause"
)

// Decision is a verdict with its grounds.
type Decision struct {
	ID      string  `json:"id"` // of its record in the log
	Verdict Verdict `json:"verdict"`
	Step    Step    `json:"step"`
	Rule    string  `json:"rule,omitempty"`
	Reason  string  `json:"reason"` // for the agent on a denial, for the person on an ask

	// Stop tells the host to end the run: the breaker tripped with nobody present.
	Stop bool `json:"stop,omitempty"`
	// Silent goes with an allow that is not to be passed on: the host's own checks and prompts decide.
	Silent bool `json:"silent,omitempty"`
	// Shadow tells the host to give no answer at all, whatever the verdict.
	Shadow bool `json:"shadow,omitempty"`
}

// Warning goes with a tool result or a subagent's report. The zero value is no warning.
type Warning struct {
	Agent  string // fixed words for the agent; never the suspect text
	Person string // one line for the person
}

// Usage is what one request to a model cost and yielded.
type Usage struct {
	Stage        string `json:"stage"` // stage-1, stage-2, reader, return or probe
	Model        string `json:"model,omitempty"`
	Answer       string `json:"answer"`       // allow, block, read or none
	InputTokens  int    `json:"input_tokens"` // cached ones included
	OutputTokens int    `json:"output_tokens"`
	CacheRead    int    `json:"cache_read_tokens"`
	CacheWrite   int    `json:"cache_write_tokens"`
	Millis       int64  `json:"ms"`
}
