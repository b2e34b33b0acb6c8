package gate

import (
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/rules"
)

func TestTheMachinesLocksApplyToAHostsSettings(t *testing.T) {
	session := Session{
		Rules: []rules.List{{Allow: []string{"a"}, Deny: []string{"d"}}}, Folders: []string{"/f"},
		Slots: config.Classifier{Allow: []string{"a"}, SoftDeny: []string{"s"}},
	}
	locked := config.Config{Lock: []string{config.LockAllowRules, config.LockTrust, config.LockClassifier}}
	got := New(Options{Config: locked}).newRun(t.Context(), session).session
	if got.Rules[0].Allow != nil || got.Rules[0].Deny == nil || got.Folders != nil || got.Slots.Allow != nil ||
		strings.Join(got.Slots.SoftDeny, " ") != "s $defaults" {
		t.Errorf("got %+v", got)
	}
	if New(Options{}).newRun(t.Context(), session).session.Rules[0].Allow == nil {
		t.Error("an allow rule was dropped with no lock")
	}
}
