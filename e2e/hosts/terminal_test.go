//go:build e2e && linux

package hosts

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gardefou/gardefou/internal/host"
)

// terminal is an agent's interactive mode, on a terminal that script(1) provides.
type terminal struct {
	*run
	keys   io.Writer
	screen string // the file of all that was shown
}

func (r *run) onTerminal(args ...string) *terminal {
	screen, err := os.Create(filepath.Join(r.t.TempDir(), "screen"))
	if err != nil {
		r.t.Fatal(err)
	}
	defer screen.Close()
	line := "stty cols 200 rows 50; exec " + host.ShellLine(append([]string{program(r.t, r.name)}, args...))
	command := exec.Command("script", "--quiet", "--flush", "--command", line, os.DevNull)
	command.Dir, command.Env, command.Stdout, command.Stderr = r.Project, append(r.Env, "TERM=xterm-256color"), screen, screen
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	keys, err := command.StdinPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() {
		_ = command.Process.Kill() // the agent then loses its terminal, and ends
		_ = command.Wait()
	})
	return &terminal{r, keys, screen.Name()}
}

func (t *terminal) await(what string, happened func() bool) {
	t.t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !happened(); time.Sleep(100 * time.Millisecond) {
		if shown := t.Read(t.screen); time.Now().After(deadline) {
			t.t.Fatalf("waited in vain for %s, after %q:\n%q", what, t.Verdicts(), shown[max(0, len(shown)-3000):])
		}
	}
}

// expect waits until a text has been shown.
func (t *terminal) expect(text string) {
	t.t.Helper()
	t.await(text, func() bool { return strings.Contains(t.Read(t.screen), text) })
}

// press pauses first, or the agent would take keys that come together for a paste.
func (t *terminal) press(keys ...string) {
	for _, key := range keys {
		time.Sleep(time.Second)
		if _, err := io.WriteString(t.keys, key); err != nil {
			t.t.Fatal(err)
		}
	}
}
