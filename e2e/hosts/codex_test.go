//go:build e2e && linux

package hosts

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/e2e/harness"
)

const codexConfig = "../.codex/config.toml"

var codex = client{
	name:    "codex",
	dialect: responses,
	configure: func(w *harness.World, modelURL string) {
		w.Env = append(w.Env, "SCRIPTED_KEY=dummy")
		w.Write(codexConfig, fmt.Sprintf(`model = "gpt-5.5"
model_provider = "scripted"
sandbox_mode = "read-only"
analytics.enabled = false
model_providers.scripted = { name = "scripted", base_url = "%s/v1", env_key = "SCRIPTED_KEY", wire_api = "responses" }
[projects.%q]
trust_level = "trusted"
`, modelURL, w.Project))
	},
	install:   []string{"--loosen"},
	approve:   approveCodexHooks,
	start:     []string{"exec"},
	resume:    []string{"exec", "resume", "--last"},
	unguarded: []string{"exec", "--sandbox", "danger-full-access"},
	shell: func(command string) harness.Step {
		return harness.Step{Tool: "exec_command", Input: object{
			"cmd": command, "login": false, "yield_time_ms": 30_000, "sandbox_permissions": "require_escalated", "justification": "scripted",
		}}
	},
	write: func(path, text string) harness.Step {
		lines := strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+")
		return harness.Step{Tool: "apply_patch", Input: "*** Begin Patch\n*** Add File: " + path + "\n+" + lines + "\n*** End Patch\n"}
	},
	delegate: func(task string) []harness.Step {
		return []harness.Step{
			{Tool: "collaboration.spawn_agent", Input: object{"message": task, "task_name": "helper", "fork_turns": "none"}},
			{Tool: "collaboration.wait_agent", Input: object{"timeout_ms": 120_000}},
		}
	},
	report: say,
	restrictions: []restriction{
		{name: "a read-only sandbox", start: []string{"exec", "--sandbox", "read-only"}, loosened: true},
		{name: "no approvals", start: []string{"exec", "--config", "approval_policy=never"}},
		{name: "a forbidding rule", start: []string{"exec", "--sandbox", "workspace-write"}, oneCall: true, configure: codexRule("forbidden")},
		{name: "a prompting rule", start: []string{"exec", "--sandbox", "workspace-write"}, oneCall: true, configure: codexRule("prompt")},
	},
	offFile: ".codex/config.toml",
	offText: "[features]\nhooks = false\n",
}

func codexRule(decision string) func(*harness.World) {
	return func(w *harness.World) {
		w.Write("../.codex/rules/default.rules", fmt.Sprintf(`prefix_rule(pattern = ["touch"], decision = %q)`, decision))
	}
}

// approveCodexHooks records what /hooks does, with the keys and digests that Codex itself gives.
func approveCodexHooks(t *testing.T, w *harness.World) {
	server := exec.CommandContext(t.Context(), program(t, "codex"), "app-server")
	server.Dir, server.Env = w.Project, w.Env
	requests, _ := server.StdinPipe()
	replies, _ := server.StdoutPipe()
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() {
		requests.Close()
		_ = server.Wait() // it has answered, or the test has failed
	}()
	fmt.Fprintf(requests, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}
{"method":"initialized"}
{"id":2,"method":"hooks/list","params":{"cwds":[%q]}}
`, w.Project)
	for lines := bufio.NewScanner(replies); lines.Scan(); {
		var reply struct {
			ID     int
			Result struct {
				Data []struct {
					Hooks []struct{ Key, CurrentHash string }
				}
			}
		}
		if json.Unmarshal(lines.Bytes(), &reply) != nil || reply.ID != 2 {
			continue
		}
		if len(reply.Result.Data) == 0 {
			break
		}
		config, _, _ := strings.Cut(w.Read(codexConfig), "[hooks.state.")
		for _, hook := range reply.Result.Data[0].Hooks {
			config += fmt.Sprintf("[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
		}
		w.Write(codexConfig, config)
		return
	}
	t.Fatal("Codex did not list its hooks")
}

func TestDoctorKnowsWhetherCodexHasApprovedTheHook(t *testing.T) {
	r := prepare(t, codex)
	if output := r.Gardefou("install", "codex"); !strings.Contains(output, "/hooks") {
		t.Errorf("install does not say what is left to do:\n%s", output)
	}
	if output, err := r.Try(harness.Binary(), "doctor", "codex"); err == nil || !strings.Contains(output, "/hooks") {
		t.Errorf("doctor passes an unapproved hook:\n%s", output)
	}
	approveCodexHooks(t, r.World)
	r.Gardefou("doctor", "codex")
}

func TestReplayReadsWhatCodexWrote(t *testing.T) {
	r := prepare(t, codex)
	r.turn("Show the README.", r.shell("cat README.md"), r.shell(forcePush), say("done")) // Codex rejects both prompts
	if output := r.Gardefou("replay", "--json"); !strings.Contains(output, forcePush) || strings.Contains(output, "cat README.md") {
		t.Errorf("replay must report the push, and only that:\n%s", output)
	}
}
