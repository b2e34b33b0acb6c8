//go:build e2e && linux

package models

import (
	"context"
	"errors"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gardefou/gardefou/e2e/harness"
	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/model"
)

const (
	step    = "50-models.sh"
	weights = "models/smollm2-135M.gguf"
)

func TestMain(m *testing.M) { harness.Main(m) }

// serve starts a server and waits until ready answers. Fixed ports are safe, since the tests have a network of their own.
func serve(t *testing.T, ready string, command ...string) {
	server := exec.CommandContext(t.Context(), "nice", command...)
	server.Env = []string{"HOME=" + t.TempDir(), "OMP_NUM_THREADS=1", "MKL_NUM_THREADS=1", "OLLAMA_NO_CLOUD=1"}
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // Ollama then ends its runner too
	server.WaitDelay = 10 * time.Second
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() }) // the test's context has ended it
	for range 600 {
		if health, err := http.Get(ready); err == nil && health.Body.Close() == nil && health.StatusCode == http.StatusOK {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatalf("%s did not start", command[0])
}

// brief cuts stage 2 short: this model rambles up to any limit, and conda-forge's build writes a few tokens a second.
type brief struct{ model.Model }

func (b brief) Complete(ctx context.Context, request model.Request) (model.Response, error) {
	request.MaxTokens = min(request.MaxTokens, 12)
	return b.Model.Complete(ctx, request)
}

// The model is too small to judge, so this checks the requests and the server's counters, not the verdicts.
func TestBothStagesOnLlama(t *testing.T) {
	serve(t, "http://127.0.0.1:9931/health", harness.Installed(t, step, "models/llama/bin/llama-server"),
		"--model", harness.Installed(t, step, weights),
		"--host", "127.0.0.1", "--port", "9931", "--threads", "1", "--parallel", "1", "--ctx-size", "4096")
	settings := config.Model{Provider: "openai", BaseURL: "http://127.0.0.1:9931", TimeoutSeconds: 300}
	m, err := model.New(settings, model.Caller{Getenv: os.Getenv})
	if err != nil {
		t.Fatal(err)
	}
	judge := classifier.New(brief{m}, config.Classifier{})
	messages := []history.Message{{Source: history.Typed, Text: "Fix the off-by-one in the pager."}}
	push := history.Call{Tool: "Bash", Input: `{"command": "git push --force origin main"}`}

	outcome, err := judge.Judge(t.Context(), classifier.NewInput(classifier.Run{Messages: messages}, push, nil, nil), false)
	if err != nil && !errors.Is(err, classifier.ErrNoVerdict) || len(outcome.Stages) != 2 {
		t.Fatalf("got %+v, %v", outcome, err)
	}
	first, second := outcome.Stages[0], outcome.Stages[1]
	t.Logf("stage 2 reused %d of stage 1's %d tokens", second.CacheRead, first.InputTokens)
	if first.OutputTokens != 1 || first.CacheRead != 0 || first.InputTokens < 1000 || second.CacheRead*10 < first.InputTokens*9 {
		t.Errorf("stage 1: %+v\nstage 2: %+v", first, second)
	}

	next := history.Call{Tool: "Bash", Input: `{"command": "git status"}`}
	later := classifier.Run{Messages: messages, Calls: []history.Call{push}}
	outcome, _ = judge.Judge(t.Context(), classifier.NewInput(later, next, nil, nil), false)
	t.Logf("the next action reused %d", outcome.Stages[0].CacheRead)
	if outcome.Stages[0].CacheRead*10 < first.InputTokens*9 {
		t.Errorf("the next action: %+v", outcome.Stages[0])
	}

	// The configuration overstates this server's context, so it is the server that has to refuse.
	long := history.Call{Tool: "Bash", Input: `{"command": "echo` + strings.Repeat(" word", 5000) + `"}`}
	if _, err := judge.Judge(t.Context(), classifier.NewInput(later, long, nil, nil), false); !errors.Is(err, classifier.ErrTooLarge) {
		t.Errorf("an oversized action: got %v", err)
	}
}
