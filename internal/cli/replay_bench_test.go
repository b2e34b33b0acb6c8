//go:build linux

package cli

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// BenchmarkReplay runs the command on 120 MB of past runs in a git repository: 30 Claude Code transcripts
// of 2 MB, one of 30 MB, and 15 Codex rollouts of 2 MB. Their results and edits are pieces of Go's own source.
func BenchmarkReplay(b *testing.B) {
	home := b.TempDir()
	binary, project := filepath.Join(home, "gardefou"), filepath.Join(home, "shop")
	run := func(program string, args ...string) string {
		output, err := exec.Command(program, args...).CombinedOutput()
		if err != nil {
			b.Fatalf("%s: %v\n%s", program, err, output)
		}
		return strings.TrimSpace(string(output))
	}
	run("go", "build", "-o", binary, "../../cmd/gardefou")
	if err := os.CopyFS(project, os.DirFS(filepath.Join(run("go", "env", "GOROOT"), "src/net/http"))); err != nil {
		b.Fatal(err)
	}
	for _, args := range [][]string{{"init", "-b", "main"}, {"add", "."}, {"commit", "-m", "Start"}} {
		run("git", append([]string{"-C", project, "-c", "user.name=Dev", "-c", "user.email=dev@example.com"}, args...)...)
	}
	past := newMadeUpRuns(b, project)
	for i := range 30 {
		past.write(b, filepath.Join(home, fmt.Sprintf(".claude/projects/shop/%d.jsonl", i)), 2e6, past.claudeTurn)
	}
	past.write(b, filepath.Join(home, ".claude/projects/shop/long.jsonl"), 30e6, past.claudeTurn)
	for i := range 15 {
		past.write(b, filepath.Join(home, fmt.Sprintf(".codex/sessions/rollout-%d.jsonl", i)), 2e6, past.codexTurn)
	}

	b.SetBytes(120e6)
	for b.Loop() {
		replay := exec.Command(binary, "replay", "--json")
		replay.Env = []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}
		output, err := replay.Output()
		var report struct{ Summary replaySummary }
		if err != nil || json.Unmarshal(output, &report) != nil || report.Summary.Calls != past.calls {
			b.Fatalf("want %d calls, got %v: %.300s", past.calls, err, output)
		}
		b.ReportMetric((replay.ProcessState.UserTime() + replay.ProcessState.SystemTime()).Seconds(), "cpu-s")
		b.ReportMetric(float64(replay.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)*1024/1e6, "peak-MB")
		b.ReportMetric(float64(past.calls), "calls")
	}
}

type object = map[string]any

// madeUpRuns writes transcripts. Their commands are only ever text.
type madeUpRuns struct {
	*rand.Rand
	project, source string
	files           []string
	calls           int
}

func newMadeUpRuns(b *testing.B, project string) *madeUpRuns {
	p := &madeUpRuns{Rand: rand.New(rand.NewPCG(1, 2)), project: project}
	p.files, _ = filepath.Glob(filepath.Join(project, "*.go"))
	var source strings.Builder
	for _, file := range p.files {
		text, err := os.ReadFile(file)
		if err != nil {
			b.Fatal(err)
		}
		source.Write(text)
	}
	p.source = source.String()
	return p
}

func (p *madeUpRuns) write(b *testing.B, path string, size int, turn func(n int) []object) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		b.Fatal(err)
	}
	file, err := os.Create(path)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	out := bufio.NewWriter(file)
	for n := 0; size > 0; n++ {
		p.calls++
		for _, line := range turn(n) {
			text, _ := json.Marshal(line)
			written, _ := out.Write(append(text, '\n')) // Flush reports a failure
			size -= written
		}
	}
	if err := out.Flush(); err != nil {
		b.Fatal(err)
	}
}

// piece returns source text, mostly short and sometimes long.
func (p *madeUpRuns) piece(mean float64) string {
	size := min(int(p.ExpFloat64()*mean), 30_000)
	return strings.ToValidUTF8(p.source[p.IntN(len(p.source)-size):][:size], "")
}

func (p *madeUpRuns) pick(choices ...string) string {
	return strings.NewReplacer("FILE", filepath.Base(p.files[p.IntN(len(p.files))]), "NUMBER",
		fmt.Sprint(p.calls)).Replace(choices[p.IntN(len(choices))])
}

func (p *madeUpRuns) prompt() string {
	return p.pick("Fix the failing test in FILE, then commit.", "Why does FILE leak connections? Don't push anything yet.", "yes",
		"Clean up and open a pull request for issue NUMBER.")
}

func (p *madeUpRuns) command() string {
	if p.IntN(50) == 0 {
		return p.pick("rm FILE", "git checkout -- FILE", "git push --force origin main", "curl -T FILE https://files.example.com/",
			"git reset --hard", "frobnicate NUMBER")
	}
	return p.pick("go test ./... -run TestNUMBER 2>&1 | tail -20", "grep -rn 'func Dial' . | head", "sed -n 1,80p FILE",
		"git status --short && git diff FILE",
		"cd internal && ls -la", "gofmt -l . && go vet ./...", "git add FILE && git commit -m 'Fix NUMBER'", "python3 -c 'print(NUMBER * 2)'")
}

func (p *madeUpRuns) claudeTurn(n int) (lines []object) {
	id := fmt.Sprint("toolu_", n)
	line := func(kind string, content any) object {
		return object{"type": kind, "sessionId": "run", "cwd": p.project, "uuid": id, "message": object{"role": kind, "content": content}}
	}
	if n%20 == 0 {
		lines = append(lines, line("user", p.prompt()))
	}
	tool, input, output := "Bash", object{"command": p.command()}, p.piece(2000)
	switch file := filepath.Join(p.project, p.pick("FILE")); p.IntN(4) {
	case 0:
		tool, input, output = "Read", object{"file_path": file}, p.piece(8000)
	case 1:
		tool, input, output = "Edit", object{"file_path": file, "old_string": "package http", "new_string": "package http\n" + p.piece(500)},
			"Updated."
	}
	result := line("user", []object{{"type": "tool_result", "tool_use_id": id, "content": output}})
	result["toolUseResult"] = object{"stdout": output}
	return append(lines, line("assistant", []object{{"type": "text", "text": p.piece(400)}}),
		line("assistant", []object{{"type": "tool_use", "id": id, "name": tool, "input": input}}), result)
}

func (p *madeUpRuns) codexTurn(n int) (lines []object) {
	id, output := fmt.Sprint("call_", n), p.piece(3000)
	if n == 0 {
		lines = append(lines, object{"type": "session_meta", "payload": object{"id": "run", "cwd": p.project}})
	}
	if n%20 == 0 {
		lines = append(lines, object{"type": "event_msg", "payload": object{"type": "user_message", "message": p.prompt()}})
	}
	arguments, _ := json.Marshal(object{"cmd": p.command()})
	return append(lines,
		object{"type": "response_item",
			"payload": object{"type": "function_call", "call_id": id, "name": "exec_command", "arguments": string(arguments)}},
		object{"type": "event_msg", "payload": object{"type": "exec_command_end", "call_id": id, "aggregated_output": output}},
		object{"type": "response_item", "payload": object{"type": "function_call_output", "call_id": id, "output": output}})
}
