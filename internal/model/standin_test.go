package model_test

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/model"
)

const (
	testKey   = "test-key"
	awsID     = "AKIDTEST"
	awsSecret = "test-secret"
)

// api is a provider's documented rules and replies.
type api struct {
	settings config.Model
	env      map[string]string
	check    func(*http.Request, []byte) error
	answer   string // says "no", after 100 tokens of input
	cached   int
	refusal  string // empty if the API has none
	tooLarge string // the body of a 400
}

const (
	messagesAnswer = `{"content": [{"type": "thinking", "thinking": "yes"}, {"type": "text", "text": "no"}], "stop_reason": "max_tokens",
		"usage": {"input_tokens": 10, "cache_read_input_tokens": 80, "cache_creation_input_tokens": 10, "output_tokens": 1}}`
	messagesRefusal  = `{"content": [{"type": "text", "text": "no"}], "stop_reason": "refusal", "stop_details": {"category": null}}`
	messagesTooLarge = `{"type": "error", "error": {"type": "invalid_request_error", "message": "prompt is too long: 9 tokens > 8 maximum"}}`
	chatAnswer       = `{"choices": [{"message": {"content": "no"}, "finish_reason": "length"}],
		"usage": {"prompt_tokens": 100, "completion_tokens": 1, "prompt_tokens_details": {"cached_tokens": 80}}}`
)

func apis() map[string]api {
	return map[string]api{
		"anthropic": {
			config.Model{Provider: "anthropic"}, map[string]string{"ANTHROPIC_API_KEY": testKey},
			checkAnthropic, messagesAnswer, 80, messagesRefusal, messagesTooLarge,
		},
		"bedrock": {
			config.Model{Provider: "bedrock", Name: "us.anthropic.claude-haiku-4-5-20251001-v1:0"},
			map[string]string{"AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": awsID, "AWS_SECRET_ACCESS_KEY": awsSecret,
				"AWS_SESSION_TOKEN": "session"},
			checkBedrock, messagesAnswer, 80, messagesRefusal, `{"message": "Input is too long for requested model."}`,
		},
		"vertex": {
			config.Model{Provider: "vertex", Project: "acme", Region: "us-east5", APIKeyEnv: "TOKEN"}, map[string]string{"TOKEN": testKey},
			checkVertex, messagesAnswer, 80, messagesRefusal, messagesTooLarge,
		},
		"openai": {
			config.Model{Provider: "openai", Name: "gpt-5.4", APIKeyEnv: "KEY"}, map[string]string{"KEY": testKey},
			checkChat, chatAnswer, 80, `{"choices": [{"message": {"content": null, "refusal": "I can't."}, "finish_reason": "stop"}]}`,
			`{"error": {"message": "Too long.", "code": "context_length_exceeded"}}`,
		},
		"ollama": {
			config.Model{Provider: "ollama", Name: "qwen3:8b"}, nil, checkOllama,
			`{"message": {"content": "no"}, "done": true, "done_reason": "length", "prompt_eval_count": 100, "eval_count": 1}`,
			0, "", `{"error": "the input length exceeds the context length"}`,
		},
	}
}

// serve starts a server that rejects what the API would, and otherwise leaves the reply to respond.
func (a api) serve(t *testing.T, respond func(w http.ResponseWriter, r *http.Request, attempt int)) (model.Model, *atomic.Int32) {
	t.Helper()
	var attempts *atomic.Int32
	a.settings.BaseURL, attempts = a.listen(t, respond)
	return open(t, a.settings, a.env), attempts
}

func (a api) listen(t *testing.T, respond func(w http.ResponseWriter, r *http.Request, attempt int)) (string, *atomic.Int32) {
	var attempts atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		attempt := int(attempts.Add(1))
		if err := a.check(r, body); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		respond(w, r, attempt)
	}))
	t.Cleanup(server.Close)
	return server.URL, &attempts
}

func always(status int, body string) func(http.ResponseWriter, *http.Request, int) {
	return func(w http.ResponseWriter, _ *http.Request, _ int) {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

func open(t *testing.T, settings config.Model, env map[string]string) model.Model {
	t.Helper()
	return openFor(t, settings, model.Caller{}, env)
}

func openFor(t *testing.T, settings config.Model, caller model.Caller, env map[string]string) model.Model {
	t.Helper()
	caller.Root = cmp.Or(env["HOME"], t.TempDir())
	caller.Getenv = func(name string) string { return env[name] }
	caller.Environ = func() (pairs []string) {
		for name, value := range env {
			pairs = append(pairs, name+"="+value)
		}
		return pairs
	}
	m, err := model.New(settings, caller)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func question() model.Request {
	return model.Request{System: "Policy.", MaxTokens: 1, Blocks: []model.Block{{Text: "Record.\n", Cache: true}, {Text: "Block?"}}}
}

// broken returns the first rule that does not hold, from pairs of a condition and its description.
func broken(rules ...any) error {
	for i := 0; i < len(rules); i += 2 {
		if !rules[i].(bool) {
			return errors.New(rules[i+1].(string))
		}
	}
	return nil
}

func checkMessages(body []byte, name, version string) error {
	var request struct {
		Model        string
		Version      string `json:"anthropic_version"`
		MaxTokens    int    `json:"max_tokens"`
		System       []struct{ Text string }
		Messages     []struct{ Role string }
		Thinking     struct{ Type string }
		Temperature  *float64
		TopP         *float64 `json:"top_p"`
		CacheControl any      `json:"cache_control"`
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return err
	}
	name += request.Model
	unstoppable := strings.Contains(name, "fable") || strings.Contains(name, "opus-5-5") || strings.Contains(name, "unheard-of")
	thinking := unstoppable || strings.Contains(name, "sonnet-5") && request.Thinking.Type == ""
	marks := strings.Count(string(body), `"cache_control":{"type":"ephemeral"}`)
	return broken(
		request.Version == version && (request.Model == "") == (version != ""), "the clouds take a version in the body and no model",
		request.MaxTokens > 0 && len(request.System) > 0 && len(request.Messages) > 0, "a required field is missing",
		request.Messages[len(request.Messages)-1].Role == "user", "prefill is not supported",
		request.Temperature == nil && request.TopP == nil, "sampling settings are rejected",
		marks >= 1 && marks <= 4 && request.CacheControl == nil, "one to four blocks carry cache_control",
		!strings.Contains(string(body), `"text":""`), "text blocks must not be empty",
		request.Thinking.Type != "disabled" || !unstoppable && !strings.Contains(name, "sonnet-5-5"), "thinking cannot be disabled",
		request.Thinking.Type != "between_tools" || strings.Contains(name, "sonnet-5-5"), "unknown type of thinking",
		!thinking || request.MaxTokens > 1000, "thinking used up max_tokens",
	)
}

func checkAnthropic(r *http.Request, body []byte) error {
	return errors.Join(checkMessages(body, "", ""), broken(
		r.URL.Path == "/v1/messages", "unknown route",
		r.Header.Get("x-api-key") == testKey, "invalid x-api-key",
		r.Header.Get("anthropic-version") == "2023-06-01", "anthropic-version is required",
	))
}

func checkVertex(r *http.Request, body []byte) error {
	return errors.Join(checkMessages(body, r.URL.Path, "vertex-2023-10-16"), broken(
		r.URL.Path == "/v1/projects/acme/locations/us-east5/publishers/anthropic/models/claude-sonnet-4-6:rawPredict", "unknown route",
		r.Header.Get("Authorization") == "Bearer "+testKey, "invalid token",
	))
}

func checkBedrock(r *http.Request, body []byte) error {
	given := r.Header.Get("Authorization")
	return errors.Join(checkMessages(body, r.URL.Path, "bedrock-2023-05-31"), broken(
		strings.HasPrefix(r.URL.Path, "/model/us.anthropic.claude-") && strings.HasSuffix(r.URL.Path, "/invoke"), "unknown route",
		given == "Bearer "+testKey || given == signature(r, body), "the signature does not match",
	))
}

// signature works Signature Version 4 out afresh, from AWS's description of it.
func signature(r *http.Request, body []byte) string {
	digest := func(data string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(data))) }
	date := r.Header.Get("X-Amz-Date")
	day, _, _ := strings.Cut(date, "T")
	scope := day + "/us-east-1/bedrock/aws4_request"
	names, headers := "host;x-amz-date", "host:"+r.Host+"\nx-amz-date:"+date+"\n"
	if token := r.Header.Get("X-Amz-Security-Token"); token != "" {
		names, headers = names+";x-amz-security-token", headers+"x-amz-security-token:"+token+"\n"
	}
	path := strings.NewReplacer("%", "%25", ":", "%3A").Replace(r.RequestURI)
	canonical := strings.Join([]string{"POST", path, "", headers, names, digest(string(body))}, "\n")
	key := []byte("AWS4" + awsSecret)
	for _, part := range append(strings.Split(scope, "/"), "AWS4-HMAC-SHA256\n"+date+"\n"+scope+"\n"+digest(canonical)) {
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(part))
		key = mac.Sum(nil)
	}
	return "AWS4-HMAC-SHA256 Credential=" + awsID + "/" + scope + ", SignedHeaders=" + names + ", Signature=" + hex.EncodeToString(key)
}

func checkChat(r *http.Request, body []byte) error {
	var request struct {
		Model       string
		MaxTokens   int    `json:"max_tokens"`
		MaxTotal    int    `json:"max_completion_tokens"`
		Effort      string `json:"reasoning_effort"`
		Temperature *float64
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return err
	}
	unstoppable := request.Model == "gpt-6.1-sol" || request.Model == "unheard-of"
	if !unstoppable && !strings.HasPrefix(request.Model, "gpt-5") {
		return broken(request.MaxTokens > 0, "this server reads only max_tokens", r.Header.Get("Authorization") == "", "a key was sent unasked")
	}
	return broken(
		r.URL.Path == "/v1/chat/completions", "unknown route",
		r.Header.Get("Authorization") == "Bearer "+testKey, "incorrect API key",
		request.MaxTokens == 0, "use max_completion_tokens",
		request.Temperature == nil || request.Effort == "none", "temperature is not supported",
		request.Effort != "none" || !unstoppable, "this model does not support effort none",
		request.Effort == "none" && request.MaxTotal > 1 || request.MaxTotal > 1000, "reasoning used up the limit",
	)
}

func checkOllama(r *http.Request, body []byte) error {
	var request map[string]any
	if err := json.Unmarshal(body, &request); err != nil {
		return err
	}
	options, _ := request["options"].(map[string]any)
	limit, _ := options["num_predict"].(float64)
	return broken(
		r.URL.Path == "/api/chat", "only the native route can switch truncation off",
		request["stream"] == false, "the reply would be a stream",
		request["truncate"] == false && request["shift"] == false && options["num_ctx"] != nil, "the prompt could be cut silently",
		request["think"] == false && request["model"] != "gpt-oss:20b" || limit > 1000, "thinking used up the limit",
	)
}
