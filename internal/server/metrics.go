package server

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gardefou/gardefou/internal/host"
)

// bounds are the upper ends of the latency histogram's buckets, in seconds.
var bounds = [...]float64{.001, .0025, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30}

// metrics writes Prometheus's text format by hand, because its client library would slow every hook's start.
// No label's value comes from a caller.
type metrics struct {
	mu        sync.Mutex
	responses counter
	decisions counter
	warnings  int
	stops     int
	buckets   [len(bounds) + 1]int
	seconds   float64
}

// counter maps labels, as they are printed, to counts.
type counter map[string]int

func (c *counter) add(labels string) {
	if *c == nil {
		*c = counter{}
	}
	(*c)[labels]++
}

func (m *metrics) replied(status int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.responses.add(fmt.Sprintf(`{code="%d"}`, status))
}

func (m *metrics) answered(event host.Event, answer host.Answer, took time.Duration) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if answer.Warning.Agent != "" {
		m.warnings++
	}
	if event.Kind != host.Call {
		return
	}
	if answer.Decision.Stop {
		m.stops++
	}
	m.decisions.add(fmt.Sprintf(`{step=%q,verdict=%q}`, answer.Decision.Step, answer.Decision.Verdict))
	bucket, _ := slices.BinarySearch(bounds[:], took.Seconds())
	m.buckets[bucket]++
	m.seconds += took.Seconds()
}

func (m *metrics) text(inFlight int) (text []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	family := func(name, kind, help string, samples counter) {
		text = fmt.Appendf(text, "# HELP %[1]s %[2]s\n# TYPE %[1]s %[3]s\n", name, help, kind)
		for _, labels := range slices.Sorted(maps.Keys(samples)) {
			text = fmt.Appendf(text, "%s%s %d\n", name, labels, samples[labels])
		}
	}
	family("gardefou_responses_total", "counter", "Responses to events, and refusals for want of a token.", m.responses)
	family("gardefou_decisions_total", "counter", "Decisions sent, repeats included.", m.decisions)
	family("gardefou_stops_total", "counter", "Decisions that told the caller to end a run.", counter{"": m.stops})
	family("gardefou_warnings_total", "counter", "Warnings about results and reports.", counter{"": m.warnings})
	family("gardefou_events_in_flight", "gauge", "Events being handled.", counter{"": inFlight})

	const latency = "gardefou_decision_seconds"
	family(latency, "histogram", "Time from a request to its decision.", nil)
	count := 0
	for i, bound := range bounds {
		count += m.buckets[i]
		text = fmt.Appendf(text, "%s_bucket{le=\"%g\"} %d\n", latency, bound, count)
	}
	count += m.buckets[len(bounds)]
	return fmt.Appendf(text, "%[1]s_bucket{le=\"+Inf\"} %[2]d\n%[1]s_sum %[3]g\n%[1]s_count %[2]d\n", latency, count, m.seconds)
}
