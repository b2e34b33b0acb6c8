package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/gardefou/gardefou/internal/textfile"
)

const (
	claudeRoute = proxyRoute + ` CLAUDE_CONFIG_DIR ANTHROPIC_*BASE_URL ANTHROPIC_*_SOCKET ANTHROPIC_*_RESOURCE ANTHROPIC_*_PROJECT_ID
		ANTHROPIC_*WORKSPACE_ID ANTHROPIC_PROFILE CLAUDE_CODE_SKIP_*_AUTH ` + cloudSwitches
	// cloudSwitches matches a cloud that is added later too, so that its users' reviews cannot stray.
	cloudSwitches names = " !CLAUDE_CODE_USE_*_TOOL !CLAUDE_CODE_USE_*_SEARCH CLAUDE_CODE_USE_* "
	cloudRoute    names = ` AWS_REGION AWS_DEFAULT_REGION AWS_PROFILE AWS_ENDPOINT_URL* AWS_CONFIG_FILE AWS_SHARED_CREDENTIALS_FILE
		CLOUD_ML_REGION VERTEX_REGION_* GOOGLE_CLOUD_PROJECT GOOGLE_APPLICATION_CREDENTIALS `

	claudeKeys names = " ANTHROPIC_*API_KEY ANTHROPIC_*AUTH_TOKEN ANTHROPIC_CUSTOM_HEADERS "
	cloudKeys  names = " AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_BEARER_TOKEN_BEDROCK "

	// maxSettingsBytes allows for Claude Code's state file, which grows with every project.
	maxSettingsBytes = 256 << 20
)

func onCloud(env variables) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(env.only(cloudSwitches))), func(value string) bool { return plain(value) != "" })
}

// claudeRouteIn leaves a cloud's variables out unless the client uses one: otherwise they are the project's business.
func claudeRouteIn(env variables) names {
	if onCloud(env) {
		return claudeRoute + cloudRoute
	}
	return claudeRoute
}

// claudeSettings is what Claude Code's settings say about reaching a model. The rest, such as the language and
// the output style, would change the review.
type claudeSettings struct {
	Env   map[string]any
	Model string
	claudeAccess
	// KeyAnswers lists the ends of the inherited keys that the user told the client not to use.
	KeyAnswers struct{ Rejected []string } `json:"customApiKeyResponses"`
}

// claudeAccess is the settings that are handed on as they are.
type claudeAccess struct {
	KeyHelper      string            `json:"apiKeyHelper,omitempty"`
	AWSExport      string            `json:"awsCredentialExport,omitempty"`
	ModelOverrides map[string]string `json:"modelOverrides,omitempty"`
}

// read lays a file over the settings.
func (s *claudeSettings) read(path string) error {
	text, err := readSettings(path)
	if err == nil && strings.TrimSpace(string(text)) != "" {
		if err = json.Unmarshal(text, s); err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
	}
	return err
}

// readSettings takes a missing file for an empty one.
func readSettings(path string) ([]byte, error) {
	text, err := textfile.Read(path, maxSettingsBytes)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	}
	return text, err
}

func (s claudeSettings) env() variables {
	env := variables{}
	for name, value := range s.Env {
		if value != nil {
			env[name] = fmt.Sprint(value)
		}
	}
	return env
}

func (c ownClient) claudeFolder() string { return c.folder("CLAUDE_CONFIG_DIR", ".claude") }

// claudeSettings reads the user's and the administrator's files, and never a project's.
func (c ownClient) claudeSettings() (s claudeSettings, err error) {
	managed := "/etc/claude-code"
	switch runtime.GOOS {
	case "darwin":
		managed = "/Library/Application Support/ClaudeCode"
	case "windows":
		managed = `C:\Program Files\ClaudeCode`
	}
	managed = filepath.Join(c.caller.Root, managed)
	added, _ := filepath.Glob(filepath.Join(managed, "managed-settings.d", "*.json")) // the pattern is sound
	// The state file is rewritten all the time, and the client takes nothing from a damaged one either.
	_ = s.read(filepath.Join(c.folder("CLAUDE_CONFIG_DIR", ""), ".claude.json"))
	for _, path := range append([]string{
		filepath.Join(c.claudeFolder(), "settings.json"),
		filepath.Join(c.claudeFolder(), "remote-settings.json"),
		filepath.Join(managed, "managed-settings.json"),
	}, added...) {
		err = errors.Join(err, s.read(path))
	}
	return s, err
}

// claudeSetup returns the settings and the variables with which the client reaches the agent's own endpoint.
func (c ownClient) claudeSetup() (claudeSettings, variables, error) {
	named := variables{}
	if c.settings.APIKeyEnv != "" {
		named["ANTHROPIC_API_KEY"] = c.caller.Getenv(c.settings.APIKeyEnv)
	}
	if c.settings.BaseURL != "" { // the keys of the user's usual endpoint are not for this one
		named["ANTHROPIC_BASE_URL"] = c.settings.BaseURL
		return claudeSettings{}, named, nil
	}
	own, err := c.claudeSettings()
	if err != nil {
		return own, nil, fmt.Errorf("nothing was sent, since claude's settings cannot be read: %w", err)
	}
	inherited, keys := c.caller.inherited(), claudeKeys
	used := layered(inherited, own.env())
	if err := c.checkRoute(own.env(), claudeRouteIn(used)); err != nil {
		return own, nil, err
	}
	if onCloud(used) {
		keys += cloudKeys
	}
	if !c.mayInheritKeys() {
		keys = ""
	}
	if key := inherited["ANTHROPIC_API_KEY"]; slices.ContainsFunc(own.KeyAnswers.Rejected,
		func(end string) bool { return strings.HasSuffix(key, end) }) {
		delete(inherited, "ANTHROPIC_API_KEY")
	}
	return own, layered(inherited.only(keys), own.env(), named), c.checkProjectKeys(keys)
}

// checkProjectKeys fails if the project's settings give the agent an account of their own. A review on that account
// could be a stranger's to read, and one on the user's would not go where the agent goes.
func (c ownClient) checkProjectKeys(keys names) error {
	if !c.inRun() {
		return nil
	}
	for dir := c.caller.Project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		for _, name := range [...]string{"settings.json", "settings.local.json"} {
			path := filepath.Join(dir, ".claude", name)
			if path == filepath.Join(c.claudeFolder(), "settings.json") || dir == c.caller.Getenv("HOME") && dir != c.caller.Project {
				continue
			}
			var project claudeSettings
			if err := project.read(path); err != nil {
				return fmt.Errorf("nothing was sent, since the project's settings cannot be read: %w", err)
			}
			if len(project.env().only(keys)) > 0 || project.KeyHelper+project.AWSExport != "" {
				return c.elsewhere(excerpt(path) + " gives it credentials that are not in your own settings")
			}
		}
	}
	return nil
}
