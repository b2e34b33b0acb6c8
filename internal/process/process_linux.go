package process

import (
	"fmt"
	"os"
	"strings"
)

// inspect leaves out what it cannot read.
func inspect(id int) (p Process) {
	folder := fmt.Sprintf("/proc/%d/", id)
	p.Program, _ = os.Readlink(folder + "exe")
	if line, err := os.ReadFile(folder + "cmdline"); err == nil {
		p.Arguments = strings.Split(string(line), "\x00")
	}
	status, _ := os.ReadFile(folder + "status")
	_, parent, _ := strings.Cut(string(status), "\nPPid:")
	_, _ = fmt.Sscan(parent, &p.parent)
	return p
}
