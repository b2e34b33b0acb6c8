//go:build unix && e2e

package main

import (
	"strings"
	"syscall"
	"testing"
)

func TestHungGit(t *testing.T) {
	for name, hang := range map[string]func(*hooked){
		"the program": func(h *hooked) {
			h.program = append(h.program, "--git", h.write("../git", "#!/bin/sh\nexec sleep 100\n"))
		},
		"its index": func(h *hooked) { h.must(syscall.Mkfifo(h.vacant(".git/index"), 0o600)) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := newHooked(t)
			hang(h)
			h.expect("go test ./...", "allow", "")
			h.expect(strings.Repeat("rm notes.txt; git reset --hard; git clean -fd; ", 10), "ask deny", "data-loss")
		})
	}
}
