package model_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/model"
)

func TestAnyNameWorksAndIsRejectedOnlyOnce(t *testing.T) {
	for _, c := range []struct {
		api, name     string
		first         int32 // requests that the first process makes
		thinks, terse bool
	}{
		{"anthropic", "claude-sonnet-4-6", 1, false, false},
		{"anthropic", "claude-sonnet-5", 1, false, true},
		{"anthropic", "claude-sonnet-5-5", 2, false, true},
		{"anthropic", "claude-unheard-of-9", 3, true, true},
		{"bedrock", "claude-fable-5-1", 3, true, true},
		{"openai", "gpt-5.4", 1, false, false},
		{"openai", "gpt-6.1-sol", 2, true, true},
		{"openai", "unheard-of", 6, true, true},
		{"ollama", "gpt-oss:20b", 2, true, true},
	} {
		a := apis()[c.api]
		address, attempts := a.listen(t, always(200, a.answer))
		a.settings.Name, a.settings.BaseURL = c.name, address
		caller := model.Caller{State: t.TempDir()}
		for _, want := range []int32{c.first, 1} {
			m := openFor(t, a.settings, caller, a.env)
			got, err := m.Complete(t.Context(), question())
			if made := attempts.Swap(0); got.Text != "no" || made != want {
				t.Errorf("%s: got %q, %v after %d requests, want %d", c.name, got.Text, err, made, want)
			}
		}
		if traits := model.TraitsOf(openFor(t, a.settings, caller, a.env)); traits.Thinks != c.thinks || traits.Terse != c.terse {
			t.Errorf("%s: got %+v", c.name, traits)
		}
	}
}

func TestModelThatThinksUnbiddenIsGivenRoom(t *testing.T) {
	for _, thought := range []string{`"content": "<think>"`, `"content": null, "reasoning_content": "We"`, `"reasoning": "We"`} {
		a := apis()["openai"]
		a.settings.Name, a.settings.APIKeyEnv = "local", ""
		m, _ := a.serve(t, func(w http.ResponseWriter, r *http.Request, attempt int) {
			answer := a.answer
			if attempt <= 2 { // with no word of effort, and with none asked for
				answer = `{"choices": [{"message": {` + thought + `}, "finish_reason": "length"}]}`
			}
			always(200, answer)(w, r, attempt)
		})
		if got, err := m.Complete(t.Context(), question()); got.Text != "no" || !model.TraitsOf(m).Thinks {
			t.Errorf("%s: got %q, %v", thought, got.Text, err)
		}
	}
}

func TestRejectionForAnotherReasonIsReportedAndTeachesNothing(t *testing.T) {
	a := apis()["anthropic"]
	a.settings.Name = "claude-sonnet-5"
	m, _ := a.serve(t, always(400, `{"error": {"message": "Your credit balance is too low."}}`))
	if _, err := m.Complete(t.Context(), question()); err == nil || !strings.Contains(err.Error(), "credit") || model.TraitsOf(m).Thinks {
		t.Errorf("got %v, %+v", err, model.TraitsOf(m))
	}
}
