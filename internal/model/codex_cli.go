package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// codexCatalog describes the model to Codex as one that takes no tools. Codex's own catalog gives each model
// tools that no setting switches off.
const codexCatalog = `{"models": [{"slug": %q, "display_name": "classifier", "base_instructions": "",
"shell_type": "disabled", "experimental_supported_tools": [], "supports_parallel_tool_calls": false,
"supported_reasoning_levels": [], "support_verbosity": false, "supported_in_api": true,
"visibility": "hide", "priority": 0, "truncation_policy": {"mode": "bytes", "limit": 10000}}]}`

// askCodex runs "codex exec" with no tools or hooks, and of the user's settings only their way to a model.
func (c ownClient) askCodex(ctx context.Context, request Request) (Response, error) {
	own, err := c.codexSettings()
	if err != nil {
		return Response{}, err
	}
	access, user, err := c.codexAccess(own)
	if err != nil {
		return Response{}, err
	}
	name := cmp.Or(c.settings.Name, own.Model)
	if name == "" {
		if name, err = c.codexDefault(ctx, access, user); err != nil {
			return Response{}, err
		}
	}
	files, err := tempFolder(map[string]string{"system.txt": request.System, "catalog.json": fmt.Sprintf(codexCatalog, name)})
	if err != nil {
		return Response{}, err
	}
	defer os.RemoveAll(files)

	arguments := slices.Concat([]string{
		"exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-user-config", "--ignore-rules", "--sandbox=read-only",
		"--model=" + name,
	}, configFlags(slices.Concat(access, c.codexOverrides(files))), []string{"-"})
	// The client attaches any skill that a prompt names as $name.
	response, err := readCodex(c.run(ctx, arguments, user, strings.ReplaceAll(request.turn(), "$", `\u0024`)))
	response.Model = name
	return response, err
}

func configFlags(overrides []string) (flags []string) {
	for _, override := range overrides {
		flags = append(flags, "-c", override)
	}
	return flags
}

// codexOverrides switches off everything but the model. files is the folder of the prompt and the catalog.
func (c ownClient) codexOverrides(files string) []string {
	effort := "none"
	if c.Traits().Thinks {
		effort = "low"
	}
	overrides := []string{
		"model_catalog_json=" + filepath.Join(files, "catalog.json"), "model_instructions_file=" + filepath.Join(files, "system.txt"),
		"model_reasoning_effort=" + effort, "approval_policy=never", "web_search=disabled", "agents.enabled=false", "analytics.enabled=false",
		"tools.experimental_request_user_input.enabled=false", "skills.include_instructions=false", "project_doc_max_bytes=0",
		"include_permissions_instructions=false", "include_environment_context=false",
	}
	for feature := range strings.FieldsSeq("hooks shell_tool apps plugins multi_agent image_generation view_image goals sleep_tool") {
		overrides = append(overrides, "features."+feature+"=false")
	}
	return overrides
}

// codexDefault asks the client, once a day, which model it uses when none is named.
func (c ownClient) codexDefault(ctx context.Context, access []string, user variables) (string, error) {
	learned := c.caller.note("codex", append([]string{c.codexFolder()}, access...)...)
	if name := learned.read(24 * time.Hour); name != "" {
		return name, nil
	}
	output, err := c.run(ctx, append([]string{"debug", "models"}, configFlags(access)...), user, "")
	if err != nil {
		return "", err
	}
	type listed struct {
		Slug, Visibility string
		Priority         int
	}
	var catalog struct{ Models []listed }
	_ = json.Unmarshal([]byte(output), &catalog) // anything else lists no model
	offered := slices.DeleteFunc(catalog.Models, func(m listed) bool { return m.Visibility != "list" })
	if len(offered) == 0 {
		return "", errors.New("codex lists no model: set name under [model]")
	}
	name := slices.MinFunc(offered, func(a, b listed) int { return cmp.Compare(a.Priority, b.Priority) }).Slug
	learned.write(name)
	return name, nil
}

// readCodex finds the answer in the client's events. failure is how the client ended.
func readCodex(output string, failure error) (Response, error) {
	var answer string
	for line := range strings.Lines(output) {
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
		if json.Unmarshal([]byte(line), &event) != nil {
			continue
		}
		switch used := event.Usage; {
		case event.Type == "item.completed" && event.Item.Type == "agent_message":
			answer = event.Item.Text
		case event.Type == "turn.failed":
			return Response{}, clientFailure(codex, event.Error.Message)
		case event.Type == "turn.completed" && failure == nil:
			return Response{
				Text: answer, InputTokens: used.Input, OutputTokens: used.Output, CacheRead: used.CacheRead, CacheWrite: used.CacheWrite,
			}, nil
		}
	}
	return Response{}, cmp.Or(failure, errors.New("codex ended without finishing its answer"))
}
