package ui

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/store"
)

const pageSize = 50

// risky can be listed with the verdicts, and narrows them to risky calls.
const risky = "risky"

// filter selects rows, and a page of the result. Empty fields select everything.
type filter struct {
	host, run, project, step, rule string
	cause                          string   // a rule, or the step of decisions that have none
	verdicts                       []string // any of them
	words                          []string // all of them
	risky                          bool
	since                          time.Time
	page                           int // from 1
}

func parseFilter(query url.Values) (filter, error) {
	f := filter{
		host: query.Get("host"), run: query.Get("run"), project: query.Get("project"),
		step: query.Get("step"), rule: query.Get("rule"), cause: query.Get("cause"),
		verdicts: strings.FieldsFunc(query.Get("verdict"), func(r rune) bool { return r == ',' }),
		words:    strings.Fields(strings.ToLower(query.Get("q"))),
		page:     1,
	}
	for _, verdict := range f.verdicts {
		if !slices.Contains([]string{"allow", "ask", "deny", store.Warn, risky}, verdict) {
			return f, badQuery("verdict", verdict, "allow, ask, deny, warn or risky")
		}
	}
	f.risky = slices.Contains(f.verdicts, risky)
	f.verdicts = slices.DeleteFunc(f.verdicts, func(verdict string) bool { return verdict == risky })
	if text := query.Get("since"); text != "" {
		var err error
		if f.since, err = report.ParseSince(text, time.Now()); err != nil {
			return f, refusal{http.StatusBadRequest, fmt.Sprintf("since is %q: %v", text, err)}
		}
	}
	if text := query.Get("page"); text != "" {
		var err error
		if f.page, err = strconv.Atoi(text); err != nil || f.page < 1 {
			return f, badQuery("page", text, "a number from 1")
		}
	}
	return f, nil
}

func badQuery(name, value, want string) error {
	return refusal{http.StatusBadRequest, fmt.Sprintf("%s is %q: use %s", name, value, want)}
}

// apply returns the rows that match, newest first.
func (f filter) apply(rows []*row) []*row {
	var matching []*row
	for _, r := range slices.Backward(rows) {
		if f.matches(r) {
			matching = append(matching, r)
		}
	}
	return matching
}

func (f filter) matches(r *row) bool {
	is := func(want, got string) bool { return want == "" || want == got }
	return is(f.host, r.Host) && is(f.run, r.Run) && is(f.project, r.Project) && is(f.step, r.Step) && is(f.rule, r.Rule) &&
		is(f.cause, r.cause) && f.hasVerdict(r) && !r.Time.Before(f.since) &&
		!slices.ContainsFunc(f.words, func(word string) bool { return !strings.Contains(r.text, word) })
}

func (f filter) hasVerdict(r *row) bool {
	return (len(f.verdicts) == 0 || slices.Contains(f.verdicts, r.Verdict)) && (!f.risky || r.isRisky())
}

// paged is one page of a list.
type paged[T any] struct {
	Items []T `json:"items"`
	Total int `json:"total"`
	Page  int `json:"page"`
	Pages int `json:"pages"`
}

// pageOf returns the numbered page, or the last if there are not that many.
func pageOf[T any](items []T, number, size int) paged[T] {
	pages := max((len(items)+size-1)/size, 1)
	number = min(number, pages)
	shown := items[(number-1)*size : min(number*size, len(items))]
	return paged[T]{Items: append([]T{}, shown...), Total: len(items), Page: number, Pages: pages}
}

// converted returns a page with each item converted.
func converted[From, To any](page paged[From], convert func(From) To) paged[To] {
	items := make([]To, len(page.Items))
	for i, item := range page.Items {
		items[i] = convert(item)
	}
	return paged[To]{Items: items, Total: page.Total, Page: page.Page, Pages: page.Pages}
}
