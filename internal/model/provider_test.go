package model_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/model"
)

func forEachAPI(t *testing.T, test func(*testing.T, api)) {
	for name, a := range apis() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, a)
		})
	}
}

func TestAnswerAndUsageAreRead(t *testing.T) {
	forEachAPI(t, func(t *testing.T, a api) {
		m, _ := a.serve(t, always(200, a.answer))
		got, err := m.Complete(t.Context(), question())
		if err != nil || got.Text != "no" || !got.Cut || got.Model == "" || got.InputTokens != 100 || got.OutputTokens != 1 ||
			got.CacheRead != a.cached {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestFailuresGiveNoAnswer(t *testing.T) {
	forEachAPI(t, func(t *testing.T, a api) {
		for _, c := range []struct {
			name     string
			status   int
			body     string
			attempts int32
			is       error
			says     string
		}{
			{"rate limit", 429, `{"error": {"type": "rate_limit_error", "message": "Slow\u001b[2J down"}}`, 3, nil, `429: Slow\x1b[2J down`},
			{"overloaded", 529, `{"error": {"type": "overloaded_error", "message": "Overloaded"}}`, 3, nil, "529: Overloaded"},
			{"spend cap", 429, `{"error": {"details": {"error_code": "enforced_spend_limit_reached"}}}`, 1, nil, "429"},
			{"bad key", 401, `{"error": "unauthorized"}`, 1, nil, "check the key"},
			{"long prompt", 400, a.tooLarge, 1, model.ErrTooLarge, ""},
			{"large request", 413, "", 1, model.ErrTooLarge, ""},
			{"refusal", 200, a.refusal, 1, model.ErrRefused, ""},
			{"empty object", 200, "{}", 1, nil, "the reply"},
			{"web page", 200, "<html>", 3, nil, "not the API's JSON"},
		} {
			if c.is == model.ErrRefused && c.body == "" {
				continue
			}
			m, attempts := a.serve(t, always(c.status, c.body))
			got, err := m.Complete(t.Context(), question())
			if err == nil || c.is != nil && !errors.Is(err, c.is) || !strings.Contains(err.Error(), c.says) || got.Text != "" ||
				attempts.Load() != c.attempts {
				t.Errorf("%s: got %q, %v after %d attempts", c.name, got.Text, err, attempts.Load())
			}
		}
	})
}

func TestCutBodyIsNoAnswer(t *testing.T) {
	forEachAPI(t, func(t *testing.T, a api) {
		m, _ := a.serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
			w.Header().Set("Content-Length", strconv.Itoa(len(a.answer)))
			_, _ = io.WriteString(w, a.answer[:len(a.answer)-20])
		})
		if got, err := m.Complete(t.Context(), question()); !errors.Is(err, io.ErrUnexpectedEOF) || got.Text != "" {
			t.Errorf("got %q, %v", got.Text, err)
		}
	})
}

func TestStallEndsAtTheDeadline(t *testing.T) {
	forEachAPI(t, func(t *testing.T, a api) {
		m, _ := a.serve(t, func(w http.ResponseWriter, r *http.Request, _ int) {
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		})
		ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
		defer cancel()
		if _, err := m.Complete(ctx, question()); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
	})
}

func TestRetryWaitsAsTold(t *testing.T) {
	forEachAPI(t, func(t *testing.T, a api) {
		m, attempts := a.serve(t, func(w http.ResponseWriter, r *http.Request, attempt int) {
			if attempt > 1 {
				always(200, a.answer)(w, r, attempt)
				return
			}
			w.Header().Set("Retry-After", "0.3")
			w.WriteHeader(429)
		})
		started := time.Now()
		got, err := m.Complete(t.Context(), question())
		if took := time.Since(started); got.Text != "no" || attempts.Load() != 2 || took < 300*time.Millisecond {
			t.Errorf("got %q, %v after %d attempts and %v", got.Text, err, attempts.Load(), took)
		}
	})
}

func TestNoRetryPastTheDeadlineOrAgainstAdvice(t *testing.T) {
	for _, header := range [][2]string{
		{"Retry-After", "3600"}, {"Retry-After", "1e30"}, {"Retry-After-Ms", "3600000"}, {"X-Should-Retry", "false"},
		{"Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)},
	} {
		m, attempts := apis()["anthropic"].serve(t, func(w http.ResponseWriter, _ *http.Request, _ int) {
			w.Header().Set(header[0], header[1])
			w.WriteHeader(529)
		})
		if _, err := m.Complete(t.Context(), question()); err == nil || !strings.Contains(err.Error(), "529") || attempts.Load() != 1 {
			t.Errorf("%v: got %v after %d attempts", header, err, attempts.Load())
		}
	}
}

func TestLocalServerGetsNoKeyUnasked(t *testing.T) {
	a := apis()["openai"]
	a.settings, a.env = config.Model{Provider: "openai"}, map[string]string{"OPENAI_API_KEY": testKey}
	m, _ := a.serve(t, always(200,
		`{"choices": [{"message": {"content": "<think>yes</think>no"}, "finish_reason": "stop"}], "timings": {"cache_n": 7}}`))
	if got, err := m.Complete(t.Context(), question()); got.Text != "no" || got.CacheRead != 7 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestCompatibleServersAreRead(t *testing.T) {
	a := apis()["openai"]
	m, _ := a.serve(t, always(200, `{"choices": [{"finish_reason": "stop", "message": {"content": [
		{"type": "thinking", "thinking": [{"type": "text", "text": "yes"}]}, {"type": "text", "text": "n"}, {"type": "text", "text": "o"}]}}]}`))
	if got, err := m.Complete(t.Context(), question()); got.Text != "no" {
		t.Errorf("a list of parts: got %q, %v", got.Text, err)
	}
	m, _ = a.serve(t, always(400, `[{"error": {"code": 400, "message": "The input token count exceeds the maximum allowed."}}]`))
	if _, err := m.Complete(t.Context(), question()); !errors.Is(err, model.ErrTooLarge) || !strings.Contains(err.Error(), "400: The input") {
		t.Errorf("an error in a list: got %v", err)
	}
}

func TestOllamaThatTruncatedIsNotBelieved(t *testing.T) {
	a := apis()["ollama"]
	a.settings.ContextTokens = 100
	m, _ := a.serve(t, always(200, a.answer))
	if _, err := m.Complete(t.Context(), question()); !errors.Is(err, model.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	bare := model.Caller{Getenv: func(string) string { return "" }, Agent: "claude"}
	for says, settings := range map[string]config.Model{
		"unknown provider":  {Provider: "claude"},
		"base_url":          {Provider: "anthropic", BaseURL: "localhost:8080"},
		"proxy":             {Provider: "anthropic", Proxy: "squid"},
		"unknown thinking":  {Provider: "anthropic", Thinking: "on"},
		"negative":          {Provider: "anthropic", TimeoutSeconds: -1},
		"needs a region":    {Provider: "bedrock"},
		"may hold only":     {Provider: "bedrock", Region: "x.example/"},
		"needs a project":   {Provider: "vertex"},
		"ollama list":       {Provider: "ollama"},
		"of a local server": {Provider: "openai"},
		"needs a command":   {Provider: "command"},
		"remove base_url":   {Provider: "agent", BaseURL: "http://127.0.0.1:1"},
		"unknown preset":    {Provider: "command", Preset: "gemini"},
		"NAME=value":        {Provider: "command", Preset: "claude", Env: []string{"PATH"}},
	} {
		if m, err := model.New(settings, bare); m != nil || err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v", says, err)
		}
	}
	if m, err := model.New(config.Model{}, bare); m != nil || err != nil {
		t.Errorf("no provider: got %v, %v", m, err)
	}
}
