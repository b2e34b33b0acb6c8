//go:build e2e && !windows

// Package windows tries what the gate does on Windows without a Windows machine: the hook lines in a real PowerShell, and the
// Windows build under Wine. .ci/steps/65-windows.sh installs both.
package windows

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/hosttest"
	"github.com/gardefou/gardefou/internal/wiring"
)

// machine is a home folder with a project, and a gate in a folder whose name PowerShell would misread.
type machine struct {
	host.Env
	project, gate string
}

func newMachine(t *testing.T, built string) machine {
	m := machine{Env: hosttest.Env(t), gate: filepath.Join(t.TempDir(), "dev's ‘tools’ $x (é) `; &", "gardefou")}
	m.Windows, m.project = true, filepath.Join(m.Home, "app")
	if err := errors.Join(os.Mkdir(m.project, 0o700), os.Mkdir(filepath.Dir(m.gate), 0o700), os.Link(built, m.gate)); err != nil {
		t.Fatal(err)
	}
	return m
}

func (m machine) run(t *testing.T, input []byte, variables []string, argv ...string) (status int, stdout, stderr string) {
	t.Helper()
	var out, errs bytes.Buffer
	command := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = m.project, bytes.NewReader(input), &out, &errs
	pwsh, _ := exec.LookPath("pwsh")
	command.Env = append([]string{"HOME=" + m.Home, "PATH=" + filepath.Dir(m.gate) + ":" + filepath.Dir(pwsh) + ":/usr/bin:/bin",
		"LANG=C.UTF-8",
		"DOTNET_ROOT=" + os.Getenv("DOTNET_ROOT"), "POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off"}, variables...)
	if err := command.Run(); command.ProcessState == nil {
		t.Fatal(err)
	}
	return command.ProcessState.ExitCode(), out.String(), errs.String()
}

func build(t *testing.T) string {
	binary := filepath.Join(t.TempDir(), "gardefou")
	if output, err := exec.Command("go", "build", "-o", binary, "../../cmd/gardefou").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return binary
}

// TestHookLines registers the hook as on Windows, and has PowerShell run the line for a pending call: with the gate, with a gate
// that fails, and with none.
func TestHookLines(t *testing.T) {
	built := build(t)
	// The status at which each agent blocks a call whose hook gave no answer. Any but 0 does for those with 1.
	blocks := map[string]int{"claude": 2, "codex": 1, "gemini": 2, "qwen": 2, "copilot": 1, "cursor": 1}
	for _, h := range wiring.Hosts() {
		name := h.Profile().Name
		if blocks[name] == 0 { // it has a plug-in, and no shell
			continue
		}
		for _, shared := range []bool{false, true} {
			t.Run(name+map[bool]string{true: " shared"}[shared], func(t *testing.T) {
				t.Parallel()
				m, installer := newMachine(t, built), h.(host.Installer)
				setup := host.Setup{Env: m.Env, Command: []string{m.gate, "hook", name, "--home", m.Home}}
				if shared {
					setup.Project, setup.Shared, setup.Command = m.project, true, []string{"gardefou", "hook", name, host.SharedFlag}
				}
				hosttest.Apply(t, installer.Install, setup)
				m.try(t, installer.Health(m.Env, m.project), blocks[name], shared)
			})
		}
	}
}

func (m machine) try(t *testing.T, health host.Health, blocks int, shared bool) {
	if !health.PowerShell {
		t.Fatalf("the canary would not go through PowerShell: %+v", health.Problems)
	}
	status, answer, complaint := m.run(t, health.Canary, health.CanaryEnv, health.Argv()...)
	if status != 0 || !health.Denied([]byte(answer)) {
		t.Errorf("%s\ngave status %d and %q, %q", health.Line, status, answer, complaint)
	}
	for _, script := range []string{"#!/bin/sh\necho crashed >&2; exit 3\n", ""} {
		if err := os.Remove(m.gate); err != nil {
			t.Fatal(err)
		}
		if script != "" {
			if err := os.WriteFile(m.gate, []byte(script), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		status, _, complaint = m.run(t, health.Canary, health.CanaryEnv, health.Argv()...)
		if status == 0 || blocks == 2 && status != 2 || complaint == "" {
			t.Errorf("%s\nwith the gate as %q gave status %d and %q (shared: %v)", health.Line, script, status, complaint, shared)
		}
	}
}

// TestDoctorUsesPowerShell has doctor try a line that PowerShell runs, and one that only a POSIX shell would.
func TestDoctorUsesPowerShell(t *testing.T) {
	m := newMachine(t, build(t))
	for _, h := range wiring.Hosts() {
		if h.Profile().Name == "claude" {
			hosttest.Apply(t, h.(host.Installer).Install, host.Setup{Env: m.Env, Command: []string{m.gate, "hook", "claude", "--home", m.Home}})
		}
	}
	if _, report, _ := m.run(t, nil, nil, m.gate, "doctor"); !strings.Contains(report, "denied a canary") {
		t.Errorf("a sound line:\n%s", report)
	}
	settings := filepath.Join(m.Home, ".claude", "settings.json")
	hosttest.Write(t, settings, strings.NewReplacer(`"& '`, `"'`, `; if (!$?)`, ` #`).Replace(hosttest.Read(t, settings)))
	hosttest.Write(t, settings, strings.ReplaceAll(hosttest.Read(t, settings), "dev''s ‘‘tools’’", `dev'\\''s ‘tools’`))
	if _, report, _ := m.run(t, nil, nil, m.gate, "doctor"); !strings.Contains(report, "failed on a canary") {
		t.Errorf("a line of POSIX shell:\n%s", report)
	}
}
