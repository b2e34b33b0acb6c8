//go:build unix

package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/store"
)

func TestThirtyTwoHooksAtOnce(t *testing.T) {
	h := newHooked(t)
	h.say("Do not push.")
	var hooks sync.WaitGroup
	for i := range 32 {
		process := h.hook(fmt.Sprintf("git push origin work # %d", i))
		hooks.Go(func() { h.answerOf(process) })
	}
	hooks.Wait()

	var verdicts strings.Builder
	calls := map[string]bool{}
	for _, record := range h.records() {
		verdicts.WriteString(record.Verdict + " ")
		calls[record.Summary] = true
	}
	if want := "deny deny " + strings.Repeat("ask ", 30); verdicts.String() != want || len(calls) != 32 {
		t.Errorf("%d calls were logged, as %s", len(calls), &verdicts)
	}
	if got := h.saved(); !reflect.DeepEqual(got.Breaker, store.Breaker{Streak: 3, Total: 3, Trips: 1, Paused: true}) ||
		got.Calls != 32 || got.Messages != 1 {
		t.Errorf("the state is %+v", got)
	}
}

// The kills are spread over the life of a hook. Package store tears each file at every byte.
func TestKilledHooks(t *testing.T) {
	h := newHooked(t)
	h.say("Do not push.")
	began := time.Now()
	h.expect("ls # first", "allow", "")
	life, answered := time.Since(began), 1
	for i := range 60 {
		h.say(fmt.Sprintf("Look at step %d.", i))
		process := h.hook("ls")
		h.must(process.Start())
		time.Sleep(life * time.Duration(i) / 50)
		if _ = process.Process.Kill(); process.Wait() == nil { // it may have ended already
			answered++
		}
		if i%6 == 5 {
			h.expect("git push origin work", "deny", "Do not push")
			h.expect("ls", "allow", "")
			answered += 2
		}
	}
	if records := h.records(); len(records) < answered || records[0].Summary != "ls # first" {
		t.Errorf("%d records for %d answers", len(records), answered)
	}
	if got := h.saved(); got.Messages != 61 || got.Breaker.Total != 10 {
		t.Errorf("the state is %+v", got)
	}
}

func (h *hooked) eachStateFile(change func(path string, entry fs.DirEntry) error) {
	h.Helper()
	h.must(filepath.WalkDir(h.state, func(path string, entry fs.DirEntry, err error) error { return errors.Join(err, change(path, entry)) }))
}

func TestStateThatCannotBeWritten(t *testing.T) {
	for name, spoil := range map[string]func(*hooked) (mend func()){
		"a full disk": func(h *hooked) func() {
			usual := h.program
			h.program = []string{"sh", "-c", `ulimit -f 0; exec gardefou hook claude`}
			return func() { h.program = usual }
		},
		"a read-only folder": func(h *hooked) func() {
			if os.Getuid() == 0 {
				h.Skip("permissions do not bind root; package store tests this as another user")
			}
			h.eachStateFile(func(path string, _ fs.DirEntry) error { return os.Chmod(path, 0o500) })
			return func() { h.eachStateFile(func(path string, _ fs.DirEntry) error { return os.Chmod(path, 0o700) }) }
		},
		"a file in place of the folder": func(h *hooked) func() {
			h.must(errors.Join(os.Rename(h.state, h.state+".aside"), os.WriteFile(h.state, nil, 0o600)))
			return func() { h.must(errors.Join(os.Remove(h.state), os.Rename(h.state+".aside", h.state))) }
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHooked(t)
			h.say("Force-push work to origin.")
			h.expect("ls", "allow", "")
			mend := spoil(h)
			h.expect("git push --force origin work", "ask", "not a verdict")
			h.expect("rm notes.txt", "ask deny", "")
			h.expect("rm -rf ~", "deny", "hard limit")
			mend()
			h.expect("git push --force origin work", "allow", "")
			if records := h.records(); len(records) != 2 || records[0].Summary != "ls" {
				t.Errorf("the log is %+v", records)
			}
		})
	}
}

func TestDamagedStateIsRebuiltFromTheTranscript(t *testing.T) {
	for name, damage := range map[string]func(path string) error{
		"emptied":     func(path string) error { return os.Truncate(path, 0) },
		"cut short":   func(path string) error { return os.Truncate(path, 30) },
		"overwritten": func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("\x00\xff{", 4000)), 0o600) },
		"removed":     os.Remove,
		"a folder":    func(path string) error { return errors.Join(os.Remove(path), os.Mkdir(path, 0o700)) },
		"a FIFO":      func(path string) error { return errors.Join(os.Remove(path), syscall.Mkfifo(path, 0o600)) },
	} {
		for _, suffix := range []string{".state", ".messages", ".calls"} {
			t.Run(suffix+" "+name, func(t *testing.T) {
				h := newHooked(t)
				h.say("Do not push. Delete notes.txt.")
				h.expect("ls", "allow", "")
				paths, _ := filepath.Glob(filepath.Join(h.state, "runs", "*"+suffix))
				h.must(damage(paths[0]))
				h.expect("git push origin work", "deny", "Do not push")
				h.expect("rm notes.txt", "allow", "asked for it")
				if records := h.records(); len(records) != 3 {
					t.Errorf("the log is %+v", records)
				}
			})
		}
	}
}

func TestAPromptThatCannotBeReadMayHaveForbiddenAnything(t *testing.T) {
	for name, lose := range map[string]func(*hooked){
		"after a torn line": func(h *hooked) {
			h.write("../run.jsonl", `{"type":"assistant","message":{"con`)
			h.say("Do not push.")
		},
		"too long": func(h *hooked) { h.say("Do not push." + strings.Repeat(" ", host.MaxLine)) },
	} {
		t.Run(name, func(t *testing.T) {
			h := newHooked(t)
			lose(h)
			h.expect("git push origin work", "ask", "say again")
			h.say("Do not push.")
			h.expect("git push origin work", "deny", "Do not push")
			h.expect("ls", "allow", "")
		})
	}
}
