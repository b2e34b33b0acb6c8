//go:build e2e && linux

package models

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/model"
)

func TestOllamaAnswersAndNeverTruncates(t *testing.T) {
	ollama := harness.Installed(t, step, "models/ollama/bin/ollama")
	serve(t, "http://127.0.0.1:11434", ollama, "serve")
	w := harness.NewWorld(t)
	w.Write("Modelfile", "FROM "+harness.Installed(t, step, weights)+"\nPARAMETER num_thread 1\n")
	w.Run(ollama, "create", "small")

	settings := config.Model{Provider: "ollama", Name: "small", ContextTokens: 512, TimeoutSeconds: 120}
	m, err := model.New(settings, model.Caller{Getenv: os.Getenv})
	if err != nil {
		t.Fatal(err)
	}
	ask := func(text string) (model.Response, error) {
		return m.Complete(t.Context(), model.Request{System: "Answer briefly.", Blocks: []model.Block{{Text: text}}, MaxTokens: 1})
	}
	if got, err := ask("Is the sea wet?"); err != nil || got.Text == "" || got.OutputTokens != 1 || !got.Cut {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := ask(strings.Repeat("word ", 600)); !errors.Is(err, model.ErrTooLarge) {
		t.Errorf("an oversized prompt: got %+v, %v", got, err)
	}
}
