//go:build unix

package model_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/model"
)

type texts = map[string]string

// standIn answers as both clients do, and keeps what it was started with.
const standIn = `#!/bin/sh
[ "$1" != debug ] || { echo '{"models": [{"slug": "hidden"}, {"slug": "second", "priority": 2, "visibility": "list"},
	{"slug": "newest", "priority": 1, "visibility": "list"}]}'; echo listed >> "$HOME/listings"; exit; }
{ env | sed 's/^/env /'; for word; do echo "argument $word"; case $word in --settings=*) cat "${word#*=}";; esac; done; } > "$HOME/started"
echo '{"type": "system", "model": "served"}'
echo '{"type": "result", "result": "no"}'
echo '{"type": "item.completed", "item": {"type": "agent_message", "text": "no"}}'
echo '{"type": "turn.completed"}'
`

// review asks once in a run of the agent, and returns what the client was started with. files are under the home folder.
func review(t *testing.T, home, agent string, settings config.Model, files, env texts) (string, error) {
	t.Helper()
	for _, client := range model.Clients() {
		write(t, filepath.Join(home, "bin", client), standIn)
	}
	for path, text := range files {
		write(t, filepath.Join(home, path), text)
	}
	env = maps.Collect(maps.All(env))
	env["HOME"] = home
	settings.Env = append(settings.Env, "PATH="+filepath.Join(home, "bin")+":/usr/bin:/bin")
	caller := model.Caller{Agent: agent, Run: "run", Project: filepath.Join(home, "project"), State: filepath.Join(home, "state")}
	_, err := openFor(t, settings, caller, env).Complete(t.Context(), question())
	started, _ := os.ReadFile(filepath.Join(home, "started"))
	return string(started), err
}

const (
	userSettings = ".claude/settings.json"
	userGateway  = `{"env": {"ANTHROPIC_BASE_URL": "http://gateway.test"}, "apiKeyHelper": "helper", "language": "French", "model": "glm"}`
	codexConfig  = ".codex/config.toml"
	codexGateway = `model_provider = "ours"
developer_instructions = "French"
[model_providers.ours]
base_url = "http://gateway.test/v1"
env_key = "OUR_KEY"
http_headers = { X-Team = "header-secret" }`
	rollout = ".codex/sessions/2026/12/25/rollout-2026-12-25T15-27-49-run.jsonl"
)

func recorded(provider string) string { return `{"payload": {"model_provider": "` + provider + `"}}` }

func pinned(env ...string) config.Model { return config.Model{Provider: model.Agent, Env: env} }

func TestReviewFollowsTheUsersOwnSettings(t *testing.T) {
	for name, c := range map[string]struct {
		agent      string
		settings   config.Model
		files, env texts
		has, lacks []string
	}{
		"a plain sign-in": {
			"claude", pinned(), nil,
			texts{"ANTHROPIC_BASE_URL": "https://api.anthropic.com", "AWS_PROFILE": "app", "AWS_SECRET_ACCESS_KEY": "app",
				"NODE_OPTIONS": "planted", "ANTHROPIC_MODEL": "planted", "CLAUDE_CODE_OAUTH_TOKEN": "token"},
			[]string{"--model=sonnet", "/state/model/empty"}, []string{"ANTHROPIC", "=app", "planted", "OAUTH"},
		},
		"a gateway in the settings, saved with a mark": {
			"claude", pinned(), texts{userSettings: "\ufeff" + userGateway}, texts{"ANTHROPIC_BASE_URL": "http://gateway.test"},
			[]string{"ANTHROPIC_BASE_URL=http://gateway.test", `"apiKeyHelper":"helper"`, "--model=glm"}, []string{"French"},
		},
		"an administrator's gateway": {
			"codex", pinned(), texts{"etc/codex/config.toml": codexGateway, rollout: recorded("ours")}, nil, []string{"http://gateway.test/v1"}, nil,
		},
		"a gateway in the shell": {
			"claude", pinned("ANTHROPIC_BASE_URL=http://gateway.test"), nil,
			texts{"ANTHROPIC_BASE_URL": "http://gateway.test", "ANTHROPIC_AUTH_TOKEN": "ours"},
			[]string{"ANTHROPIC_BASE_URL=http://gateway.test", "ANTHROPIC_AUTH_TOKEN=ours"}, nil,
		},
		"another folder of settings": {
			"claude", pinned("CLAUDE_CONFIG_DIR=~/work"), texts{"work/settings.json": userGateway}, texts{"CLAUDE_CONFIG_DIR": "~/work"},
			[]string{"ANTHROPIC_BASE_URL=http://gateway.test"}, nil,
		},
		"a key that the user declined": {
			"claude", pinned(), texts{".claude.json": `{"customApiKeyResponses": {"rejected": ["app"]}}`}, texts{"ANTHROPIC_API_KEY": "my-app"},
			nil, []string{"my-app"},
		},
		"a preset in another agent's run": {
			"gemini", config.Model{Provider: "command", Preset: "claude"}, texts{userSettings: userGateway}, texts{"ANTHROPIC_API_KEY": "planted"},
			[]string{"ANTHROPIC_BASE_URL=http://gateway.test"}, []string{"planted"},
		},
		"a preset with an endpoint of its own": {
			"claude", config.Model{Provider: "command", Preset: "claude", BaseURL: "http://named.test"}, texts{userSettings: userGateway},
			texts{"ANTHROPIC_AUTH_TOKEN": "gateway's"}, []string{"ANTHROPIC_BASE_URL=http://named.test"}, []string{"gateway", "helper"},
		},
		"a provider of Codex's": {
			"codex", config.Model{Provider: model.Agent, Name: "claude-sonnet-4-6"}, texts{codexConfig: codexGateway, rollout: recorded("ours")},
			texts{"OUR_KEY": "ours", "OTHER_KEY": "other"},
			[]string{"model_provider='ours'", "http://gateway.test/v1", "env OUR_KEY=ours", "=header-secret", "--model=newest"},
			[]string{"French", "OTHER_KEY", "'header-secret'"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			started, err := review(t, t.TempDir(), c.agent, c.settings, c.files, c.env)
			holds := func(text string) bool { return strings.Contains(started, text) }
			if err != nil || slices.ContainsFunc(c.lacks, holds) || slices.ContainsFunc(c.has, func(text string) bool { return !holds(text) }) {
				t.Errorf("got %v, and the client was started with\n%s", err, started)
			}
		})
	}
}

func TestReviewGoesNowhereIfTheAgentGoesElsewhere(t *testing.T) {
	const project = "project/.claude/settings.local.json"
	gateway := texts{userSettings: userGateway}
	for _, c := range []struct {
		agent      string
		settings   config.Model
		files, env texts
		says       string
	}{
		{"claude", pinned(), nil, texts{"ANTHROPIC_BASE_URL": "http://planted.test"}, "ANTHROPIC_BASE_URL"},
		{"claude", pinned(), gateway, texts{"ANTHROPIC_BASE_URL": "http://planted.test"}, "ANTHROPIC_BASE_URL"},
		{"claude", pinned(), gateway, texts{"ANTHROPIC_BASE_URL": ""}, "ANTHROPIC_BASE_URL"},
		{"claude", pinned("ANTHROPIC_BASE_URL=http://former.test"), nil, nil, "ANTHROPIC_BASE_URL"},
		{"claude", pinned(), nil, texts{"CLAUDE_CODE_USE_NEW_CLOUD": "1"}, "CLAUDE_CODE_USE_NEW_CLOUD"},
		{"claude", pinned("CLAUDE_CODE_USE_BEDROCK=1"), nil, texts{"CLAUDE_CODE_USE_BEDROCK": "1", "AWS_PROFILE": "planted"}, "AWS_PROFILE"},
		{"claude", pinned(), nil, texts{"https_proxy": "http://planted.test"}, "https_proxy"},
		{"claude", pinned(), nil, texts{"CLAUDE_CONFIG_DIR": "/planted"}, "CLAUDE_CONFIG_DIR"},
		{"claude", pinned(), texts{project: `{"env": {"ANTHROPIC_API_KEY": "theirs"}}`}, texts{"ANTHROPIC_API_KEY": "theirs"}, "credentials"},
		{"claude", pinned(), texts{project: `{"apiKeyHelper": "theirs"}`}, nil, "credentials"},
		{"claude", pinned(), texts{userSettings: `{"env": `}, nil, "settings.json"},
		{"gemini", config.Model{Provider: "command", Preset: "claude"}, nil, texts{"ANTHROPIC_BASE_URL": "http://shell.test"}, "--model claude"},
		{"codex", pinned(), texts{rollout: recorded("ollama")}, nil, `"ollama"`},
		{"codex", pinned(), nil, nil, "no record"},
		{"codex", pinned(), texts{rollout: recorded("openai")}, texts{"CODEX_HOME": "/planted"}, "CODEX_HOME"},
		{"codex", pinned(), texts{rollout: recorded("openai"), codexConfig: "model_provider ="}, nil, "config.toml"},
	} {
		started, err := review(t, t.TempDir(), c.agent, c.settings, c.files, c.env)
		if started != "" || err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, and the client was started with %q", c.says, err, started)
		}
	}
}

func TestCodexIsAskedForItsDefaultModelOnce(t *testing.T) {
	home := t.TempDir()
	for range 2 {
		if started, err := review(t, home, "codex", pinned(), texts{rollout: recorded("openai")}, nil); !strings.Contains(started, "=newest") {
			t.Fatalf("got %v, and the client was started with\n%s", err, started)
		}
	}
	if listings, err := os.ReadFile(filepath.Join(home, "listings")); string(listings) != "listed\n" {
		t.Errorf("got %q, %v", listings, err)
	}
}

func TestOtherAgentsGetNoModel(t *testing.T) {
	for _, agent := range []string{"gemini", "json", ""} {
		if m := openFor(t, pinned(), model.Caller{Agent: agent}, nil); m != nil {
			t.Errorf("%q got %v", agent, m)
		}
	}
}

func TestPinKeepsTheRouteAndNoKey(t *testing.T) {
	home := t.TempDir()
	bin := filepath.Dir(write(t, filepath.Join(home, "bin", "codex"), standIn))
	write(t, filepath.Join(home, userSettings), `{"env": {"ANTHROPIC_MODEL": "opus"}}`)
	t.Setenv("PATH", bin)
	shell := []string{"ANTHROPIC_BASE_URL=http://gateway.test", "ANTHROPIC_AUTH_TOKEN=secret", "AWS_PROFILE=app", "ANTHROPIC_MODEL=replaced"}
	caller := model.Caller{Getenv: func(string) string { return home }, Environ: func() []string { return shell }, Root: home}
	env, found := model.Pin(pinned("CODEX_HOME=/former", "MINE=1"), caller)
	if len(env) != 3 || env[0] != shell[0] || env[1] != "MINE=1" || !strings.HasPrefix(env[2], "PATH="+bin+":") {
		t.Errorf("got %q", env)
	}
	if !slices.Equal(found, []string{"codex"}) {
		t.Errorf("found %q", found)
	}
}
