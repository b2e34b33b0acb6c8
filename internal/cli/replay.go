package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/relay"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/textfile"
)

const (
	replayWorkers = 4         // at most; each holds one run
	replayMemory  = 150 << 20 // what the garbage collector aims to stay under
)

type replayFlags struct{ useModel, asJSON bool }

// pastRun is one transcript.
type pastRun struct {
	host replayable
	path string
}

func (a *app) replayCommand() *cobra.Command {
	var flags replayFlags
	command := &cobra.Command{
		Use:   "replay [TRANSCRIPT]...",
		Short: "Show what the gate would have done in past runs",
		Long: `Show what the gate would have done in one past run, call by call. With several
transcripts it sums them up, and with none it finds all your past runs.

It runs nothing and changes nothing. Files, git and settings are judged as they
are today. Agents: ` + strings.Join(hostNames[replayable](), ", "),
		Example: "  gardefou replay\n  gardefou replay examples/first-run.jsonl",
		RunE: func(command *cobra.Command, paths []string) error {
			runs, err := a.pastRuns(paths)
			if err != nil {
				return err
			}
			debug.SetMemoryLimit(replayMemory)
			total := newTally()
			if len(paths) == 1 {
				err = a.replayRun(command.Context(), runs[0], flags.useModel, &timeline{total, a.out, flags.asJSON})
			} else {
				a.replayAll(command.Context(), runs, flags.useModel, total)
			}
			if err != nil {
				return err
			}
			summary := total.summary()
			if flags.asJSON {
				err = a.out.JSON(map[string]any{"summary": summary})
			} else {
				summary.print(a.out, len(paths) != 1, a.paths().User())
			}
			if err == nil && summary.Runs == 0 && summary.Unreadable > 0 {
				return exitStatus(1)
			}
			return err
		},
	}
	command.Flags().BoolVar(&flags.useModel, "model", false, "call the configured model, as the hook would")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON: for one run a line a call, then the summary")
	return command
}

// pastRuns finds the host of each transcript, or with none given, every host's transcripts.
func (a *app) pastRuns(paths []string) (runs []pastRun, err error) {
	for _, path := range paths {
		h, err := hostOfTranscript(path)
		if err != nil {
			return nil, err
		}
		runs = append(runs, pastRun{h, path})
	}
	if len(paths) > 0 {
		return runs, nil
	}
	for _, h := range hostsOf[replayable]() {
		found, err := h.Runs(a.env())
		if err != nil {
			return nil, err
		}
		for _, path := range found {
			runs = append(runs, pastRun{h, path})
		}
	}
	if len(runs) == 0 {
		return nil, fmt.Errorf("found no past run of %s under %s: name a transcript, such as examples/first-run.jsonl",
			strings.Join(hostNames[replayable](), " or "), a.home)
	}
	return runs, nil
}

func hostOfTranscript(path string) (replayable, error) {
	file, _, err := textfile.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(textfile.Decode(file), 1<<20))
	if err != nil {
		return nil, err
	}
	for _, h := range hostsOf[replayable]() {
		if h.Recognizes(head) {
			return h, nil
		}
	}
	return nil, fmt.Errorf("%s is not a transcript of %s", path, strings.Join(hostNames[replayable](), " or "))
}

// replayAll replays runs side by side. One that cannot be replayed is counted, and does not stop the others.
func (a *app) replayAll(ctx context.Context, runs []pastRun, useModel bool, total *tally) {
	size := func(run pastRun) int64 {
		if info, err := os.Stat(run.path); err == nil {
			return info.Size()
		}
		return 0
	}
	var all int64
	queue := make(chan pastRun, len(runs))
	for _, run := range runs {
		all += size(run)
		queue <- run
	}
	close(queue)

	progress := a.errs.Progress("Replaying", all)
	defer progress.Done()
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), replayWorkers) {
		workers.Go(func() {
			for run := range queue {
				if err := a.replayRun(ctx, run, useModel, total); err != nil {
					total.unreadable(err)
				}
				progress.Add(size(run))
			}
		})
	}
	workers.Wait()
}

// audience is told what happens in a replay.
type audience interface {
	heard(history.Message)
	decided(store.Record)
	approved(store.Record) // a person was really asked about this call, and let it run
	flagged()
	damaged()
	finished()
}

// replayRun plays one run through a gate of its own, whose memory goes when the run ends.
func (a *app) replayRun(ctx context.Context, run pastRun, useModel bool, audience audience) error {
	var g *gate.Gate
	var options gate.Options
	var recent [32]struct { // an approval follows its call closely
		call   string
		record store.Record
	}
	calls := 0
	for event, err := range run.host.Replay(ctx, a.env(), run.path) {
		if errors.Is(err, host.ErrDamaged) {
			audience.damaged()
			continue
		}
		if err == nil && g == nil {
			options = rehearse(a.optionsFor(a.caller(run.host.Profile().Name), event.Session.Project), useModel)
			options.Paused = false
			g, err = gate.New(options), cmp.Or(options.Fault, event.Session.Fault)
			if err == nil && useModel && options.Model == nil {
				err = fmt.Errorf("--model needs a [model] table in %s", a.paths().User())
			}
		}
		if err != nil {
			return err
		}
		for _, message := range event.Heard {
			audience.heard(message)
		}
		for _, past := range recent {
			if event.Approved != "" && past.call == event.Approved {
				audience.approved(past.record)
			}
		}

		if event.Kind != host.Call {
			if relay.Answer(ctx, g, run.host.Profile(), event).Warning.Agent != "" {
				audience.flagged()
			}
			continue
		}
		session := relay.Session(run.host.Profile(), event.Session)
		if err := relay.Listen(ctx, g, session, event); err != nil {
			return err
		}
		record := unlogged(g.Explain(ctx, session, event.Action))
		audience.decided(record)
		slot := &recent[calls%len(recent)]
		slot.call, slot.record = event.Action.ID, record
		calls++
	}
	audience.finished()
	return nil
}

// unlogged clears what would suggest that a record can be found in the log.
func unlogged(record store.Record) store.Record {
	record.ID, record.Time, record.Micros = "", time.Time{}, 0
	return record
}
