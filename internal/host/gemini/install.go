package gemini

import (
	"bytes"
	"path/filepath"
	"time"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
)

var registry = hooks.Registry{
	Agent: name, Events: events, Pending: beforeTool, ShellTool: "run_shell_command", Denied: denies,
	Name: "gardefou", Unit: time.Millisecond, Default: time.Minute,
	Block: " || { echo '" + host.Failed + "' >&2; exit 2; }", // a denial needs both the status and some text
}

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
	file, err := registry.Add(locations.File(setup), setup)
	if err != nil {
		return host.Plan{}, err
	}
	plan := host.Plan{Notes: []string{"Gemini runs no tool hooks in a folder that you have not trusted, or under --acp, as editors start it."}}
	plan.Notes = append(plan.Notes, setup.KeepOutOfGit(".gemini/settings.json")...)
	if !setup.Loosens() || !forUser(setup) {
		plan.Notes = append(plan.Notes, "A hook cannot skip Gemini's own prompts. To leave them to the gate, start gemini with "+
			"--approval-mode yolo, or install for your user with --loosen.")
		plan.Changes, err = withoutPolicy(file, setup)
		return plan, err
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
	plan.Notes = append(plan.Notes,
		"In its auto_edit mode Gemini now prompts for nothing that the gate allows. Do not use that mode under --acp.")
	return plan, err
}

// Uninstall implements host.Installer.
func (Host) Uninstall(setup host.Setup) (plan host.Plan, err error) {
	file, err := registry.Remove(locations.File(setup))
	if err == nil {
		plan.Changes, err = withoutPolicy(file, setup)
	}
	return plan, err
}

// forUser reports whether a setup goes with the user's policy, which would also cover projects that have no hook.
func forUser(setup host.Setup) bool { return setup.Project == "" && !setup.Managed }

// withoutPolicy returns the changes to the settings, after taking back what loosened Gemini. The policy goes
// before the hook, so that no call is ever unchecked.
func withoutPolicy(file *host.JSONFile, setup host.Setup) ([]host.Change, error) {
	if !forUser(setup) {
		return []host.Change{file.Change()}, nil
	}
	rules, err := host.Replace(policyFile(setup.Env), nil)
	var mode string
	if bytes.HasSuffix(rules.Before, []byte(modeWasSet)) && file.Get(&mode, "general", "defaultApprovalMode") && mode == autoEdit {
		file.Delete("general", "defaultApprovalMode")
	}
	return []host.Change{rules, file.Change()}, err
}

func policyFile(env host.Env) string { return filepath.Join(home(env), "policies", "gardefou.toml") }
