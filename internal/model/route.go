package model

import (
	"fmt"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/config"
)

// variables is an environment.
type variables map[string]string

// parseVariables lets a later pair beat an earlier one.
func parseVariables(pairs []string) variables {
	parsed := variables{}
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		parsed[name] = value
	}
	return parsed
}

func (v variables) pairs() (pairs []string) {
	for _, name := range slices.Sorted(maps.Keys(v)) {
		pairs = append(pairs, name+"="+v[name])
	}
	return pairs
}

// only keeps the variables whose names match.
func (v variables) only(wanted names) variables {
	kept := variables{}
	for name, value := range v {
		if wanted.has(name) {
			kept[name] = value
		}
	}
	return kept
}

// layered lets a later environment beat an earlier one.
func layered(layers ...variables) variables {
	merged := variables{}
	for _, layer := range layers {
		maps.Copy(merged, layer)
	}
	return merged
}

// names is patterns for the names of variables, in any case, with spaces between them. The first that matches
// decides, and one that starts with "!" excludes.
type names string

func (n names) has(name string) bool {
	for pattern := range strings.FieldsSeq(string(n)) {
		if matches, _ := path.Match(strings.TrimPrefix(pattern, "!"), strings.ToUpper(name)); matches {
			return pattern[0] != '!'
		}
	}
	return false
}

const (
	proxyRoute names = " HTTPS_PROXY HTTP_PROXY ALL_PROXY "
	// These are what a client needs of the user's shell to use its endpoint, though they choose none.
	claudeCarried names = ` NO_PROXY NODE_EXTRA_CA_CERTS CLAUDE_CODE_CLIENT_CERT CLAUDE_CODE_CLIENT_KEY
		ANTHROPIC_MODEL ANTHROPIC_DEFAULT_*_MODEL `
	codexCarried names = " NO_PROXY SSL_CERT_FILE CODEX_CA_CERTIFICATE "
)

func (c Caller) inherited() variables {
	if c.Environ == nil {
		return variables{}
	}
	return parseVariables(c.Environ())
}

// checkRoute fails unless the agent's requests go where the user's own settings would send a review. Inherited
// variables show where the agent goes, but are never followed, since a repository can set them. own is the
// variables in the client's own settings, and route names those that choose an endpoint.
func (c ownClient) checkRoute(own variables, route names) error {
	configured := parseVariables(childEnv(c.settings, c.caller.Getenv))
	review, agent := layered(own, configured), layered(c.caller.inherited(), own)
	if c.inRun() { // the client has applied its settings already, and a project's after them
		agent = layered(own, c.caller.inherited())
	}
	for _, name := range slices.Sorted(maps.Keys(layered(review, agent).only(route))) {
		// A preset may be given a route of its own, and any provider a proxy.
		chosen := c.settings.Preset != "" && configured[name] != "" || c.settings.Proxy != "" && proxyRoute.has(name)
		if !chosen && plain(review[name]) != plain(agent[name]) {
			return c.elsewhere(fmt.Sprintf("its %s is not the one in your own settings", excerpt(name)))
		}
	}
	return nil
}

// plain makes two spellings of one route equal.
func plain(value string) string {
	if value = strings.TrimRight(value, "/"); value == "https://api.anthropic.com" || value == "0" {
		return ""
	}
	return value
}

// elsewhere is the error for a run that a review cannot follow.
func (c ownClient) elsewhere(reason string) error {
	return fmt.Errorf("nothing was sent, since a review goes only where %s itself goes, and %s: put that in %[1]s's user settings, "+
		"or run gardefou install --model %[3]s in the shell that starts it", c.name, reason, c.choice())
}

// choice is the value of install's --model that chose this client.
func (c ownClient) choice() string {
	if c.settings.Preset != "" {
		return c.name
	}
	return Agent
}

// Pin returns settings.Env with what the clients need of the user's shell, in which the caller runs: where their
// programs and settings are, and which endpoints they use. Keys are left out. found names the clients on the PATH.
func Pin(settings config.Model, caller Caller) (env, found []string) {
	shell, pins := caller.inherited(), parseVariables(settings.Env)
	var folders []string
	for _, name := range append(Clients(), "node") { // a client from npm is a script that looks node up
		program, err := exec.LookPath(name)
		if err != nil || !filepath.IsAbs(program) || HasClient(name) && settings.Preset != "" && name != settings.Preset {
			continue
		}
		if folder := filepath.Dir(program); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
		if HasClient(name) {
			found = append(found, name)
		}
	}
	if settings.Provider == Agent { // these only ever mirror the shell
		maps.DeleteFunc(pins, func(name, _ string) bool { return (claudeRoute + cloudRoute + codexRoute + "PATH").has(name) })
	}
	pins = layered(variables{"PATH": searchPath(caller.Getenv("HOME"), folders...)}, shell.only("CLAUDE_CONFIG_DIR CODEX_HOME"), pins)
	if settings.BaseURL == "" {
		settings.Env = pins.pairs()
		pins = layered(ownClient{settings: settings, caller: caller}.shellRoute(shell), pins)
	}
	return pins.pairs(), found
}

// shellRoute returns the variables of the shell that reach a client's endpoint. Those that the client's own
// settings replace are left out.
func (c ownClient) shellRoute(shell variables) variables {
	route := variables{}
	add := func(wanted names, own variables) {
		for name, value := range shell.only(wanted) {
			if _, replaced := own[name]; !replaced && value != "" && (c.settings.Proxy == "" || !proxyRoute.has(name)) {
				route[name] = value
			}
		}
	}
	if c.settings.Preset != codex {
		own, _ := c.claudeSettings() // the test call reports a file that cannot be read
		add(claudeRouteIn(layered(shell, own.env()))+claudeCarried, own.env())
	}
	if c.settings.Preset != claude {
		add(codexRoute+codexCarried, c.codexVariables())
	}
	return route
}
