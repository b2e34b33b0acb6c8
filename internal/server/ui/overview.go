package ui

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/store"
)

const (
	latestRisky = 6
	mostBuckets = 60
)

// overview holds every figure of the first view.
type overview struct {
	Counts   report.Counts             `json:"counts"`
	Shadowed int                       `json:"shadowed"`
	Runs     int                       `json:"runs"`
	Steps    map[string]*report.Counts `json:"steps"`
	Activity activity                  `json:"activity"`
	Causes   []*cause                  `json:"causes"`
	Risky    paged[*row]               `json:"risky"` // the latest
	Stages   []*stage                  `json:"stages"`
	// InCode and WithModel time the decisions that made no request to a model, and those that did.
	InCode    latency `json:"in_code"`
	WithModel latency `json:"with_model"`
}

func (h *Handler) overview(_ *http.Request, log snapshot, f filter) (any, error) {
	rows := f.apply(log.rows)
	o := overview{Steps: map[string]*report.Counts{}, Activity: activityOf(rows), Causes: causesOf(rows), Stages: stagesOf(rows)}
	o.Risky = pageOf(slices.DeleteFunc(slices.Clone(rows), func(r *row) bool { return !r.isRisky() }), 1, latestRisky)
	runs := map[runKey]bool{}
	var inCode, withModel []int64
	for _, r := range rows {
		o.Counts.Add(r.Verdict)
		entry(o.Steps, r.Step).Add(r.Verdict)
		runs[runKey{r.Host, r.Run}] = true
		if r.Shadow {
			o.Shadowed++
		}
		switch {
		case r.Verdict == store.Warn: // not a decision
		case len(r.stages) > 0:
			withModel = append(withModel, r.micros)
		default:
			inCode = append(inCode, r.micros)
		}
	}
	o.Runs, o.InCode, o.WithModel = len(runs), latencyOf(inCode), latencyOf(withModel)
	return o, nil
}

// entry returns the map's value for key, adding a zero one if needed.
func entry[K comparable, V any](m map[K]*V, key K) *V {
	if m[key] == nil {
		m[key] = new(V)
	}
	return m[key]
}

// latency holds nearest-rank percentiles, in microseconds.
type latency struct {
	Count  int   `json:"count"`
	Median int64 `json:"median"`
	P95    int64 `json:"p95"`
}

func latencyOf(micros []int64) latency {
	if len(micros) == 0 {
		return latency{}
	}
	slices.Sort(micros)
	percentile := func(p int) int64 { return micros[(len(micros)*p+99)/100-1] }
	return latency{Count: len(micros), Median: percentile(50), P95: percentile(95)}
}

// activity counts verdicts in equal spans of time, oldest first.
type activity struct {
	Start   time.Time       `json:"start"`
	Seconds int64           `json:"seconds"` // the length of a span
	Buckets []report.Counts `json:"buckets"`
}

func activityOf(rows []*row) activity {
	if len(rows) == 0 {
		return activity{Buckets: []report.Counts{}}
	}
	byTime := func(a, b *row) int { return a.Time.Compare(b.Time) }
	first, last := slices.MinFunc(rows, byTime).Time, slices.MaxFunc(rows, byTime).Time
	seconds := spanFor(last.Unix() - first.Unix())
	// Spans begin on round times of the local clock, and a short log still gets a full axis.
	_, zone := last.Local().Zone()
	end := last.Unix() - (last.Unix()+int64(zone))%seconds + seconds
	buckets := make([]report.Counts, max((end-first.Unix()+seconds-1)/seconds, mostBuckets/2))
	start := end - int64(len(buckets))*seconds
	for _, r := range rows {
		buckets[min((r.Time.Unix()-start)/seconds, int64(len(buckets)-1))].Add(r.Verdict)
	}
	return activity{Start: time.Unix(start, 0), Seconds: seconds, Buckets: buckets}
}

// spanFor picks the shortest round number of seconds that covers a range in about mostBuckets spans.
func spanFor(seconds int64) int64 {
	const minute, hour, day = 60, 3600, 86400
	for _, span := range [...]int64{1, 5, 15, minute, 5 * minute, 15 * minute, 30 * minute, hour, 3 * hour, 6 * hour, 12 * hour} {
		if seconds < span*mostBuckets {
			return span
		}
	}
	return (seconds/(day*mostBuckets) + 1) * day
}

// cause counts the calls that one rule stopped, or one step where they name no rule.
type cause struct {
	Cause    string `json:"cause"`
	Asked    int    `json:"asked"`
	Denied   int    `json:"denied"`
	Approved int    `json:"approved"`
	Example  string `json:"example"` // the latest
}

// causesOf ranks every cause.
func causesOf(newestFirst []*row) []*cause {
	found := map[string]*cause{}
	for _, r := range newestFirst {
		if r.Verdict != "deny" && r.Verdict != "ask" {
			continue
		}
		c := entry(found, r.cause)
		c.Cause, c.Example = r.cause, cmp.Or(c.Example, r.Summary)
		if r.Verdict == "ask" {
			c.Asked++
		} else {
			c.Denied++
		}
		if r.Outcome == store.Approved {
			c.Approved++
		}
	}
	return append([]*cause{}, slices.SortedFunc(maps.Values(found), func(a, b *cause) int {
		return cmp.Or(b.Asked+b.Denied-a.Asked-a.Denied, cmp.Compare(a.Cause, b.Cause))
	})...)
}

// stage sums the requests that one stage made to one model.
type stage struct {
	Stage string `json:"stage"`
	report.Cost
	Latency latency `json:"latency"`

	micros []int64
}

func stagesOf(rows []*row) []*stage {
	found := map[[2]string]*stage{}
	for _, r := range rows {
		for _, u := range r.stages {
			s := entry(found, [2]string{u.Stage, u.Model})
			s.Stage, s.micros = u.Stage, append(s.micros, u.Millis*1000)
			s.Add(u)
		}
	}
	stages := []*stage{}
	for _, s := range found {
		s.Latency = latencyOf(s.micros)
		stages = append(stages, s)
	}
	slices.SortFunc(stages, func(a, b *stage) int {
		return cmp.Or(b.Latency.Count-a.Latency.Count, cmp.Compare(a.Stage, b.Stage), cmp.Compare(a.Model, b.Model))
	})
	return stages
}
