package analyze

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/policy"
)

// serve starts a process in a folder that holds a listening socket, and returns the commands that would stop it.
func serve(t *testing.T, folder string) []string {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	socket, err := listener.File()
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	port := listener.Addr().(*net.TCPAddr).Port
	server := exec.CommandContext(t.Context(), "sleep", fmt.Sprint(port, "600"))
	server.Dir, server.ExtraFiles = folder, []*os.File{socket}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for range 1000 { // Start returns a moment before the kernel shows the new command line
		if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", server.Process.Pid)); strings.HasPrefix(string(line), "sleep") {
			break
		}
		time.Sleep(5 * time.Millisecond)
	}
	return []string{fmt.Sprintf("lsof -ti:%d | xargs kill", port), fmt.Sprintf("pkill -f 'sleep %d'", port),
		fmt.Sprint("kill ", server.Process.Pid)}
}

func TestOnlyAServerThatWorksInTheProjectMayBeStopped(t *testing.T) {
	w := newWorld(t, nil)
	for folder, routine := range map[string]bool{w.project: true, w.home: false} {
		for _, command := range serve(t, folder) {
			effects := w.analyze(t, action.Action{Kind: action.Shell, Command: command}).Effects
			if rule := policy.Match(effects[len(effects)-1], nil); (rule == nil) != routine {
				t.Errorf("%s, working in %s: got %v", command, folder, rule)
			}
		}
	}
}
