package ui

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/store"
)

// refusal is an error in the request, not in the store.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string { return r.message }

// query serves as JSON what answer makes of the up-to-date log and the request's filter.
func (h *Handler) query(answer func(*http.Request, snapshot, filter) (any, error)) http.Handler {
	respond := func(r *http.Request) (any, error) {
		f, err := parseFilter(r.URL.Query())
		if err != nil {
			return nil, err
		}
		log, err := h.index.current(r.Context())
		if err != nil {
			return nil, err
		}
		return answer(r, log, f)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := respond(r)
		if refused, ok := errors.AsType[refusal](err); ok {
			http.Error(w, refused.message, refused.status)
		} else if err != nil {
			http.Error(w, "the log cannot be read: "+err.Error(), http.StatusInternalServerError)
		} else {
			w.Header().Set("Content-Type", "application/json")
			_ = json.NewEncoder(w).Encode(body) // fails only when the browser has gone
		}
	})
}

// logInfo describes the whole log. It also says what holds for every run.
type logInfo struct {
	Records  int      `json:"records"`
	Damaged  int      `json:"damaged"`
	Latest   string   `json:"latest"`
	Projects []string `json:"projects"`
	Hosts    []string `json:"hosts"`
	Paused   bool     `json:"paused"`
}

func (h *Handler) log(_ *http.Request, log snapshot, _ filter) (any, error) {
	info := logInfo{Records: len(log.rows), Damaged: log.damaged, Paused: h.machine.Paused()}
	projects, hosts := map[string]bool{}, map[string]bool{}
	for _, r := range log.rows {
		projects[r.Project], hosts[r.Host], info.Latest = true, true, r.ID
	}
	info.Projects, info.Hosts = names(projects), names(hosts)
	return info, nil
}

func names(set map[string]bool) []string {
	delete(set, "")
	return append([]string{}, slices.Sorted(maps.Keys(set))...)
}

// timeline is a page of decisions.
type timeline struct {
	paged[*row]
	Newer int `json:"newer"` // those that match, and were held back
}

// decisions holds back what was logged after the decision "upto", so that a list can stay still while it is read.
func (h *Handler) decisions(r *http.Request, log snapshot, f filter) (any, error) {
	upTo := len(log.rows)
	if at := log.find(r.URL.Query().Get("upto")); at >= 0 {
		upTo = at + 1
	}
	return timeline{pageOf(f.apply(log.rows[:upTo]), f.page, pageSize), len(f.apply(log.rows[upTo:]))}, nil
}

// evidence is a whole record.
type evidence struct {
	store.Record
	Word     *report.Word `json:"word,omitempty"`
	CanTrust bool         `json:"can_trust"`
}

func (h *Handler) decision(r *http.Request, log snapshot, _ filter) (any, error) {
	if at := log.find(r.PathValue("id")); at >= 0 {
		found := log.rows[at]
		record, err := recordAt(r.Context(), h.store, found.from)
		if record.Outcome = found.Outcome; err != nil || record.ID == found.ID {
			return evidence{record, found.Word, record.Stopped() && h.machine.CanTrust(record)}, err
		}
	}
	return nil, refusal{http.StatusNotFound, "the log holds no such decision; it may have been pruned"}
}

// run sums up one run's matching decisions.
type run struct {
	Host    string        `json:"host"`
	Run     string        `json:"run"`
	Project string        `json:"project"`
	First   time.Time     `json:"first"`
	Last    time.Time     `json:"last"`
	Counts  report.Counts `json:"counts"`
	Risky   int           `json:"risky"`
	Breaker breaker       `json:"breaker"`
}

// breaker is a run's counts, and where they trip.
type breaker struct {
	Streak    int  `json:"streak"` // of the agent that is nearest to a trip
	MaxStreak int  `json:"max_streak"`
	Total     int  `json:"total"`
	MaxTotal  int  `json:"max_total"`
	Trips     int  `json:"trips"`
	Paused    bool `json:"paused"`
	Stopped   bool `json:"stopped"`
}

type runKey struct{ host, run string }

func (h *Handler) runs(r *http.Request, log snapshot, f filter) (any, error) {
	var runs []*run
	byKey := map[runKey]*run{}
	for _, decided := range f.apply(log.rows) {
		key := runKey{decided.Host, decided.Run}
		found := byKey[key]
		if found == nil {
			found = &run{Host: decided.Host, Run: decided.Run, Project: decided.Project, Last: decided.Time}
			byKey[key], runs = found, append(runs, found)
		}
		found.First = decided.Time
		found.Counts.Add(decided.Verdict)
		if decided.isRisky() {
			found.Risky++
		}
	}
	states, err := h.store.States(r.Context())
	if err != nil {
		return nil, err
	}
	for _, state := range states {
		if found := byKey[runKey{state.Host, state.Run}]; found != nil {
			b := state.Breaker
			found.Breaker = breaker{b.LongestStreak(), gate.MaxStreak, b.Total, gate.MaxTotal, b.Trips, b.Paused, b.Stopped}
		}
	}
	return pageOf(runs, f.page, pageSize), nil
}
