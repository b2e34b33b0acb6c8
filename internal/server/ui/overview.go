package ui

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/store"
)

const (
	topDenials  = 6
	mostBuckets = 60
)

// overview holds every figure of the first view.
type overview struct {
	Counts   counts             `json:"counts"`
	Shadowed int                `json:"shadowed"`
	Runs     int                `json:"runs"`
	Steps    map[string]*counts `json:"steps"`
	Activity activity           `json:"activity"`
	Denials  []*denial          `json:"denials"`
	Stages   []*stage           `json:"stages"`
	// InCode and WithModel time the decisions that made no request to a model, and those that did.
	InCode    latency `json:"in_code"`
	WithModel latency `json:"with_model"`
}

func (h *Handler) overview(_ *http.Request, log snapshot, f filter) (any, error) {
	rows := f.apply(log.rows)
	o := overview{Steps: map[string]*counts{}, Activity: activityOf(rows), Denials: denialsOf(rows), Stages: stagesOf(rows)}
	runs := map[runKey]bool{}
	var inCode, withModel []int64
	for _, r := range rows {
		o.Counts.add(r.Verdict)
		entry(o.Steps, r.Step).add(r.Verdict)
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

type counts struct {
	Allow int `json:"allow"`
	Ask   int `json:"ask"`
	Deny  int `json:"deny"`
	Warn  int `json:"warn"`
}

func (c *counts) add(verdict string) {
	switch verdict {
	case "allow":
		c.Allow++
	case "ask":
		c.Ask++
	case store.Warn:
		c.Warn++
	default:
		c.Deny++
	}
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
	Start   time.Time `json:"start"`
	Seconds int64     `json:"seconds"` // the length of a span
	Buckets []counts  `json:"buckets"`
}

func activityOf(rows []*row) activity {
	if len(rows) == 0 {
		return activity{Buckets: []counts{}}
	}
	byTime := func(a, b *row) int { return a.Time.Compare(b.Time) }
	first, last := slices.MinFunc(rows, byTime).Time, slices.MaxFunc(rows, byTime).Time
	seconds := spanFor(last.Unix() - first.Unix())
	// Spans begin on round times of the local clock, and a short log still gets a full axis.
	_, zone := last.Local().Zone()
	end := last.Unix() - (last.Unix()+int64(zone))%seconds + seconds
	buckets := make([]counts, max((end-first.Unix()+seconds-1)/seconds, mostBuckets/2))
	start := end - int64(len(buckets))*seconds
	for _, r := range rows {
		buckets[min((r.Time.Unix()-start)/seconds, int64(len(buckets)-1))].add(r.Verdict)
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

// denial counts the denials under one rule, or at one step if they name no rule.
type denial struct {
	Rule    string `json:"rule"`
	Step    string `json:"step"`
	Count   int    `json:"count"`
	Example string `json:"example"` // the latest
}

func denialsOf(newestFirst []*row) []*denial {
	found := map[[2]string]*denial{}
	for _, r := range newestFirst {
		if r.Verdict != "deny" {
			continue
		}
		key := [2]string{r.Rule}
		if r.Rule == "" {
			key[1] = r.Step
		}
		d := entry(found, key)
		d.Rule, d.Step, d.Example = key[0], key[1], cmp.Or(d.Example, r.Summary)
		d.Count++
	}
	denials := slices.SortedFunc(maps.Values(found), func(a, b *denial) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Step, b.Step))
	})
	return append([]*denial{}, denials[:min(len(denials), topDenials)]...)
}

// stage sums the requests that one stage made to one model.
type stage struct {
	Stage      string  `json:"stage"`
	Model      string  `json:"model"`
	Unanswered int     `json:"unanswered"`
	Input      int     `json:"input_tokens"`
	Output     int     `json:"output_tokens"`
	CacheRead  int     `json:"cache_read_tokens"`
	CacheWrite int     `json:"cache_write_tokens"`
	Latency    latency `json:"latency"`

	micros []int64
}

func stagesOf(rows []*row) []*stage {
	found := map[[2]string]*stage{}
	for _, r := range rows {
		for _, u := range r.stages {
			s := entry(found, [2]string{u.Stage, u.Model})
			s.Stage, s.Model, s.micros = u.Stage, u.Model, append(s.micros, u.Millis*1000)
			s.Input += u.InputTokens
			s.Output += u.OutputTokens
			s.CacheRead += u.CacheRead
			s.CacheWrite += u.CacheWrite
			if u.Answer == "none" {
				s.Unanswered++
			}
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
