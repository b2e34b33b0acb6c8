//go:build unix

package cli

import "syscall"

// detached keeps a process alive when the agent ends the hook's process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
