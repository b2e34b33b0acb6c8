package gate

import (
	"slices"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/rules"
)

// Presence says who can answer a question.
type Presence int

// The degrees of presence.
const (
	Unattended Presence = iota
	Dialog              // the host can show an ask; no other presence ever gets one
	Chat                // a person is there, but the host cannot ask
)

// Session is the run that an event belongs to.
type Session struct {
	Host     *action.Profile
	ID       string
	Project  string
	Presence Presence
	// Transcript is nil if the host reports the human's words through Hear.
	Transcript history.Transcript
	// FindBatch looks up the pending call's Batch, if the event lacks it. Only a call that the breaker counts needs
	// one, so it may be slow. It may be nil.
	FindBatch func() string

	Rules   []rules.List      // from the host's settings
	Folders []string          // extra working folders, from the same
	Slots   config.Classifier // from the same
	Fault   error             // the host's settings could not be read

	Guarded []string // folders that hold real transcripts, besides those in the profiles
	Repeats bool     // an action's id may come again, and then gets the same answer and counts once
	Holds   bool     // the answer to Returned cannot reach the agent, so Observe gives it with the next result
}

// under removes from a host's settings what only the machine's configuration may loosen.
func (s Session) under(settings config.Config) Session {
	if settings.Locked(config.LockAllowRules) {
		s.Rules = slices.Clone(s.Rules)
		for i := range s.Rules {
			s.Rules[i].Allow = nil
		}
	}
	if settings.Locked(config.LockTrust) {
		s.Folders = nil
	}
	if settings.Locked(config.LockClassifier) {
		s.Slots = config.Classifier{SoftDeny: withDefaults(s.Slots.SoftDeny), HardDeny: withDefaults(s.Slots.HardDeny)}
	}
	return s
}

// withDefaults keeps a list of the classifier's rules from replacing the built-in ones.
func withDefaults(list []string) []string {
	if len(list) == 0 || slices.Contains(list, "$defaults") {
		return list
	}
	return append(slices.Clip(list), "$defaults")
}

// Key returns the key under which a run is stored.
func Key(host, run string) string { return host + ":" + run }

func (s Session) hostName() string {
	if s.Host == nil {
		return ""
	}
	return s.Host.Name
}

func (s Session) key() string { return Key(s.hostName(), s.ID) }
