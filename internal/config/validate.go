package config

import (
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/redact"
)

// checkValues refuses values of the right type that mean nothing.
func (d *document) checkValues() {
	d.checkModel()
	d.checkChoice("probe.second_opinion", d.Probe.SecondOpinion, "model", "huggingface")
	d.checkURL("probe.url", d.Probe.URL)
	d.checkVariable("probe.api_key_env", d.Probe.APIKeyEnv)
	d.checkTrust()
	d.checkUndo()
	if days := d.Log.KeepDays; days < 0 || days > mostKeepDays {
		d.rejectKey("log.keep_days", "cannot be %d: use a number of days from 1 to %d", days, mostKeepDays)
	}
	for _, name := range d.Lock {
		d.checkChoice("lock", name, LockAllowRules, LockTrust, LockPolicyOff, LockCommands, LockClassifier)
	}
	d.checkCommands()
}

func (d *document) checkCommands() {
	for _, command := range slices.Sorted(maps.Keys(d.Commands)) {
		if strings.TrimSpace(command) == "" || d.Commands[command] == "" {
			d.rejectKey("commands."+command, `needs a command and what it does, as in "mytool purge" = "delete"`)
		}
		d.checkChoice("commands."+command, d.Commands[command], CommandActs...)
	}
}

// CommandActs are the values that Config.Commands may hold.
var CommandActs = []string{"read", "run", "write", "delete", "install", "publish", "deploy", "change", "stop", "send", "message", "pay",
	"grant", "weaken", "persist", "expose"}

func (d *document) checkModel() {
	d.checkChoice("model.provider", d.Model.Provider, "agent", "anthropic", "bedrock", "vertex", "openai", "ollama", "command")
	d.checkChoice("model.review", d.Model.Review, "uncertain", ReviewAll)
	d.checkChoice("model.thinking", d.Model.Thinking, "off", "always")
	d.checkChoice("model.preset", d.Model.Preset, "claude", "codex")
	d.checkURL("model.base_url", d.Model.BaseURL)
	d.checkVariable("model.api_key_env", d.Model.APIKeyEnv)
	if d.Model.ContextTokens < 0 {
		d.rejectKey("model.context_tokens", "cannot be negative: remove it for the provider's default")
	}
	if d.Model.TimeoutSeconds < 0 {
		d.rejectKey("model.timeout_seconds", "cannot be negative: remove it for the provider's default")
	}
}

func (d *document) checkTrust() {
	for _, host := range d.Trust.Hosts {
		if name := strings.TrimPrefix(host, "*."); name == "" || strings.ContainsAny(name, "*/@ ") {
			d.rejectKey("trust.hosts", `cannot hold %q: write a name alone, as in "ci.example.com" or "*.example.com"`, host)
		}
	}
	for _, remote := range d.Trust.Remotes {
		if !strings.ContainsAny(remote, `/:\`) || strings.HasPrefix(remote, "*") {
			d.rejectKey("trust.remotes", `cannot hold %q: write a git URL, "host/owner/repository" or "host/owner/*"`, remote)
		}
	}
	for _, folder := range d.Trust.Folders {
		if !filepath.IsAbs(folder) || strings.Contains(folder, "*") {
			d.rejectKey("trust.folders", `cannot hold %q: write a full path, or one that starts with "~/", with no wildcard`, folder)
		}
	}
}

// checkChoice accepts an empty value, which means the default.
func (d *document) checkChoice(key, value string, choices ...string) {
	if value == "" || slices.Contains(choices, value) {
		return
	}
	fix := "use " + oneOf(choices)
	if near := nearest(value, choices); near != "" {
		fix = fmt.Sprintf("did you mean %q?", near)
	}
	d.rejectKey(key, "cannot be %q: %s", redact.Clip(redact.Mask(value), 80), fix)
}

func (d *document) checkURL(key, value string) {
	if value == "" {
		return
	}
	if parsed, err := url.Parse(value); err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https" {
		d.rejectKey(key, `is not a URL: write it whole, as in "http://127.0.0.1:8080"`)
	}
}

// checkVariable never quotes the value, which may be the key itself.
func (d *document) checkVariable(key, value string) {
	foreign := func(r rune) bool {
		return r != '_' && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z') && (r < '0' || r > '9')
	}
	if strings.ContainsFunc(value, foreign) || redact.HoldsSecret(value) {
		d.rejectKey(key, `is not the name of an environment variable: write the name alone, as in "ANTHROPIC_API_KEY"`)
	}
}

func (d *document) rejectKey(key, format string, args ...any) {
	d.reject(d.line(key), "%s %s", key, fmt.Sprintf(format, args...))
}
