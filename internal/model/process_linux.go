package model

import (
	"fmt"
	"os"
	"strings"
)

// inspect leaves out what it cannot read.
func inspect(id int) (p process) {
	folder := fmt.Sprintf("/proc/%d/", id)
	p.program, _ = os.Readlink(folder + "exe")
	if line, err := os.ReadFile(folder + "cmdline"); err == nil {
		p.arguments = strings.Split(string(line), "\x00")
	}
	status, _ := os.ReadFile(folder + "status")
	_, parent, _ := strings.Cut(string(status), "\nPPid:")
	_, _ = fmt.Sscan(parent, &p.parent)
	return p
}
