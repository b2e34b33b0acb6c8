package model

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/config"
)

func TestAddressesComeFromTheSettingsAlone(t *testing.T) {
	const bedrock, vertex = ".amazonaws.com/model/", "/publishers/anthropic/models/claude-sonnet-4-6:rawPredict"
	inRegion := func(region, name string) config.Model {
		return config.Model{Provider: "bedrock", Region: region, Name: name}
	}
	onVertex := func(region string) config.Model {
		return config.Model{Provider: "vertex", Project: "acme", Region: region, APIKeyEnv: "TOKEN"}
	}
	for _, c := range []struct {
		settings config.Model
		want     string
	}{
		{config.Model{Provider: "anthropic"}, "https://api.anthropic.com/v1/messages"},
		{inRegion("eu-west-3", ""), "https://bedrock-runtime.eu-west-3" + bedrock + "eu.anthropic.claude-sonnet-4-6/invoke"},
		{inRegion("ap-northeast-1", "claude-haiku-4-5"), bedrock + "jp.anthropic.claude-haiku-4-5-20251001-v1%3A0/invoke"},
		{inRegion("ap-southeast-2", "claude-opus-4-6"), bedrock + "au.anthropic.claude-opus-4-6-v1/invoke"},
		{inRegion("us-east-1", "claude-sonnet-4-5-20250929"), bedrock + "us.anthropic.claude-sonnet-4-5-20250929-v1%3A0/invoke"},
		{inRegion("sa-east-1", "claude-unheard-of-9"), bedrock + "global.anthropic.claude-unheard-of-9/invoke"},
		{onVertex(""), "https://aiplatform.googleapis.com/v1/projects/acme/locations/global" + vertex},
		{onVertex("eu"), "https://aiplatform.eu.rep.googleapis.com/v1/projects/acme/locations/eu" + vertex},
		{onVertex("us-east5"), "https://us-east5-aiplatform.googleapis.com/v1/projects/acme/locations/us-east5" + vertex},
	} {
		var sent recorder
		chosen, err := providerOn(&Client{&http.Client{Transport: &sent}}, c.settings, Caller{Getenv: func(string) string { return "planted" }})
		if err != nil {
			t.Fatal(err)
		}
		if _, err := chosen.Complete(t.Context(), Request{}); !strings.HasSuffix(sent.address, c.want) {
			t.Errorf("got %s, %v, want %s", sent.address, err, c.want)
		}
	}
}

// recorder stands in for the network.
type recorder struct{ address string }

func (r *recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	r.address = request.URL.String()
	return &http.Response{StatusCode: http.StatusNotFound, Body: http.NoBody}, nil
}

func TestInheritedGoogleAccountChoosesNoEndpoint(t *testing.T) {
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
		chat := chatAPI{name: name, marks: takesCacheMarks(name)}
		payload := fmt.Sprint(chat.payload(Request{Blocks: []Block{{"record", true}, {"question", false}}}))
		if strings.Count(payload, "prompt_cache_breakpoint") != want {
			t.Errorf("%s: got %s", name, payload)
		}
	}
}

func TestCodexFlagsThatChooseAnEndpoint(t *testing.T) {
	for line, want := range map[string][2]string{
		"codex exec -m gpt-6-sol -c features.x=false fix": {"", ""},
		"codex -p work":                               {"work", ""},
		"codex exec --profile=work":                   {"work", ""},
		"codex -pwork --oss":                          {"work", "--oss"},
		"codex -c openai_base_url=http://127.0.0.1:1": {"", "-c openai_base_url"},
		"codex --config=model_provider=local":         {"", "--config model_provider"},
		"codex -cmodel_providers.a.base_url=x":        {"", "-c model_providers.a.base_url"},
	} {
		if profile, steering := codexFlags(strings.Fields(line)); [2]string{profile, steering} != want {
			t.Errorf("%s: got %q and %q", line, profile, steering)
		}
	}
}
