package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/gardefou/gardefou/internal/process"
)

const (
	codexRoute       = proxyRoute + " CODEX_HOME OPENAI_BASE_URL CODEX_OSS_* "
	codexKeys  names = " CODEX_API_KEY OPENAI_API_KEY OPENAI_ORGANIZATION OPENAI_PROJECT "
)

// codexSettings is what Codex's settings say about reaching a model. Codex takes none of it but Model from a project.
type codexSettings struct {
	Model     string                    `toml:"model"`
	Provider  string                    `toml:"model_provider"`
	Providers map[string]map[string]any `toml:"model_providers"`

	OpenAIURL  string `toml:"openai_base_url"`
	ChatGPTURL string `toml:"chatgpt_base_url"`
	AuthStore  string `toml:"cli_auth_credentials_store"`
}

// read lays a file over the settings.
func (s *codexSettings) read(path string) error {
	text, err := readSettings(path)
	if err != nil {
		return err
	}
	below := s.Providers
	s.Providers = map[string]map[string]any{}
	if err := toml.Unmarshal(text, s); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	for name, table := range below {
		maps.Copy(table, s.Providers[name])
		s.Providers[name] = table
	}
	return nil
}

func (c ownClient) codexFolder() string { return c.folder("CODEX_HOME", ".codex") }

// codexVariables returns those that Codex sets for itself when it starts.
func (c ownClient) codexVariables() variables {
	text, _ := readSettings(filepath.Join(c.codexFolder(), ".env")) // Codex goes on without them too
	env := variables{}
	for line := range strings.Lines(string(text)) {
		if name, value, found := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "="); found {
			env[strings.TrimSpace(name)] = strings.Trim(value, ` "'`)
		}
	}
	return env
}

// codexSettings returns the settings with which the client reaches the agent's own endpoint.
func (c ownClient) codexSettings() (s codexSettings, err error) {
	if c.settings.BaseURL != "" {
		table := map[string]any{"name": "configured", "base_url": c.settings.BaseURL}
		if c.settings.APIKeyEnv != "" {
			table["env_key"] = "CODEX_API_KEY"
		}
		return codexSettings{Provider: "configured", Providers: map[string]map[string]any{"configured": table}}, nil
	}
	var started process.Process
	if c.inRun() {
		started = process.Launcher(codex)
	}
	profile, steering := codexFlags(started.Arguments)
	if steering != "" {
		return s, c.elsewhere("it was started with " + excerpt(steering))
	}
	system := filepath.Join(c.caller.Root, "/etc/codex")
	files := []string{filepath.Join(system, "config.toml"), filepath.Join(c.codexFolder(), "config.toml")}
	if profile != "" {
		files = append(files, filepath.Join(c.codexFolder(), filepath.Base(profile)+".config.toml"))
	}
	for _, path := range append(files, filepath.Join(system, "managed_config.toml")) {
		if err := s.read(path); err != nil {
			return s, fmt.Errorf("nothing was sent, since codex's settings cannot be read: %w", err)
		}
	}
	route := codexRoute
	if strings.Contains(s.Provider, "bedrock") {
		route += cloudRoute
	}
	return s, cmp.Or(c.checkRoute(c.codexVariables(), route), c.checkRunProvider(cmp.Or(s.Provider, "openai"), started))
}

// codexFlags finds, in the arguments that Codex was started with, its profile and any that chose another endpoint.
func codexFlags(arguments []string) (profile, steering string) {
	for i, argument := range arguments {
		flag, value, joined := strings.Cut(argument, "=")
		switch {
		case len(argument) > 2 && argument[0] == '-' && argument[1] != '-':
			flag, value = argument[:2], strings.TrimPrefix(argument[2:], "=")
		case !joined && i+1 < len(arguments):
			value = arguments[i+1]
		}
		switch key, _, _ := strings.Cut(value, "="); flag {
		case "-p", "--profile":
			profile = value
		case "--oss", "--local-provider", "--ignore-user-config":
			steering = flag
		case "-c", "--config":
			if says(key, "provider", "base_url", "profile") {
				steering = flag + " " + key
			}
		}
	}
	return profile, steering
}

// checkRunProvider compares the user's provider with the one that Codex recorded for the run, which an editor or
// another front end may have chosen. A run that left no record is known by its command line alone.
func (c ownClient) checkRunProvider(provider string, started process.Process) error {
	if !c.inRun() {
		return nil
	}
	switch recorded, err := c.recordedProvider(); {
	case err != nil && started.Program == "":
		return c.elsewhere("this run has no record of its provider")
	case err == nil && recorded != provider:
		return c.elsewhere(fmt.Sprintf("this run uses the provider %q", excerpt(recorded)))
	}
	return nil
}

func (c ownClient) recordedProvider() (string, error) {
	rollouts, _ := filepath.Glob(filepath.Join(c.codexFolder(), "sessions", "*", "*", "*", "rollout-*-"+c.caller.Run+".jsonl"))
	if len(rollouts) == 0 {
		return "", errors.New("no rollout")
	}
	file, err := os.Open(rollouts[0])
	if err != nil {
		return "", err
	}
	defer file.Close()
	var first struct {
		Payload struct {
			Provider string `json:"model_provider"`
		}
	}
	err = json.NewDecoder(file).Decode(&first)
	return first.Payload.Provider, err
}

// codexAccess turns the settings into overrides and variables. What may be secret goes in a variable, since any
// user of the machine can read a command line.
func (c ownClient) codexAccess(s codexSettings) (overrides []string, env variables, err error) {
	inherited := variables{}
	if c.mayInheritKeys() && c.settings.BaseURL == "" {
		inherited = c.caller.inherited()
	}
	env = inherited.only(codexKeys)
	if strings.Contains(s.Provider, "bedrock") {
		maps.Copy(env, inherited.only(cloudKeys))
	}
	values := map[string]any{
		"model_provider": s.Provider, "openai_base_url": s.OpenAIURL, "chatgpt_base_url": s.ChatGPTURL, "cli_auth_credentials_store": s.AuthStore,
	}
	if table := s.Providers[s.Provider]; table != nil {
		values["model_providers"] = map[string]any{s.Provider: keysToVariables(table, inherited, env)}
	}
	if c.settings.APIKeyEnv != "" {
		env["CODEX_API_KEY"] = c.caller.Getenv(c.settings.APIKeyEnv)
	}
	for _, key := range slices.Sorted(maps.Keys(values)) {
		var line bytes.Buffer
		if values[key] != "" {
			err = errors.Join(err, toml.NewEncoder(&line).SetTablesInline(true).Encode(map[string]any{key: values[key]}))
			overrides = append(overrides, strings.Replace(strings.TrimSpace(line.String()), " = ", "=", 1))
		}
	}
	return overrides, env, err
}

// keysToVariables returns a provider's table without its token and headers. It adds those to env, with the inherited
// variables that the table names.
func keysToVariables(table map[string]any, inherited, env variables) map[string]any {
	table = maps.Clone(table)
	headers := map[string]any{}
	if named, ok := table["env_http_headers"].(map[string]any); ok {
		maps.Copy(headers, named)
	}
	for _, name := range append(slices.Collect(maps.Values(headers)), table["env_key"]) {
		if value, set := inherited[fmt.Sprint(name)]; set {
			env[fmt.Sprint(name)] = value
		}
	}
	literal, _ := table["http_headers"].(map[string]any)
	for header, value := range literal {
		if headers[header] == nil || env[fmt.Sprint(headers[header])] == "" {
			name := fmt.Sprint("GARDEFOU_HEADER_", len(env))
			headers[header], env[name] = name, fmt.Sprint(value)
		}
	}
	if token, ok := table["experimental_bearer_token"].(string); ok && table["env_key"] == nil {
		table["env_key"], env["GARDEFOU_BEARER"] = "GARDEFOU_BEARER", token
	}
	delete(table, "http_headers")
	delete(table, "experimental_bearer_token")
	if len(headers) > 0 {
		table["env_http_headers"] = headers
	}
	return table
}
