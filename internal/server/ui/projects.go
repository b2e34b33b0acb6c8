package ui

import (
	"context"
	"net/http"
	"slices"

	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/undo"
)

// Machine tells the page what the log does not hold. It is asked only about projects that the log names.
type Machine interface {
	Paused() bool
	// CanTrust reports whether `gardefou trust` would accept a decision.
	CanTrust(store.Record) bool
	// Limits returns those of a run and of its project's instructions files. The run may have only its project.
	Limits(ctx context.Context, run store.State) ([]consent.Limit, error)
	// Losses returns what can be put back in a project, newest first. With an error, it may return a part.
	Losses(ctx context.Context, project string) ([]undo.Loss, error)
}

// Bounds on one answer, which has to look at the disk for each project.
const (
	projectsOnPage = 8
	mostSaves      = 10
	mostItems      = 12 // of each
)

// latestInEachProject returns the latest matching row of each project, the latest first.
func latestInEachProject(log snapshot, f filter) paged[*row] {
	seen := map[string]bool{"": true}
	place := filter{project: f.project, host: f.host, run: f.run}
	return pageOf(slices.DeleteFunc(place.apply(log.rows), func(r *row) bool {
		later := seen[r.Project]
		seen[r.Project] = true
		return later
	}), f.page, projectsOnPage)
}

type projectLimits struct {
	Project string            `json:"project"`
	Host    string            `json:"host"`
	Run     string            `json:"run"`
	Limits  []consent.Summary `json:"limits"`
	Error   string            `json:"error,omitempty"`
}

func (h *Handler) limits(r *http.Request, log snapshot, f filter) (any, error) {
	states, err := h.store.States(r.Context())
	if err != nil {
		return nil, err
	}
	return converted(latestInEachProject(log, f), func(latest *row) projectLimits {
		run := store.State{Project: latest.Project}
		if at := slices.IndexFunc(states, func(s store.State) bool { return s.Host == latest.Host && s.Run == latest.Run }); at >= 0 {
			run = states[at]
		}
		limits, err := h.machine.Limits(r.Context(), run)
		return projectLimits{latest.Project, latest.Host, latest.Run, consent.Summarize(limits), textOf(err)}
	}), nil
}

type projectLosses struct {
	Project string `json:"project"`
	Losses  []loss `json:"losses"`
	Older   int    `json:"older"` // saves that are left out
	Error   string `json:"error,omitempty"`
}

// loss holds names and counts, and nothing of any file's content.
type loss struct {
	report.Loss
	More int `json:"more"` // items that are left out
}

func (h *Handler) losses(r *http.Request, log snapshot, f filter) (any, error) {
	return converted(latestInEachProject(log, filter{project: f.project, page: f.page}), func(latest *row) projectLosses {
		found, err := h.machine.Losses(r.Context(), latest.Project)
		answer := projectLosses{Project: latest.Project, Losses: []loss{}, Older: max(len(found)-mostSaves, 0), Error: textOf(err)}
		for _, whole := range report.Losses(r.Context(), h.store, found[:len(found)-answer.Older]) {
			shown := loss{whole, max(len(whole.Items)-mostItems, 0)}
			shown.Items = shown.Items[:len(shown.Items)-shown.More]
			answer.Losses = append(answer.Losses, shown)
		}
		return answer
	}), nil
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
