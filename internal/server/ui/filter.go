package ui

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/store"
)

const pageSize = 50

// filter selects rows, and a page of the result. Empty fields select everything.
type filter struct {
	host, run, project, step, rule string
	verdicts                       []string // any of them
	words                          []string // all of them
	since                          time.Time
	page                           int // from 1
}

func parseFilter(query url.Values) (filter, error) {
	f := filter{
		host: query.Get("host"), run: query.Get("run"), project: query.Get("project"),
		step: query.Get("step"), rule: query.Get("rule"),
		verdicts: strings.FieldsFunc(query.Get("verdict"), func(r rune) bool { return r == ',' }),
		words:    strings.Fields(strings.ToLower(query.Get("q"))),
		page:     1,
	}
	for _, verdict := range f.verdicts {
		if !slices.Contains([]string{"allow", "ask", "deny", store.Warn}, verdict) {
			return f, badQuery("verdict", verdict, "allow, ask, deny or warn")
		}
	}
	if text := query.Get("since"); text != "" {
		age, err := time.ParseDuration(text)
		if err != nil || age <= 0 {
			return f, badQuery("since", text, "an age such as 24h")
		}
		f.since = time.Now().Add(-age)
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
		(len(f.verdicts) == 0 || slices.Contains(f.verdicts, r.Verdict)) && !r.Time.Before(f.since) &&
		!slices.ContainsFunc(f.words, func(word string) bool { return !strings.Contains(r.text, word) })
}

// paged is one page of a list.
type paged[T any] struct {
	Items []T `json:"items"`
	Total int `json:"total"`
	Page  int `json:"page"`
	Pages int `json:"pages"`
}

// pageOf returns the numbered page, or the last if there are not that many.
func pageOf[T any](items []T, number int) paged[T] {
	pages := max((len(items)+pageSize-1)/pageSize, 1)
	number = min(number, pages)
	shown := items[(number-1)*pageSize : min(number*pageSize, len(items))]
	return paged[T]{Items: append([]T{}, shown...), Total: len(items), Page: number, Pages: pages}
}
