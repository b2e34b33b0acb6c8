package ui

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"time"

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

// logInfo describes the whole log. The page polls it to learn of changes.
type logInfo struct {
	Records  int      `json:"records"`
	Damaged  int      `json:"damaged"`
	Latest   string   `json:"latest"`
	Projects []string `json:"projects"`
	Hosts    []string `json:"hosts"`
}

func (h *Handler) log(_ *http.Request, log snapshot, _ filter) (any, error) {
	info := logInfo{Records: len(log.rows), Damaged: log.damaged}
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

func (h *Handler) decisions(_ *http.Request, log snapshot, f filter) (any, error) {
	return pageOf(f.apply(log.rows), f.page), nil
}

func (h *Handler) decision(r *http.Request, log snapshot, _ filter) (any, error) {
	id := r.PathValue("id")
	if at := slices.IndexFunc(log.rows, func(r *row) bool { return r.ID == id }); at >= 0 {
		if record, err := recordAt(r.Context(), h.store, log.rows[at].from); err != nil || record.ID == id {
			return record, err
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
	Counts  counts        `json:"counts"`
	Breaker store.Breaker `json:"breaker"`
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
		found.Counts.add(decided.Verdict)
	}
	states, err := h.store.States(r.Context())
	if err != nil {
		return nil, err
	}
	for _, state := range states {
		if found := byKey[runKey{state.Host, state.Run}]; found != nil {
			found.Breaker = state.Breaker
		}
	}
	return pageOf(runs, f.page), nil
}
