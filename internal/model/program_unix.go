//go:build unix

package model

import (
	"os/exec"
	"syscall"
)

func systemPath() []string {
	return []string{"/usr/local/bin", "/usr/bin", "/bin", "/opt/homebrew/bin"}
}

func systemEnv(string) []string { return nil }

// systemTemp ignores TMPDIR, which could put the folder inside a repository, under its settings.
func systemTemp() string { return "/tmp" }

// cancelWithChildren matters because agents' CLIs are often launchers of the real program.
func cancelWithChildren(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
}
