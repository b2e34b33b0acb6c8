//go:build unix

package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gardefou/gardefou/internal/analyze"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func TestSomethingThatIsNotAFile(t *testing.T) {
	for kind, put := range map[string]func(path string) error{
		"a FIFO":   func(path string) error { return syscall.Mkfifo(path, 0o755) },
		"a device": func(path string) error { return os.Symlink("/dev/zero", path) },
		"a loop":   func(path string) error { return os.Symlink(filepath.Base(path), path) },
	} {
		for _, c := range []struct{ file, command, verdicts, because string }{
			{"../run.jsonl", "ls", "ask", "run.jsonl"},
			{"../.config/gardefou/config.toml", "ls", "ask", "config.toml"},
			{".gardefou.toml", "ls", "ask", ".gardefou.toml"},
			{".claude/settings.json", "ls", "ask", "settings.json"},
			{"CLAUDE.md", "rm notes.txt", "deny", ""},
			{"step.sh", "sh step.sh", "ask deny", ""},
			{"step.sh", "./step.sh", "ask deny", ""},
			{"step.sh", ". ./step.sh; rm notes.txt", "deny", ""},
			{"step.py", "python3 step.py", "ask deny", ""},
			{"Makefile", "make; rm notes.txt", "deny", ""},
			{"package.json", "npm test; rm notes.txt", "deny", ""},
			{"sub", "cd sub; ls sub/*; cat sub/a; rm ../notes.txt notes.txt", "ask deny", ""},
			{".git", "git push --force origin work", "ask deny", ""},
		} {
			t.Run(kind+" for "+c.file, func(t *testing.T) {
				h := newHooked(t)
				h.must(put(h.vacant(c.file)))
				h.expect(c.command, c.verdicts, c.because)
			})
		}
	}
}

func TestStalledModel(t *testing.T) {
	t.Parallel()
	stalled := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body) // or the server would not notice the caller leave
		<-request.Context().Done()
	}))
	defer stalled.Close()
	h := newHooked(t)
	h.write("../.config/gardefou/config.toml",
		fmt.Sprintf("[model]\nprovider = 'openai'\nname = 'm'\nbase_url = %q\ntimeout_seconds = 1\n", stalled.URL))
	for range 3 {
		h.expect("frobnicate widgets", "ask", "not a verdict")
	}
	h.expect("frobnicate widgets", "ask", "being skipped")
	h.expect("go test ./...", "allow", "")
}

func TestEachLimitIsNamed(t *testing.T) {
	h := newHooked(t)
	h.write("long.sh", strings.Repeat("\n", shell.MaxText)+"ls\n")
	h.write("huge.sh", strings.Repeat("\n", workspace.MaxFile)+"ls\n")
	h.write("binary", "\x7fELF"+strings.Repeat("\x00", workspace.MaxFile))
	h.write("bundle.js", strings.Repeat("f();", workspace.MaxFile))
	for i := range analyze.MaxDepth {
		h.write(fmt.Sprintf("step%d.sh", i), fmt.Sprintf("sh step%d.sh\n", i+1))
	}
	h.write(fmt.Sprintf("step%d.sh", analyze.MaxDepth), "ls\n")
	numbered := func(format string, count int) (text string) {
		for i := range count {
			text += fmt.Sprintf(format, i)
		}
		return text
	}
	h.write("Makefile", "test:\n"+numbered("\tls %d\n", 900)+"check:\n"+numbered("\tls %d\n", 1100))
	nested := func(depth int) string { return strings.Repeat("( ", depth) + "ls" + strings.Repeat(" )", depth) }
	for _, c := range []struct{ within, past, limit string }{
		{"ls #" + strings.Repeat("a", shell.MaxText-4), "ls #" + strings.Repeat("a", shell.MaxText), "256 KiB"},
		{"ls", "ls #" + strings.Repeat("a", host.MaxPayload), "8 MB"},
		{nested(shell.MaxNesting - 1), nested(shell.MaxNesting + 1), "limit of 400"},
		{strings.Repeat("ls;", shell.MaxCommands), strings.Repeat("ls;", shell.MaxCommands+1), "5000 statements"},
		{"echo {1..9999}", "echo {1..9999}{1..9999}", "limit of 10000"},
		{strings.Repeat("echo {1..9000};", 5), strings.Repeat("echo {1..9000};", 12), "100000 words"},
		{numbered("v%d=1;", 900), numbered("v%d=1;", 1100), "1000 variables"},
		{numbered("touch f%d;", 1900), numbered("touch f%d;", 2100), "too many effects"},
		{"make test", "make check", "Makefile"},
		{"sh step1.sh", "sh step0.sh", "nest deeper"},
		{"ls", "sh long.sh", "256 KiB"},
		{"./binary", "./huge.sh", "too large"},
		{"node bundle.js", ". ./huge.sh", "too large"},
	} {
		h.expect(c.within, "allow", "")
		h.expect(c.past, "ask", c.limit)
	}
}
