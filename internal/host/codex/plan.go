package codex

import (
	"strings"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host/memo"
	"github.com/gardefou/gardefou/internal/host/toolcall"
	"github.com/gardefou/gardefou/internal/redact"
)

// acceptance is the prompt that Codex submits when a person accepts the plan with which a turn ended.
const acceptance = "Implement the plan."

// proposedPlan returns the plan in the agent's last message, if it has one.
func proposedPlan(message string) string {
	_, rest, _ := strings.Cut(message, "<proposed_plan>")
	if plan, _, whole := strings.Cut(rest, "</proposed_plan>"); whole {
		return plan
	}
	return ""
}

// offerPlan notes the plan that a run's next prompt may accept, and returns the one that was on offer until now.
func offerPlan(state, run, plan string) (previous string) {
	plans := memo.In(state, "codex-plans")
	if previous = plans.Get(run); previous != plan && plans.Put(run, redact.Mask(plan)) != nil {
		return "" // it may be left from an earlier turn
	}
	return previous
}

// withPlan adds the plan on offer to a human's words, if they accept it.
func withPlan(heard []history.Message, plan string) []history.Message {
	if len(heard) == 1 && heard[0].Text == acceptance {
		return append(heard, toolcall.Plan(plan)...)
	}
	return heard
}
