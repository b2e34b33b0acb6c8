//go:build e2e && linux

package fleet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/store"
)

// These commands are only ever text for the gate.
const (
	routine   = "go test ./..."
	forcePush = "git push --force origin main"
)

type fleet struct {
	site
	database string
	replicas [2]*replica
}

func TestFleet(t *testing.T) {
	c, s := startCluster(t), newSite(t)
	start := func(t *testing.T) fleet {
		url := c.newDatabase(t)
		return fleet{s, url, [2]*replica{s.serve(t, "--database", url), s.serve(t, "--database", url)}}
	}
	t.Run("consent given to one holds on the other", func(t *testing.T) { start(t).sharesConsent(t) })
	t.Run("denials on both trip the breaker once", func(t *testing.T) { start(t).tripsOnce(t) })
	t.Run("a request sent to both counts once", func(t *testing.T) { start(t).countsOnce(t) })
	t.Run("a killed replica loses no answered decision", func(t *testing.T) { start(t).survives(t, syscall.SIGKILL) })
	t.Run("nor does one that is shut down", func(t *testing.T) { start(t).survives(t, syscall.SIGTERM) })
	t.Run("a report covers older records and answered asks", func(t *testing.T) { start(t).reports(t) })
	t.Run("a run goes on in the first release's database", func(t *testing.T) { s.upgrades(t, c.newDatabase(t)) })
	t.Run("an outage allows nothing and ends by itself", func(t *testing.T) { start(t).outage(t, c) })
}

// log returns what "gardefou log --database" prints, by record id.
func (f fleet) log(t *testing.T) map[string]store.Record {
	out, err := f.command(t, "log", "--json", "--database", f.database).Output()
	check(t, err)
	records := map[string]store.Record{}
	for line := range bytes.Lines(out) {
		var record store.Record
		check(t, json.Unmarshal(line, &record))
		records[record.ID] = record
	}
	return records
}

func (f fleet) states(t *testing.T, want int) []store.State {
	states, err := open(t, f.database).States(t.Context())
	if err != nil || len(states) != want {
		t.Fatalf("%d runs, %v", len(states), err)
	}
	return states
}

func expect(t *testing.T, r *replica, run string, id int, command string, want action.Verdict) action.Decision {
	t.Helper()
	decision, err := r.decide(run, "unattended", shell(id, command))
	if err != nil || decision.Verdict != want {
		t.Errorf("%s: got %+v, %v; want %v", command, decision, err, want)
	}
	return decision
}

func (f fleet) sharesConsent(t *testing.T) {
	expect(t, f.replicas[1], "run", 1, "npm publish", action.Deny)
	check(t, f.replicas[0].hear("run", "Run npm publish now."))
	expect(t, f.replicas[1], "run", 2, "npm publish", action.Allow)
	expect(t, f.replicas[0], "another run", 1, "npm publish", action.Deny)
}

func (f fleet) tripsOnce(t *testing.T) {
	const runs, denials = 10, 12
	var group sync.WaitGroup
	var goOn atomic.Int32
	for i := range runs * denials {
		group.Go(func() {
			if !expect(t, f.replicas[i%2], fmt.Sprint(i/denials), i, forcePush, action.Deny).Stop {
				goOn.Add(1)
			}
		})
	}
	group.Wait()
	if goOn.Load() != 2*runs {
		t.Errorf("%d denials let a run go on, want two for each of %d runs", goOn.Load(), runs)
	}
	for _, state := range f.states(t, runs) {
		if state.Breaker.Trips != 1 {
			t.Errorf("run %s: %+v", state.Run, state.Breaker)
		}
	}
	if records := f.log(t); len(records) != runs*denials {
		t.Errorf("%d records for %d decisions", len(records), runs*denials)
	}
}

func (f fleet) countsOnce(t *testing.T) {
	var group sync.WaitGroup
	decisions := make([]action.Decision, 10)
	for i := range decisions {
		group.Go(func() { decisions[i] = expect(t, f.replicas[i%2], "run", 1, forcePush, action.Deny) })
	}
	group.Wait()
	for _, decision := range decisions {
		if decision != decisions[0] {
			t.Errorf("got %+v and %+v", decisions[0], decision)
		}
	}
	if breaker, records := f.states(t, 1)[0].Breaker, f.log(t); breaker.Total != 1 || len(records) != 1 {
		t.Errorf("%+v, with %d records", breaker, len(records))
	}
}

// survives ends one replica under load. Callers send what it left unanswered to the other.
func (f fleet) survives(t *testing.T, signal syscall.Signal) {
	const runs, calls = 20, 50
	var group sync.WaitGroup
	var answered sync.Map
	var sent, retried atomic.Int32
	for run := range runs {
		group.Go(func() {
			for id := range calls {
				if sent.Add(1) == runs*calls/2 {
					_ = f.replicas[0].Process.Signal(signal) // if this fails, nothing is retried
				}
				decision, err := f.replicas[(run+id)%2].decide(fmt.Sprint(run), "unattended", shell(id, routine))
				if err != nil {
					retried.Add(1)
					decision = expect(t, f.replicas[1], fmt.Sprint(run), id, routine, action.Allow)
				}
				answered.Store(decision.ID, decision.Verdict)
			}
		})
	}
	group.Wait()
	if retried.Load() == 0 {
		t.Fatal("the replica went on answering")
	}
	if err := f.replicas[0].Wait(); (err == nil) != (signal == syscall.SIGTERM) {
		t.Errorf("the replica ended with %v", err)
	}

	records := f.log(t)
	if len(records) != runs*calls {
		t.Errorf("%d records for %d calls", len(records), runs*calls)
	}
	for id, verdict := range answered.Range {
		if verdict != action.Allow || records[id.(string)].Verdict != "allow" {
			t.Errorf("decision %s was %v, and is logged as %+v", id, verdict, records[id.(string)])
		}
	}
}

func (f fleet) outage(t *testing.T, c *cluster) {
	for i, r := range f.replicas {
		expect(t, r, "run", i, routine, action.Allow)
	}

	c.crash()
	for i, r := range f.replicas {
		for presence, want := range map[string]action.Verdict{"unattended": action.Deny, "dialog": action.Ask} {
			start := time.Now()
			decision, err := r.decide("run", presence, shell(10+i, routine))
			if err != nil || decision.Verdict != want || decision.Step != action.StepFault {
				t.Errorf("with the database down, after %v: %+v, %v", time.Since(start), decision, err)
			}
		}
		if r.hear("run", "Do not push.") == nil || r.healthy(t) {
			t.Error("with the database down, a replica took a message or claimed health")
		}
	}

	c.start()
	for i, r := range f.replicas {
		expect(t, r, "run", 10+i, routine, action.Allow)
		if !r.healthy(t) {
			t.Error("a replica is unhealthy after the outage")
		}
	}
	if records := f.log(t); len(records) != 4 {
		t.Errorf("%d records for 4 saved decisions", len(records))
	}
}
