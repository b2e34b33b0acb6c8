package process

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// inspect leaves out what it cannot read.
func inspect(id int) (p Process) {
	if info, err := unix.SysctlKinfoProc("kern.proc.pid", id); err == nil {
		p.parent = int(info.Eproc.Ppid)
	}
	// The number of arguments, the program's path, padding, the arguments, and the environment.
	data, err := unix.SysctlRaw("kern.procargs2", id)
	if err != nil || len(data) < 4 {
		return p
	}
	program, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	p.Program, p.Arguments = program, words[:min(len(words), int(binary.NativeEndian.Uint32(data)))]
	return p
}
