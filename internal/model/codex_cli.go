package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const defaultCodexName = "gpt-5.5"

// codexCatalog describes the model to Codex as one that takes no tools. Codex's own catalog gives each model
// tools that no setting switches off.
const codexCatalog = `{"models": [{"slug": %q, "display_name": "classifier", "base_instructions": "",
"shell_type": "disabled", "experimental_supported_tools": [], "supports_parallel_tool_calls": false,
"supported_reasoning_levels": [], "support_verbosity": false, "supported_in_api": true,
"visibility": "hide", "priority": 0, "truncation_policy": {"mode": "bytes", "limit": 10000}}]}`

// askCodex runs "codex exec" on the user's own sign-in, with no tools, hooks or configuration.
func (c command) askCodex(ctx context.Context, request Request) (Response, error) {
	output, err := program{
		command: slices.Concat(c.settings.Command, c.codexArguments()),
		env:     childEnv(c.settings, c.getenv, c.key("CODEX_API_KEY")...),
		// The client attaches any skill that a prompt names as $name.
		stdin: strings.ReplaceAll(request.turn(), "$", `\u0024`),
		files: map[string]string{"system.txt": request.System, "catalog.json": fmt.Sprintf(codexCatalog, c.settings.Name)},
	}.run(ctx)
	for response, lines := (Response{}), json.NewDecoder(strings.NewReader(output)); ; {
		var event struct {
			Type  string
			Item  struct{ Type, Text string }
			Error struct{ Message string }
			Usage struct {
				Input      int `json:"input_tokens"`
				Output     int `json:"output_tokens"`
				CacheRead  int `json:"cached_input_tokens"`
				CacheWrite int `json:"cache_write_input_tokens"`
			}
		}
		if lines.Decode(&event) != nil {
			break
		}
		switch used := event.Usage; {
		case event.Type == "item.completed" && event.Item.Type == "agent_message":
			response.Text = event.Item.Text
		case event.Type == "turn.failed":
			return Response{}, fmt.Errorf("codex failed: %s", excerpt(event.Error.Message))
		case event.Type == "turn.completed" && err == nil:
			response.InputTokens, response.OutputTokens = used.Input, used.Output
			response.CacheRead, response.CacheWrite = used.CacheRead, used.CacheWrite
			return response, nil
		}
	}
	if err == nil {
		err = errors.New("codex ended without finishing its answer")
	}
	return Response{}, err
}

func (c command) codexArguments() []string {
	effort := "none"
	if c.traits.Thinks {
		effort = "low"
	}
	overrides := []string{
		"model_catalog_json=../catalog.json", "model_instructions_file=../system.txt", "model_reasoning_effort=" + effort,
		"approval_policy=never", "web_search=disabled", "agents.enabled=false", "analytics.enabled=false",
		"tools.experimental_request_user_input.enabled=false", "skills.include_instructions=false", "project_doc_max_bytes=0",
		"include_permissions_instructions=false", "include_environment_context=false",
	}
	for _, feature := range [...]string{"hooks", "shell_tool", "apps", "plugins", "multi_agent", "image_generation", "view_image", "goals", "sleep_tool"} {
		overrides = append(overrides, "features."+feature+"=false")
	}
	if c.settings.BaseURL != "" {
		overrides = append(overrides, "model_provider=configured",
			"model_providers.configured.name=configured", "model_providers.configured.base_url="+c.settings.BaseURL)
		if c.settings.APIKeyEnv != "" {
			overrides = append(overrides, "model_providers.configured.env_key=CODEX_API_KEY")
		}
	}
	arguments := []string{
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules",
		"--sandbox=read-only", "--model=" + c.settings.Name,
	}
	for _, override := range overrides {
		arguments = append(arguments, "-c", override)
	}
	return append(arguments, "-")
}
