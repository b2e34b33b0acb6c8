package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
)

// Process is one that runs on this machine, as /proc shows it. Where there is no /proc, none is known.
type Process struct {
	ID   string
	Line string // its command line
}

// Processes returns those that run now.
func (w *Workspace) Processes() (all []Process) {
	if w.Confined { // the machine that serves is not the one that asks
		return nil
	}
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		if line, _ := os.ReadFile(folder + "/cmdline"); len(line) > 0 {
			all = append(all, Process{ID: filepath.Base(folder), Line: strings.ReplaceAll(string(line), "\x00", " ")})
		}
	}
	return all
}

// WorksInProject reports whether a process has its working folder in the project. The gate and the agent above it do not count.
func (w *Workspace) WorksInProject(p Process) bool {
	folder, err := os.Readlink("/proc/" + p.ID + "/cwd")
	return err == nil && w.Project != w.Home && w.Place(folder) == effect.Project && !slices.Contains(ancestors(), p.ID)
}

func ancestors() (ids []string) {
	for id := strconv.Itoa(os.Getpid()); id != "" && id != "0" && !slices.Contains(ids, id); {
		ids = append(ids, id)
		status, _ := os.ReadFile("/proc/" + id + "/status")
		_, rest, _ := strings.Cut(string(status), "\nPPid:\t")
		id, _, _ = strings.Cut(rest, "\n")
	}
	return ids
}

// Listening returns those of the processes that listen on a TCP port. Port 0 stands for any.
func Listening(processes []Process, port int) (servers []Process) {
	const address, state, inode, listen = 1, 3, 9, "0A"
	var sockets []string
	for _, table := range [...]string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table)
		for line := range strings.Lines(string(text)) {
			f := strings.Fields(line)
			if len(f) > inode && f[state] == listen && (port == 0 || strings.HasSuffix(f[address], fmt.Sprintf(":%04X", port))) {
				sockets = append(sockets, "socket:["+f[inode]+"]")
			}
		}
	}
	for _, p := range processes {
		if len(sockets) > 0 && p.holdsAny(sockets) {
			servers = append(servers, p)
		}
	}
	return servers
}

func (p Process) holdsAny(sockets []string) bool {
	descriptors, _ := filepath.Glob("/proc/" + p.ID + "/fd/*")
	return slices.ContainsFunc(descriptors, func(descriptor string) bool {
		target, _ := os.Readlink(descriptor)
		return slices.Contains(sockets, target)
	})
}
