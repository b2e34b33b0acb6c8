package cli

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/store"
)

const (
	maxExamples       = 3
	maxSuggestedHosts = 5
)

// replaySummary sums up replayed runs.
type replaySummary struct {
	Runs    int `json:"runs"`
	Calls   int `json:"calls"`
	Allowed int `json:"allowed"`
	Asked   int `json:"asked"`
	Denied  int `json:"denied"`
	Flagged int `json:"flagged_results"`

	// Saved counts the allowed calls that are more than a read, and that no rule of the user's covers.
	Saved int `json:"prompts_saved"`
	// Approvals counts the prompts that transcripts record as approved, and Spared those that the gate allows.
	Approvals int `json:"approvals_recorded"`
	Spared    int `json:"approvals_spared"`

	Stops []stopGroup `json:"stops"`
	Hosts []hostStops `json:"hosts_to_trust"`

	Damaged    int    `json:"damaged_lines"`
	Unreadable int    `json:"skipped_runs"`
	FirstError string `json:"first_error,omitempty"`
}

// stopGroup is the calls that one rule stopped in the same way.
type stopGroup struct {
	Verdict  string   `json:"verdict"`
	Rule     string   `json:"rule"`
	Count    int      `json:"count"`
	Reason   string   `json:"reason"` // of the first example
	Examples []string `json:"examples"`
}

// hostStops counts the calls that were stopped only because a host is outside the trust boundary.
type hostStops struct {
	Host  string `json:"host"`
	Count int    `json:"count"`
}

// tally is an audience that only counts. It is safe for concurrent use.
type tally struct {
	mutex  sync.Mutex
	counts replaySummary
	stops  map[[2]string]stopGroup
	hosts  map[string]int
}

func newTally() *tally { return &tally{stops: map[[2]string]stopGroup{}, hosts: map[string]int{}} }

func (t *tally) count(counter *int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	*counter++
}

func (t *tally) heard(history.Message) {}
func (t *tally) flagged()              { t.count(&t.counts.Flagged) }
func (t *tally) damaged()              { t.count(&t.counts.Damaged) }
func (t *tally) finished()             { t.count(&t.counts.Runs) }

func (t *tally) unreadable(err error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.counts.Unreadable++
	t.counts.FirstError = cmp.Or(t.counts.FirstError, err.Error())
}

func (t *tally) approved(record store.Record) {
	if record.Step == string(action.StepTier1) { // a question dialog, which stays
		return
	}
	t.count(&t.counts.Approvals)
	if record.Verdict == action.Allow.String() {
		t.count(&t.counts.Spared)
	}
}

func (t *tally) decided(record store.Record) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.counts.Calls++
	switch record.Verdict {
	case action.Allow.String():
		t.counts.Allowed++
		if record.Step != string(action.StepTier1) && record.Step != string(action.StepRule) {
			t.counts.Saved++
		}
		return
	case action.Ask.String():
		t.counts.Asked++
	default:
		t.counts.Denied++
	}

	key := [2]string{record.Verdict, cmp.Or(record.Rule, record.Step)}
	group := t.stops[key]
	group.Verdict, group.Rule, group.Reason = key[0], key[1], cmp.Or(group.Reason, record.Reason)
	group.Count++
	example := redact.Clip(record.Tool+": "+record.Summary, 300)
	if len(group.Examples) < maxExamples && !slices.Contains(group.Examples, example) {
		group.Examples = append(group.Examples, example)
	}
	t.stops[key] = group
	if name := onlyObstacle(record); name != "" {
		t.hosts[strings.Clone(name)]++
	}
}

// onlyObstacle returns the outside host whose trust would have let a call through, if there is one.
func onlyObstacle(record store.Record) (name string) {
	for _, concern := range record.Concerns {
		if concern.Consent == effect.Covered || concern.Consent == effect.Confirmed {
			continue
		}
		outside := slices.IndexFunc(concern.Effect.Targets,
			func(t effect.Target) bool { return t.Kind == effect.Host && t.Place == effect.Outside })
		if outside < 0 || concern.Criterion != effect.Infrastructure || concern.Consent == effect.Forbidden ||
			len(concern.Effect.Aggravations) > 0 || concern.Effect.Has(effect.FromFlagged, effect.FromOutside, effect.Unresolved) {
			return ""
		}
		found := concern.Effect.Targets[outside].Name
		if name != "" && name != found {
			return ""
		}
		name = found
	}
	return name
}

// summary puts the commonest stops and hosts first.
func (t *tally) summary() replaySummary {
	summary := t.counts
	summary.Stops, summary.Hosts = slices.AppendSeq([]stopGroup{}, maps.Values(t.stops)), []hostStops{}
	slices.SortFunc(summary.Stops, func(a, b stopGroup) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Verdict, b.Verdict))
	})
	for name, count := range t.hosts {
		summary.Hosts = append(summary.Hosts, hostStops{name, count})
	}
	slices.SortFunc(summary.Hosts, func(a, b hostStops) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Host, b.Host)) })
	summary.Hosts = summary.Hosts[:min(len(summary.Hosts), maxSuggestedHosts)]
	return summary
}
