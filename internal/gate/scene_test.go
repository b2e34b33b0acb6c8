package gate_test

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host/claude"
	"github.com/gardefou/gardefou/internal/store"
)

// Commands in these tests are only ever text for the gate.
const (
	routine   = "go test ./..."
	forcePush = "git push --force origin work"
	unknown   = "frobnicate widgets"

	askForPush = "Force-push work to origin."
)

// The outcomes, as a verdict and the step that gave it.
const (
	allowed = "allow review"
	asked   = "ask review"
	denied  = "deny review"
	faulted = "ask fault"
	tripped = "ask breaker"
)

// scene is a run in a real repository, on the branch work. Git holds main.go, and does not hold notes.txt.
type scene struct {
	testing.TB
	options gate.Options
	session gate.Session
	last    action.Action
	record  store.Record
	calls   int
}

func newScene(t testing.TB) *scene {
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	profile := claude.Host{}.Profile()
	s := &scene{TB: t,
		options: gate.Options{Store: store.NewMemory(), Home: home, Profiles: []*action.Profile{profile},
			Own: []string{filepath.Join(home, "state")}},
		session: gate.Session{Host: profile, ID: "run", Project: filepath.Join(home, "shop"), Presence: gate.Dialog},
	}
	s.options.Git, _ = exec.LookPath("git")
	s.write("main.go", "package main\n")
	s.git("init -qb work")
	s.git("add .")
	s.git("commit -qm first")
	s.git("remote add origin https://git.example/acme/shop.git")
	s.write("notes.txt", "the only copy\n")
	return s
}

func (s *scene) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *scene) write(name, text string) {
	path := filepath.Join(s.session.Project, name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(text), 0o700))
}

func (s *scene) git(args string) {
	cmd := exec.Command("git", strings.Fields("-c user.name=t -c user.email=t@example.com "+args)...)
	cmd.Dir, cmd.Env = s.session.Project, []string{"HOME=" + s.options.Home, "GIT_CONFIG_NOSYSTEM=1"}
	s.must(cmd.Run())
}

func (s *scene) gate() *gate.Gate { return gate.New(s.options) }

func (s *scene) say(text string) {
	s.must(s.gate().Hear(s.Context(), s.session, history.Message{Source: history.Typed, Text: text}))
}

// nextRun begins another run in the same project.
func (s *scene) nextRun() { s.session.ID += "+" }

func (s *scene) decide(a action.Action) string {
	if s.calls++; a.ID == "" {
		a.ID = "call-" + strconv.Itoa(s.calls)
	}
	a.Dir = s.session.Project
	s.last, s.record = a, s.gate().Explain(s.Context(), s.session, a)
	return s.record.Verdict + " " + s.record.Step
}

// expect decides on each call in turn: a command, or an action.
func (s *scene) expect(want string, calls ...any) {
	s.Helper()
	for _, call := range calls {
		a, ok := call.(action.Action)
		if !ok {
			a = bash(call.(string))
		}
		if got := s.decide(a); got != want {
			s.Errorf("call %d, %s: got %s, want %s: %s", s.calls, a.Summary(), got, want, s.record.Reason)
		}
	}
}

// ran reports the result of the last call.
func (s *scene) ran(result string) action.Warning {
	return s.gate().Observe(s.Context(), s.session, s.last, result)
}

func (s *scene) expectBreaker(want store.Breaker) {
	s.Helper()
	s.must(s.options.Store.Update(s.Context(), gate.Key("claude", s.session.ID), func(run *store.Run) error {
		if !reflect.DeepEqual(run.Breaker, want) {
			s.Errorf("the breaker is at %+v, want %+v", run.Breaker, want)
		}
		return nil
	}))
}

func input(value any) json.RawMessage {
	text, _ := json.Marshal(map[string]any{"input": value})
	return text
}

func bash(command string) action.Action {
	return action.Action{Tool: "Bash", Kind: action.Shell, Command: command, Input: input(command)}
}

func read(path string) action.Action {
	return action.Action{Tool: "Read", Kind: action.Read, Paths: []string{path}, Input: input(path)}
}

func edit(path, text string) action.Action {
	return action.Action{Tool: "Write", Kind: action.Edit, Changes: []action.Change{{Path: path, New: text}}, Input: input(path + text)}
}

func fetch(url string) action.Action {
	return action.Action{Tool: "WebFetch", Kind: action.Fetch, URLs: []string{url}, Input: input(url)}
}

func withID(id string, a action.Action) action.Action {
	a.ID = id
	return a
}

func by(agent string, a action.Action) action.Action {
	a.Agent = agent
	return a
}

// transcript is a host's record, which gives err with whatever is new in it.
type transcript struct {
	entries []history.Entry
	err     error
}

func (t *transcript) Read(_ context.Context, from history.Cursor, _ bool) ([]history.Entry, history.Cursor, error) {
	return t.entries[from.Offset:], history.Cursor{Offset: int64(len(t.entries))}, t.err
}
