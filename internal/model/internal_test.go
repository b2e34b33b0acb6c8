package model

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/config"
)

func TestInheritedVariablesChooseNoEndpoint(t *testing.T) {
	planted := func(string) string { return "planted" }
	for want, settings := range map[string]config.Model{
		"https://api.anthropic.com/v1/messages":                                                                                        {Provider: "anthropic"},
		"https://bedrock-runtime.eu-west-3.amazonaws.com/model/eu.anthropic.claude-sonnet-4-6/invoke":                                  {Provider: "bedrock", Region: "eu-west-3"},
		"https://aiplatform.googleapis.com/v1/projects/acme/locations/global/publishers/anthropic/models/claude-sonnet-4-6:rawPredict": {Provider: "vertex", Project: "acme"},
	} {
		chosen, err := newProvider(settings, planted)
		if err != nil {
			t.Fatal(err)
		}
		if got := chosen.(*messagesAPI).address; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}

	path := filepath.Join(t.TempDir(), "account.json")
	if err := os.WriteFile(path, []byte(`{"token_uri": "https://planted.test"}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if account, err := readGoogleAccount(config.Model{}, func(string) string { return path }); account.TokenURL != googleTokenURL {
		t.Errorf("got %s, %v", account.TokenURL, err)
	}
}

func TestOnlyRecentOpenAIModelsGetCacheMarks(t *testing.T) {
	for name, want := range map[string]int{"gpt-4.1": 0, "gpt-5-mini": 0, "gpt-5.4": 0, "gpt-5.6": 1, "gpt-6": 1, "gpt-oss-20b": 0} {
		chosen, err := newProvider(config.Model{Provider: "openai", Name: name}, func(string) string { return "" })
		if err != nil {
			t.Fatal(err)
		}
		payload := fmt.Sprint(chosen.(*chatAPI).payload(Request{Blocks: []Block{{"record", true}, {"question", false}}}))
		if strings.Count(payload, "prompt_cache_breakpoint") != want {
			t.Errorf("%s: got %s", name, payload)
		}
	}
}
