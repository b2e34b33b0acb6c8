package gemini

import (
	"bytes"
	"path/filepath"

	"github.com/gardefou/gardefou/internal/host"
)

func events() []string { return []string{sessionStart, beforeAgent, beforeTool, afterTool, afterAgent} }

type group struct {
	Matcher  string    `json:"matcher,omitempty"`
	Handlers []handler `json:"hooks"`
}

type handler struct {
	Name    string `json:"name,omitempty"`
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout,omitempty"` // milliseconds
}

// blockOnFailure turns any failure into a denial, for which Gemini needs both status 2 and some text.
const blockOnFailure = " || { echo 'gardefou failed, so this call is blocked. This is a fault and not a verdict: tell the user.' >&2; exit 2; }"

// policy leaves to the hook the tools that Gemini would prompt for. It holds only in the auto_edit mode, which
// Gemini refuses in an untrusted folder, where it runs no hooks. Its priority is below the user's own rules.
const policy = `# Written by gardefou install, and removed by gardefou uninstall.
[[rule]]
toolName = ["run_shell_command", "web_fetch", "activate_skill"]
decision = "allow"
priority = 1
modes = ["autoEdit"]
allowRedirection = true
allowCommandSubstitution = true

[[rule]]
toolName = "*"
mcpName = "*"
decision = "allow"
priority = 1
modes = ["autoEdit"]
`

// modeWasSet ends the policy file if Install chose the approval mode, so that Uninstall takes back only its own.
const modeWasSet = "\n# gardefou also set general.defaultApprovalMode.\n"

const autoEdit = "auto_edit"

// Present implements host.Installer.
func (Host) Present(env host.Env) bool { return env.Has(name, home(env)) }

// Install implements host.Installer.
func (Host) Install(setup host.Setup) (host.Plan, error) {
	file, err := host.OpenJSON(settingsFile(setup))
	if err != nil {
		return host.Plan{}, err
	}
	for _, event := range events() {
		onFailure := " || exit 1" // any other status would discard a prompt or repeat a turn
		if event == beforeTool {
			onFailure = blockOnFailure
		}
		entry := handler{"gardefou", "command", host.ShellLine(setup.Command) + onFailure, int(host.Timeout.Milliseconds())}
		if err := file.Ensure(group{Handlers: []handler{entry}}, host.RunsHook(name, "command"), "hooks", event); err != nil {
			return host.Plan{}, err
		}
	}
	plan := host.Plan{Notes: []string{"Gemini runs no tool hooks in a folder that you have not trusted, or under --acp, as editors start it."}}
	if setup.Project != "" {
		plan.Notes = append(plan.Notes, "Keep .gemini/settings.json out of git: it holds paths of this machine.")
	}
	if !setup.Loosen || setup.Project != "" { // a policy of the user's would also cover projects that have no hook
		plan.Changes = []host.Change{file.Change()}
		plan.Notes = append(plan.Notes, "A hook cannot skip Gemini's own prompts. To leave them to the gate, start gemini with "+
			"--approval-mode yolo, or install for your user with --loosen.")
		return plan, nil
	}

	rules, err := host.Replace(policyFile(setup.Env), []byte(policy))
	if err != nil {
		return host.Plan{}, err
	}
	var mode string
	if !file.Get(&mode, "general", "defaultApprovalMode") || mode == autoEdit && bytes.HasSuffix(rules.Before, []byte(modeWasSet)) {
		rules.After = append(rules.After, modeWasSet...)
		err = file.Set(autoEdit, "general", "defaultApprovalMode")
	}
	plan.Changes = []host.Change{file.Change(), rules}
	plan.Notes = append(plan.Notes, "In its auto_edit mode Gemini now prompts for nothing that the gate allows. Do not use that mode under --acp.")
	return plan, err
}

// Uninstall implements host.Installer. The policy goes before the hook, so that no call is ever unchecked.
func (Host) Uninstall(setup host.Setup) (plan host.Plan, err error) {
	file, err := host.OpenJSON(settingsFile(setup))
	if err != nil {
		return plan, err
	}
	if setup.Project == "" {
		rules, err := host.Replace(policyFile(setup.Env), nil)
		if err != nil {
			return plan, err
		}
		if mode := ""; bytes.HasSuffix(rules.Before, []byte(modeWasSet)) && file.Get(&mode, "general", "defaultApprovalMode") && mode == autoEdit {
			file.Delete("general", "defaultApprovalMode")
		}
		plan.Changes = append(plan.Changes, rules)
	}
	file.Drop(host.RunsHook(name, "command"), "hooks")
	plan.Changes = append(plan.Changes, file.Change())
	return plan, nil
}

func settingsFile(setup host.Setup) string {
	if setup.Project != "" {
		return filepath.Join(setup.Project, ".gemini", "settings.json")
	}
	return filepath.Join(home(setup.Env), "settings.json")
}

func policyFile(env host.Env) string { return filepath.Join(home(env), "policies", "gardefou.toml") }
