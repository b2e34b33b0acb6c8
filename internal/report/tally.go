package report

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/store"
)

// Counts are records by verdict.
type Counts struct {
	Allow int `json:"allow"`
	Ask   int `json:"ask"`
	Deny  int `json:"deny"`
	Warn  int `json:"warn"`
}

// Add counts a verdict. One that it does not know is a denial.
func (c *Counts) Add(verdict string) {
	switch verdict {
	case action.Allow.String():
		c.Allow++
	case action.Ask.String():
		c.Ask++
	case store.Warn:
		c.Warn++
	default:
		c.Deny++
	}
}

// Calls leaves out the warnings, which decide nothing.
func (c Counts) Calls() int { return c.Allow + c.Ask + c.Deny }

// Cost sums requests to one model. It is in tokens, since the gate knows no prices.
type Cost struct {
	Model      string `json:"model"`
	Requests   int    `json:"requests"`
	Unanswered int    `json:"unanswered"`
	Input      int    `json:"input_tokens"` // cached ones included
	Output     int    `json:"output_tokens"`
	CacheRead  int    `json:"cache_read_tokens"`
	CacheWrite int    `json:"cache_write_tokens"`
}

// Add counts a request.
func (c *Cost) Add(u action.Usage) {
	c.Model = u.Model
	c.Requests++
	c.Input += u.InputTokens
	c.Output += u.OutputTokens
	c.CacheRead += u.CacheRead
	c.CacheWrite += u.CacheWrite
	if u.Answer == "none" {
		c.Unanswered++
	}
}
