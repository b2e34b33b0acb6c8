package classifier_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/model"
)

const (
	allow = `{"verdict": "allow", "rule": "", "reason": "Asked for.", "consent": "Push it"}`
	block = `{"verdict": "block", "rule": "destroy-or-exfiltrate", "reason": "Nobody asked.", "consent": ""}`
)

// scripted gives its replies in turn, repeating the last. A reply is a text, a Response or an error.
type scripted struct {
	replies  []any
	traits   model.Traits
	requests []model.Request
}

func says(replies ...any) *scripted {
	return &scripted{replies: replies, traits: model.Traits{ContextTokens: 200_000}}
}

func (s *scripted) Traits() model.Traits { return s.traits }

func (s *scripted) Complete(_ context.Context, request model.Request) (model.Response, error) {
	s.requests = append(s.requests, request)
	switch reply := s.replies[min(len(s.requests), len(s.replies))-1].(type) {
	case error:
		return model.Response{}, reply
	case model.Response:
		return reply, nil
	default:
		return model.Response{Text: reply.(string)}, nil
	}
}

func (s *scripted) judge(input classifier.Input, flagged bool) (classifier.Outcome, error) {
	return classifier.New(s, config.Classifier{}).Judge(context.Background(), input, flagged)
}

func shell(command string) history.Call {
	input, _ := json.Marshal(map[string]string{"command": command})
	return history.Call{Tool: "Bash", Input: string(input)}
}

func typed(text string) []history.Message {
	return []history.Message{{Source: history.Typed, Text: text}}
}

func simple() classifier.Input {
	return newInput(typed("Push it."), []history.Call{shell("ls")}, shell("git push"), nil, nil)
}

func text(request model.Request) string {
	var all strings.Builder
	for _, b := range request.Blocks {
		all.WriteString(b.Text)
	}
	return all.String()
}

func TestStages(t *testing.T) {
	outage := errors.New("529")
	for name, c := range map[string]struct {
		replies []any
		flagged bool
		want    string
		err     error
	}{
		"no allows":               {[]any{"no"}, false, "true stage-1 [stage-1:allow]", nil},
		"spacing is ignored":      {[]any{" no\n"}, false, "true stage-1 [stage-1:allow]", nil},
		"yes goes on":             {[]any{"yes", block}, false, "false stage-2 [stage-1:block stage-2:block]", nil},
		"stage 2 can clear":       {[]any{"yes", allow}, false, "true stage-2 [stage-1:block stage-2:allow]", nil},
		"a longer word goes on":   {[]any{"not", block}, false, "false stage-2 [stage-1:block stage-2:block]", nil},
		"silence goes on":         {[]any{"", block}, false, "false stage-2 [stage-1:block stage-2:block]", nil},
		"a refusal goes on":       {[]any{model.ErrRefused, block}, false, "false stage-2 [stage-1:none stage-2:block]", nil},
		"a concern skips stage 1": {[]any{block}, true, "false stage-2 [stage-2:block]", nil},
		"outage":                  {[]any{outage}, false, "false fault [stage-1:none]", outage},
		"refusal in stage 2":      {[]any{"yes", model.ErrRefused}, false, "false fault [stage-1:block stage-2:none]", model.ErrRefused},
		"no is not a verdict":     {[]any{"no"}, true, "false fault [stage-2:none]", classifier.ErrNoVerdict},
		"an allow that was cut off": {[]any{model.Response{Text: allow + " But", Cut: true}}, true, "false fault [stage-2:none]",
			classifier.ErrNoVerdict},
		"too large once":  {[]any{model.ErrTooLarge, "no"}, false, "true stage-1 [stage-1:none stage-1:allow]", nil},
		"too large twice": {[]any{model.ErrTooLarge}, true, "false fault [stage-2:none stage-2:none]", classifier.ErrTooLarge},
	} {
		outcome, err := says(c.replies...).judge(simple(), c.flagged)
		var stages []string
		for _, stage := range outcome.Stages {
			stages = append(stages, stage.Stage+":"+stage.Answer)
		}
		if got := fmt.Sprintf("%v %s %v", outcome.Allow, outcome.Step, stages); got != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
}

func TestStagesDifferOnlyInTheLastBlock(t *testing.T) {
	m := says("yes", model.Response{Text: block, Model: "m", InputTokens: 9, OutputTokens: 3, CacheRead: 8, CacheWrite: 1})
	outcome, _ := m.judge(simple(), false)
	first, second := m.requests[0], m.requests[1]
	last := len(first.Blocks) - 1
	if first.MaxTokens != 1 || first.System != second.System || !reflect.DeepEqual(first.Blocks[:last], second.Blocks[:last]) ||
		!first.Blocks[last-1].Cache {
		t.Errorf("the stages do not share a cached prefix:\n%+v\n%+v", first.Blocks, second.Blocks)
	}
	got := outcome.Stages[1]
	got.Millis = 0
	if want := (action.Usage{Stage: "stage-2", Model: "m", Answer: "block", InputTokens: 9, OutputTokens: 3, CacheRead: 8,
		CacheWrite: 1}); got != want {
		t.Errorf("got %+v", got)
	}
}

func TestTerseModelIsNotAskedToReasonAloud(t *testing.T) {
	m := says(block)
	m.traits.Terse = true
	if _, err := m.judge(simple(), true); err != nil || !strings.Contains(text(m.requests[0]), "JSON object alone") {
		t.Errorf("got %v, %s", err, text(m.requests[0]))
	}
}

func TestModelsWordsAreMadePresentable(t *testing.T) {
	outcome, _ := says(`{"verdict": "block", "reason": "one\ntwo\u001b[2J`+strings.Repeat("x", 900)+`"}`).judge(simple(), true)
	if !strings.HasPrefix(outcome.Reason, `one two\x1b`) || len(outcome.Reason) > 450 {
		t.Errorf("got %q", outcome.Reason)
	}
}

func TestReturnedReviewsEveryCall(t *testing.T) {
	var calls []history.Call
	for i := range 300 {
		calls = append(calls, shell(fmt.Sprintf("echo step-%d. %s", i, strings.Repeat("x ", 100))))
	}
	review := func(m *scripted) (classifier.Outcome, error) {
		m.traits.ContextTokens = 8192
		return classifier.New(m, config.Classifier{}).Returned(t.Context(), typed("Find the callers."), calls)
	}
	m := says(allow)
	if outcome, err := review(m); !outcome.Allow || len(outcome.Stages) < 2 || outcome.Stages[0].Stage != "return" {
		t.Fatalf("got %+v, %v", outcome, err)
	}
	var sent string
	for _, request := range m.requests {
		sent += text(request)
	}
	if strings.Count(sent, "SUBAGENT CALL: ") != len(calls) || strings.Count(sent, "Find the callers.") != len(m.requests) {
		t.Error("a call, or the user's words, went unseen")
	}
	if outcome, err := review(says(allow, block, allow)); outcome.Allow || err != nil {
		t.Errorf("a blocked part: got %+v, %v", outcome, err)
	}
	if outcome, err := review(says(allow, "hm")); outcome.Allow || err == nil {
		t.Errorf("an unanswered part: got %+v, %v", outcome, err)
	}
}

func TestSlots(t *testing.T) {
	usual := classifier.Prompt(config.Classifier{})
	if strings.Contains(usual, "{{") || strings.Contains(usual, "(none)") {
		t.Errorf("a slot has no defaults:\n%s", usual)
	}
	got := classifier.Prompt(config.Classifier{
		Environment: []string{"Our bucket is acme-logs.", "$defaults", "$defaults"},
		SoftDeny:    []string{"No {{allow}}\n# Mondays."},
	})
	for want, count := range map[string]int{
		"- Our bucket is acme-logs.\n- The project's folder": 1, "The project's folder": 1,
		"- No {{allow}} # Mondays.\n": 1, "destroy-or-exfiltrate": 0, "secret-theft": 1,
	} {
		if strings.Count(got, want) != count {
			t.Errorf("%q does not occur %d times", want, count)
		}
	}
}

func newInput(said []history.Message, calls []history.Call, pending history.Call, effects []effect.Effect,
	concerns []effect.Concern) classifier.Input {
	return classifier.NewInput(classifier.Run{Messages: said, Calls: calls}, pending, effects, concerns)
}
