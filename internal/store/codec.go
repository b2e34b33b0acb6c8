package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/gardefou/gardefou/internal/constant"
	"github.com/gardefou/gardefou/internal/plainjson"
)

// ErrNewerFormat marks data that a later version wrote. It is never overwritten.
const ErrNewerFormat = constant.Error("written by a newer gardefou: upgrade this one")

// Journal names one of the lists that grow with a run.
type Journal int

// The journals. Their numbers are part of the stored format.
const (
	MessageJournal Journal = iota
	CallJournal
	NoteJournal
	journalCount
)

// Encoded is the outcome of a change, in the form that every store saves. Lists are JSON, one value a line.
type Encoded struct {
	State    []byte // a line of JSON and then Answered; without Updated, so that equal states have equal bytes
	Journals [journalCount][]byte
	Records  []byte
}

// Encode turns a changed run into bytes.
func Encode(run *Run) (Encoded, error) {
	run.Updated = time.Time{}
	for i := range run.NewRecords {
		run.NewRecords[i].Format = Format
	}
	var e Encoded
	var failures [5]error
	e.State, failures[0] = json.Marshal(&run.State)
	if run.Answered != "" {
		e.State = append(append(e.State, '\n'), run.Answered...)
	}
	e.Journals[MessageJournal], failures[1] = encodeLines(run.NewMessages)
	e.Journals[CallJournal], failures[2] = encodeLines(run.NewCalls)
	e.Journals[NoteJournal], failures[3] = encodeLines(run.NewNotes)
	e.Records, failures[4] = encodeLines(run.NewRecords)
	return e, errors.Join(failures[:]...)
}

// Repeats reports whether saving e over a stored state would change nothing. An unknown key's state is empty.
func (e Encoded) Repeats(stored []byte) bool {
	added := len(e.Records)
	for _, lines := range e.Journals {
		added += len(lines)
	}
	return added == 0 && (bytes.Equal(e.State, stored) || len(stored) == 0 && string(e.State) == "{}")
}

func encodeLines[T any](values []T) (lines []byte, err error) {
	for i := range values {
		line, err := plainjson.Line(&values[i])
		if err != nil {
			return nil, err
		}
		lines = append(lines, line...)
	}
	return lines, nil
}

// DecodeState reads Encoded.State. No bytes give the zero state.
func DecodeState(body []byte, updated time.Time) (State, error) {
	var state State
	if len(body) == 0 {
		return state, nil
	}
	body, answered, _ := bytes.Cut(body, []byte{'\n'})
	if err := json.Unmarshal(body, &state); err != nil {
		return State{}, fmt.Errorf("%w: %v", ErrDamaged, err)
	}
	state.Updated, state.Answered = updated, Answers(answered)
	return state, nil
}

// DecodeLines reads a journal, or passes on the error that came in its place.
func DecodeLines[T any](lines []byte, err error) ([]T, error) {
	if err != nil || len(lines) == 0 {
		return nil, err
	}
	values := make([]T, 0, bytes.Count(lines, []byte{'\n'}))
	for line := range bytes.Lines(lines) {
		values = append(values, *new(T))
		if err := json.Unmarshal(line, &values[len(values)-1]); err != nil {
			return nil, fmt.Errorf("%w: %v", ErrDamaged, err)
		}
	}
	return values, nil
}

// DecodeRecord reads one line of the log.
func DecodeRecord(line []byte) (Record, error) {
	var record Record
	err := json.Unmarshal(line, &record)
	switch {
	case record.Format > Format:
		return Record{}, fmt.Errorf("a record in format %d, %w", record.Format, ErrNewerFormat)
	case err != nil || record.Format < 1:
		return Record{}, ErrDamaged
	}
	return record, nil
}

// BadPosition is the error for a position that did not come from this store.
func BadPosition(position Position) error {
	return fmt.Errorf("%q is not a position in this log", position)
}

func latestFirst(a, b State) int { return b.Updated.Compare(a.Updated) }
