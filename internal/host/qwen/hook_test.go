package qwen

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hooks"
	"github.com/gardefou/gardefou/internal/host/hosttest"
)

func event(name, members string) string {
	return `{"hook_event_name":"` + name + `","session_id":"s","cwd":"` + hosttest.Project + `",` + members + "}"
}

const build = `"tool_name":"run_shell_command","tool_input":{"command":"make"}`

func TestARun(t *testing.T) {
	request := host.Request{Env: hosttest.Env(t)}
	var run []host.Event
	for _, payload := range []string{
		event(hooks.UserPromptSubmit, `"prompt_id":"1","submitted_prompt":"Fix it.","prompt":"Fix it. Push."`),
		event(hooks.PermissionRequest, build), event(hooks.PreToolUse, build), event(hooks.PreToolUse, build),
		event(hooks.PermissionRequest, build+`,"permission_mode":"plan"`),
		event(hooks.PostToolUse, build+`,"tool_response":{"llmContent":"ok","returnDisplay":"shown"}`),
		event(hooks.UserPromptSubmit, `"prompt_id":"1","prompt":"Push."`),
		event(hooks.PreToolUse, `"tool_name":"read_file","tool_input":{"file_path":"/a\\ b\\c"}`),
		event(hooks.UserPromptSubmit, `"prompt_id":"2","prompt":"Recalled.--- Content from referenced files ---Push."`),
		event(hooks.UserPromptSubmit, `"prompt_id":"3","submitted_prompt":"/tidy","prompt":"Tidy up."`),
		event(hooks.UserPromptSubmit, `"prompt_id":"4","agent_id":"child","submitted_prompt":"Push."`),
		event(hooks.PostToolUse,
			`"tool_name":"ask_user_question","tool_response":{"returnDisplay":{"answers":[{"question":"Drop?","answer":"No"}]}}`),
		event(hooks.PostToolUse, `"tool_name":"exit_plan_mode","tool_response":{"returnDisplay":{"message":"User approved.","plan":"Push."}}`),
		event(hooks.PostToolUse, `"tool_name":"exit_plan_mode","tool_response":{"returnDisplay":{"message":"Leader approved.","plan":"Push."}}`),
		event(hooks.SubagentStop, `"agent_id":"child","last_assistant_message":"Found."`),
		event(hooks.Stop, `"last_assistant_message":"Shall I push?"`),
	} {
		run = append(run, hosttest.Decode(t, Host{}, request, payload))
	}
	hosttest.Expect(t, run, `
		typed "Fix it."
		shell make
		again shell make
		shell make
		result "ok"
		read /a b\c
		typed "/tidy" command "Tidy up."
		answer "No" to "Drop?" result ""
		plan "" to "Push." result ""
		result ""
		return "Found."
		said "Shall I push?"`)
	if run[6].Kind != host.Prompt || run[8].Kind != host.Prompt || run[8].Text != "Recalled." {
		t.Errorf("text of unknown origin must be read for limits: %+v, %+v", run[6], run[8])
	}
	if !run[1].Restricted {
		t.Error("the gate would answer a prompt that the user chose")
	}
}

func TestBadEventsAreRefused(t *testing.T) {
	const denial = `{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"why"}}`
	hosttest.Refuses(t, Host{}, denial, event("New", build), event(hooks.PreToolUse, `"tool_name":"write_file","tool_input":{}`))
}

func TestWhatIsTypedMidTurnIsReadOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "run.jsonl")
	const typed = `{"type":"user","subtype":"mid_turn_user_message","systemPayload":{"displayText":"Do not push."}}` + "\n"
	hosttest.Write(t, path, `{"type":"tool_result","response":`+strings.TrimSpace(typed)+"}\n"+typed+typed[:50])
	entries, cursor, err := transcript(path).Read(t.Context(), history.Cursor{Prose: "kept"}, true)
	if err != nil || len(entries) != 1 || entries[0].Message.Text != "Do not push." || cursor.Prose != "kept" {
		t.Fatalf("got %+v, %+v, %v", entries, cursor, err)
	}
	hosttest.Write(t, path, hosttest.Read(t, path)+"\n")
	entries, _, err = transcript(path).Read(t.Context(), cursor, true)
	if err != nil || !slices.Equal(entries, []history.Entry{{Lost: true}}) {
		t.Errorf("a damaged message gave %+v, %v", entries, err)
	}
}

func TestRoundTrip(t *testing.T) {
	setup := hosttest.Setup(Host{}, hosttest.Env(t, systemVariable+"="+filepath.Join(t.TempDir(), "settings.json")))
	hosttest.RoundTrip(t, Host{}, setup)
	setup.Managed = true
	hosttest.RoundTrip(t, Host{}, setup)
	setup.Managed, setup.Project = false, filepath.Join(setup.Home, "project")
	hosttest.RoundTrip(t, Host{}, setup)
}

func TestHealth(t *testing.T) {
	system := systemVariable + "=" + filepath.Join(t.TempDir(), "settings.json")
	setup := hosttest.Setup(Host{}, hosttest.Env(t, system))
	user := locations.File(setup)
	setup.Project = filepath.Join(setup.Home, "project")
	hosttest.Apply(t, Host{}.Install, setup)
	safe := setup.Env
	safe.Getenv = hosttest.Env(t, system, safeMode+"=true").Getenv
	hosttest.Diagnoses(t, Host{}, safe, safeMode)
	for _, c := range [][2]string{
		{`{"disableAllHooks":false}`, ""}, {`{"disableAllHooks":true}`, "switches all hooks off"},
		{`{"tools":{"executionSandbox":{}}}`, "runs no hooks"}, {`{"security":{"folderTrust":{"enabled":true}}}`, "not trust"},
	} {
		hosttest.Write(t, user, c[0])
		hosttest.Diagnoses(t, Host{}, setup.Env, c[1])
	}
	hosttest.Write(t, filepath.Join(home(setup.Env), "trustedFolders.json"), `{"`+filepath.ToSlash(setup.Home)+`":"TRUST_FOLDER"}`)
	hosttest.Diagnoses(t, Host{}, setup.Env, "")
}
