package gate_test

import (
	"context"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
)

func TestACallerThatLeftGetsAFreshAnswerWhenItAsksAgain(t *testing.T) {
	s := newScene(t)
	s.session.Repeats = true
	left, leave := context.WithCancel(t.Context())
	leave()
	call := withID("a", bash(routine))
	call.Dir = s.session.Project
	if got := s.gate().Decide(left, s.session, call); got.Verdict == action.Allow {
		t.Errorf("got %+v", got)
	}
	s.expect(allowed, call)
}
