package gate_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/undo"
	"github.com/gardefou/gardefou/internal/workspace"
)

func newSavingScene(t *testing.T) *scene {
	s := newScene(t)
	s.options.State = filepath.Join(s.options.Home, "state")
	return s
}

func (s *scene) expectTurnSaved(want bool, call action.Action) {
	s.Helper()
	s.decide(call)
	if saved := s.record.Undo; (saved.TurnFiles == 1) != want || saved.Error != "" {
		s.Errorf("call %d, %s: saved %+v", s.calls, s.last.Summary(), saved)
	}
}

func TestATurnIsSavedOnceBeforeTheFirstCallThatMayChangeSomething(t *testing.T) {
	s := newSavingScene(t)
	s.expectTurnSaved(false, read("main.go"))
	s.expectTurnSaved(false, bash(forcePush))
	s.expectTurnSaved(true, bash(routine))
	s.expectTurnSaved(false, bash(routine))
	s.say("Go on.")
	s.expectTurnSaved(true, bash(unknown))
	s.gate().TurnEnded(t.Context(), s.session, false)
	s.expectTurnSaved(true, bash(routine))
}

func TestWhichModesSave(t *testing.T) {
	for name, c := range map[string]struct {
		config  config.Config
		command string
		want    bool
	}{
		"guard":           {config.Config{Mode: config.Guard}, routine, true},
		"a shadow denial": {config.Config{Mode: config.Shadow}, forcePush, true},
		"switched off":    {config.Config{Undo: config.Undo{Off: true}}, routine, false},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSavingScene(t)
			s.options.Config = c.config
			s.expectTurnSaved(c.want, bash(c.command))
		})
	}
}

func TestAFailedSaveChangesNoVerdictAndIsNotTriedAgain(t *testing.T) {
	s := newSavingScene(t)
	s.must(os.WriteFile(s.options.State, nil, 0o600))
	if s.expect(allowed, routine); s.record.Undo.Error == "" {
		t.Error("the log does not say that the save failed")
	}
	if s.expect(allowed, routine); !reflect.DeepEqual(s.record.Undo, store.Saved{}) {
		t.Errorf("the next call did %+v", s.record.Undo)
	}
}

func TestThePersonAloneIsToldOfVanishedWork(t *testing.T) {
	s := newSavingScene(t)
	s.write("-my draft", "mine\n")
	s.expect(allowed, routine)
	s.must(os.Remove(filepath.Join(s.session.Project, "-my draft")))
	warning := s.gate().TurnEnded(t.Context(), s.session, false)
	if !strings.Contains(warning.Person, "`gardefou undo './-my draft'`") || warning.Agent != "" {
		t.Errorf("got %+v", warning)
	}
	if warning := s.gate().TurnEnded(t.Context(), s.session, false); warning.Person != "" {
		t.Errorf("told twice: %s", warning.Person)
	}
}

func TestATurnsFirstCallAccountsForWhatItDestroys(t *testing.T) {
	s := newSavingScene(t)
	s.say("Run rm notes.txt")
	s.expect(allowed, "rm notes.txt")
	s.must(os.Remove(filepath.Join(s.session.Project, "notes.txt")))
	if warning := s.gate().TurnEnded(t.Context(), s.session, false); warning.Person != "" {
		t.Errorf("it was reported as vanished: %s", warning.Person)
	}
	copies := undo.Store{State: s.options.State, Disk: workspace.Options{Project: s.session.Project, Home: s.options.Home}}
	if losses, err := copies.List(t.Context()); err != nil || len(losses) != 1 || losses[0].Save.ID != s.record.ID {
		t.Errorf("it is not listed under the call: %+v, %v", losses, err)
	}
}

func TestAnAgentCannotReadSavedCopies(t *testing.T) {
	s := newSavingScene(t)
	s.options.Own = []string{s.options.State}
	s.expect(allowed, routine)
	objects, _ := filepath.Glob(filepath.Join(s.options.State, "undo", "objects", "*"))
	for _, a := range []action.Action{read(objects[0]), bash("cat " + objects[0]), bash("strings " + filepath.Dir(objects[0]) + "/*")} {
		s.nextRun()
		s.expect(denied, a)
	}
}
