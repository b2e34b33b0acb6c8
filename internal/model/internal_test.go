package model

import (
	"os"
	"path/filepath"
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
