package store

import (
	"bytes"
	"context"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/gardefou/gardefou/internal/history"
)

// Memory is a Store that lasts as long as its process. It holds encoded data, as the other stores do, so
// that nothing it hands out shares memory with what it keeps.
type Memory struct {
	mu     sync.Mutex
	runs   map[string]memoryRun
	busy   map[string]chan struct{} // closed when the key's Update ends
	log    []memoryRecord
	pruned int // the number of records that came before log[0]
}

type memoryRun struct {
	state    []byte
	updated  time.Time
	journals [journalCount][]byte
}

type memoryRecord struct {
	line  []byte
	added time.Time
}

// NewMemory returns an empty store.
func NewMemory() *Memory {
	return &Memory{runs: map[string]memoryRun{}, busy: map[string]chan struct{}{}}
}

// Update implements Store.
func (m *Memory) Update(ctx context.Context, key string, change func(*Run) error) error {
	saved, err := m.acquire(ctx, key)
	if err != nil {
		return err
	}
	defer m.release(key)

	run := new(Run)
	if run.State, err = DecodeState(saved.state, saved.updated); err != nil {
		return err
	}
	if err := change(run); err != nil {
		return err
	}
	next, err := Encode(run)
	if err != nil || next.Repeats(saved.state) {
		return err
	}

	m.mu.Lock()
	defer m.mu.Unlock()
	saved.state, saved.updated = next.State, time.Now().UTC()
	for journal, lines := range next.Journals {
		saved.journals[journal] = append(saved.journals[journal], lines...)
	}
	m.runs[key] = saved
	for line := range bytes.Lines(next.Records) {
		m.log = append(m.log, memoryRecord{line, saved.updated})
	}
	return nil
}

func (m *Memory) acquire(ctx context.Context, key string) (memoryRun, error) {
	for ctx.Err() == nil {
		m.mu.Lock()
		released, taken := m.busy[key]
		if !taken {
			defer m.mu.Unlock()
			m.busy[key] = make(chan struct{})
			return m.runs[key], nil
		}
		m.mu.Unlock()
		select {
		case <-released:
		case <-ctx.Done():
		}
	}
	return memoryRun{}, ctx.Err()
}

func (m *Memory) release(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	close(m.busy[key])
	delete(m.busy, key)
}

func (m *Memory) journal(ctx context.Context, key string, journal Journal) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.runs[key].journals[journal], ctx.Err()
}

// Messages implements Store.
func (m *Memory) Messages(ctx context.Context, key string) ([]history.Message, error) {
	return DecodeLines[history.Message](m.journal(ctx, key, MessageJournal))
}

// Calls implements Store.
func (m *Memory) Calls(ctx context.Context, key string) ([]history.Call, error) {
	return DecodeLines[history.Call](m.journal(ctx, key, CallJournal))
}

// Notes implements Store.
func (m *Memory) Notes(ctx context.Context, key string) ([]history.Note, error) {
	return DecodeLines[history.Note](m.journal(ctx, key, NoteJournal))
}

// States implements Store.
func (m *Memory) States(ctx context.Context) ([]State, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var states []State
	for key, saved := range m.runs {
		if strings.HasPrefix(key, ProjectPrefix) {
			continue
		}
		state, err := DecodeState(saved.state, saved.updated)
		if err != nil {
			return nil, err
		}
		states = append(states, state)
	}
	slices.SortFunc(states, latestFirst)
	return states, ctx.Err()
}

// Records implements Store. A position is the number of records before it.
func (m *Memory) Records(ctx context.Context, from Position) iter.Seq2[Logged, error] {
	return func(yield func(Logged, error) bool) {
		passed, err := strconv.Atoi(string(from))
		if from != "" && err != nil {
			yield(Logged{Next: from}, BadPosition(from))
			return
		}
		m.mu.Lock()
		log, pruned := m.log, m.pruned
		m.mu.Unlock()
		for i := max(passed, pruned) - pruned; i < len(log); i++ {
			if err := ctx.Err(); err != nil {
				yield(Logged{Next: Position(strconv.Itoa(pruned + i))}, err)
				return
			}
			record, err := DecodeRecord(log[i].line)
			if !yield(Logged{record, Position(strconv.Itoa(pruned + i + 1))}, err) {
				return
			}
		}
	}
}

// Latest implements Store.
func (m *Memory) Latest(ctx context.Context) iter.Seq2[Logged, error] {
	return func(yield func(Logged, error) bool) {
		m.mu.Lock()
		log, pruned := m.log, m.pruned
		m.mu.Unlock()
		for i := range slices.Backward(log) {
			if err := ctx.Err(); err != nil {
				yield(Logged{}, err)
				return
			}
			record, err := DecodeRecord(log[i].line)
			if !yield(Logged{record, Position(strconv.Itoa(pruned + i + 1))}, err) {
				return
			}
		}
	}
}

// Prune implements Store.
func (m *Memory) Prune(_ context.Context, before time.Time) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for key, saved := range m.runs {
		if saved.updated.Before(before) && !strings.HasPrefix(key, ProjectPrefix) {
			delete(m.runs, key)
		}
	}
	old := 0
	for old < len(m.log) && m.log[old].added.Before(before) {
		old++
	}
	m.log, m.pruned = slices.Clone(m.log[old:]), m.pruned+old
	return nil
}

// Unlogged is a store that drops the log, for a gate whose records nobody could read.
type Unlogged struct{ Store }

// Update implements Store.
func (s Unlogged) Update(ctx context.Context, key string, change func(*Run) error) error {
	return s.Store.Update(ctx, key, func(run *Run) error {
		defer func() { run.NewRecords = nil }()
		return change(run)
	})
}
