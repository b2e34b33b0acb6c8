//go:build e2e && linux

package fleet

import (
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/protocol"
)

const concurrentRuns = 200

// BenchmarkServer keeps 200 runs asking one server for decisions, each as soon as it has its last answer.
// Bound it with a count: -bench Server -benchtime 20000x.
func BenchmarkServer(b *testing.B) {
	s := newSite(b)
	b.Run("files", func(b *testing.B) { load(b, s.serve(b)) })
	b.Run("postgres", func(b *testing.B) { load(b, s.serve(b, "--database", startCluster(b).newDatabase(b))) })
}

// routineCall is a shell command, a read or an edit, in the proportions 2:1:1.
func routineCall(id int) protocol.Call {
	call := protocol.Call{ID: fmt.Sprint(id)}
	switch id % 4 {
	case 0:
		return shell(id, "go test ./... 2>&1 | tail -5")
	case 1:
		call.Tool, call.Input = "Read", []byte(`{"file_path":"main.go"}`)
	case 2:
		return shell(id, fmt.Sprintf("grep -rn name%d .", id))
	case 3:
		call.Tool, call.Input = "Edit", []byte(`{"file_path":"main.go","old_string":"main","new_string":"pager"}`)
	}
	return call
}

func load(b *testing.B, r *replica) {
	for run := range concurrentRuns {
		check(b, r.hear(fmt.Sprint(run), "Fix the off-by-one in the pager."))
	}
	took := make([]time.Duration, b.N)
	var next atomic.Int64
	var group sync.WaitGroup
	b.ResetTimer()
	for run := range concurrentRuns {
		group.Go(func() {
			for id := int(next.Add(1)) - 1; id < b.N; id = int(next.Add(1)) - 1 {
				start := time.Now()
				decision, err := r.decide(fmt.Sprint(run), "unattended", routineCall(id))
				if took[id] = time.Since(start); err != nil || decision.Verdict != action.Allow {
					b.Errorf("call %d: %+v, %v", id, decision, err)
					return
				}
			}
		})
	}
	group.Wait()
	b.StopTimer()

	r.kill()
	slices.Sort(took)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "decisions/s")
	b.ReportMetric(took[b.N/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(took[b.N*99/100].Seconds()*1000, "p99-ms")
	b.ReportMetric(float64((r.ProcessState.UserTime()+r.ProcessState.SystemTime()).Microseconds())/float64(b.N), "server-cpu-µs/op")
}
