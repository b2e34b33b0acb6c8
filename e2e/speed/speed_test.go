//go:build unix

// Package speed measures the hook as an agent pays for it: a whole process for each event.
//
//	CGO_ENABLED=0 go test ./e2e/speed -run '^$' -bench . -benchtime 300x
//
// Each launch is followed by one of its baseline, so that both meet the same load. Figures are medians.
package speed

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const (
	gardefou = "../../cmd/gardefou"
	routine  = "go test ./... 2>&1 | tail -5"
)

// compare reports the time of one launch, and its ratios to another.
func compare(b *testing.B, unit string, measured, baseline func() launch) {
	figures := map[string][]float64{}
	for b.Loop() {
		m, base := measured(), baseline()
		for name, value := range map[string]float64{
			"ms": m.wall.Seconds() * 1000, "ms-cpu": m.cpu.Seconds() * 1000, "ms-" + unit: base.wall.Seconds() * 1000,
			"x-" + unit: float64(m.wall) / float64(base.wall), "x-" + unit + "-cpu": float64(m.cpu) / float64(base.cpu),
		} {
			figures[name] = append(figures[name], value)
		}
	}
	b.ReportMetric(0, "ns/op")
	for name, values := range figures {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], name)
	}
}

func (s *session) pre(command string) func() launch {
	return func() launch { pre, _ := s.call("Bash", object{"command": command}, "ok\n"); return pre }
}

func (s *session) powerShell() func() launch {
	input := object{"command": "go test ./... 2>&1 | Select-Object -Last 5"}
	return func() launch { pre, _ := s.call("PowerShell", input, "ok\n"); return pre }
}

func (s *session) edit() func() launch {
	input := object{"file_path": filepath.Join(s.project, "src/p0/f0.go"), "old_string": "package p", "new_string": "package pager"}
	return func() launch { pre, _ := s.call("Edit", input, ""); return pre }
}

func (s *session) post(result string) func() launch {
	return func() launch { _, post := s.call("Bash", object{"command": routine}, result); return post }
}

// results returns 10 KB each of test output, source code and prose.
func results(tb testing.TB) (log, code, prose string) {
	const size = 10 << 10
	for i := 0; len(log) < size; i++ {
		log += fmt.Sprintf("=== RUN   TestPager/page_%d\n    pager_test.go:%d: got %d rows\n--- PASS: TestPager/page_%[1]d (0.00s)\n", i,
			20+i, 7*i)
	}
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		return strings.Repeat(string(text), size/len(text)+1)[:size]
	}
	return log[:size], read("session_test.go"), read("testdata/prose.md")
}

func BenchmarkHook(b *testing.B) {
	binary, empty := build(b, gardefou), build(b, "./testdata/empty")
	log, code, prose := results(b)
	run := func(name string, measured func(*session) func() launch) {
		b.Run(name, func(b *testing.B) {
			s := newSession(b, binary, 100)
			compare(b, "floor", measured(s), func() launch { return s.launch([]byte("{}"), empty) })
		})
	}
	run("PreToolUse/shell", func(s *session) func() launch { return s.pre(routine) })
	run("PreToolUse/PowerShell", (*session).powerShell)
	run("PreToolUse/edit", (*session).edit)
	run("PostToolUse/log", func(s *session) func() launch { return s.post(log) })
	run("PostToolUse/code", func(s *session) func() launch { return s.post(code) })
	run("PostToolUse/prose", func(s *session) func() launch { return s.post(prose) })
}

func BenchmarkAfter1500Calls(b *testing.B) {
	binary := build(b, gardefou)
	log, _, _ := results(b)
	long := newSession(b, binary, 100)
	for i := range 1500 {
		long.call("Bash", object{"command": fmt.Sprintf("grep -rn name%d src", i)},
			fmt.Sprintf("see https://docs%d.example.com/pager\n%s", i, log))
	}
	b.Run("PreToolUse", func(b *testing.B) { compare(b, "fresh", long.pre(routine), newSession(b, binary, 100).pre(routine)) })
	b.Run("edit", func(b *testing.B) { compare(b, "fresh", long.edit(), newSession(b, binary, 100).edit()) })
	b.Run("PostToolUse", func(b *testing.B) { compare(b, "fresh", long.post(log), newSession(b, binary, 100).post(log)) })

	long.launcher = build(b, "./testdata/peak")
	b.Run("memory", func(b *testing.B) {
		var peak float64
		for b.Loop() {
			for _, measured := range []func() launch{long.pre(routine), long.edit(), long.pre("rm src/p0/f1.go"), long.post(log)} {
				output := measured().output
				size, err := strconv.ParseFloat(output[strings.LastIndexByte(output, '\n')+1:], 64)
				long.check(err)
				peak = max(peak, size)
			}
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(peak, "peak-MB")
	})
}

// BenchmarkAmong100000Files times decisions that need git, beside the same ones among 100 files.
func BenchmarkAmong100000Files(b *testing.B) {
	binary := build(b, gardefou)
	large, small := newSession(b, binary, 100_000), newSession(b, binary, 100)
	for _, c := range []struct{ name, command string }{
		{"file", "rm src/p0/f0.go"},
		{"folder", "rm -r src/p0"},
		{"restore", "git restore src/p0"},
		{"tree", "git reset --hard"},
	} {
		b.Run(c.name, func(b *testing.B) { compare(b, "small", large.pre(c.command), small.pre(c.command)) })
	}
}
