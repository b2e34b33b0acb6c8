package claude

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/textfile"
)

const (
	patience     = 1500 * time.Millisecond // how long a lagging prompt is waited for
	callPatience = 500 * time.Millisecond  // and a lagging call
	pollInterval = 10 * time.Millisecond
	maxCallInput = 4096
)

// transcript reads the client's record of a run, from where the last event left off.
type transcript struct {
	path  string
	await string // the id of the prompt that the file should hold by now; empty for none
}

// carry is what a cursor keeps besides its place.
type carry struct {
	conversation
	Mark    uint64 `json:"mark,omitempty"`    // a digest of the bytes before the place
	Awaited string `json:"awaited,omitempty"` // the last prompt that was looked for
	Missing bool   `json:"missing,omitempty"` // it has not been seen yet
}

// reading is one call of Read.
type reading struct {
	history.Cursor
	carry
	calls   bool
	entries []history.Entry
}

// Read implements history.Transcript.
func (t *transcript) Read(ctx context.Context, from history.Cursor, calls bool) ([]history.Entry, history.Cursor, error) {
	r := reading{Cursor: from, calls: calls}
	if from.Carry != "" && json.Unmarshal([]byte(from.Carry), &r.carry) != nil {
		r = reading{calls: calls}
	}
	r.prose = r.Prose

	deadline := time.Now()
	if t.await != "" && t.await != r.Awaited {
		r.Awaited, r.Missing = t.await, t.await != r.Turn
		deadline = deadline.Add(patience)
	}
	err := r.advance(ctx, t.path)
	for err == nil && r.Missing && time.Now().Before(deadline) {
		time.Sleep(pollInterval)
		err = r.advance(ctx, t.path)
	}
	if err != nil {
		return nil, from, err
	}

	kept, _ := json.Marshal(r.carry) // strings, numbers and booleans cannot fail
	r.Prose, r.Carry = r.prose, string(kept)
	if t.await != "" && r.Missing {
		err = history.ErrLagging
	}
	return r.entries, r.Cursor, err
}

// advance reads the whole lines that the file has gained.
func (r *reading) advance(ctx context.Context, path string) error {
	file, info, err := textfile.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return ctx.Err()
	}
	if err != nil {
		return err
	}
	defer file.Close()
	if r.Offset < 0 || r.Offset > info.Size() || markAt(file, r.Offset) != r.Mark { // cut short, or another file
		r.Offset, r.conversation = 0, conversation{}
	}
	unread := info.Size() - r.Offset
	lines := host.NewLines(io.NewSectionReader(file, r.Offset, unread), int(min(unread+1, 256<<10)))
	for {
		raw, err := lines.Next()
		if err == nil || errors.Is(err, host.ErrDamaged) {
			r.readLine(raw)
		}
		if errors.Is(err, io.EOF) {
			r.Offset += lines.Offset
			r.Mark = markAt(file, r.Offset)
			return ctx.Err()
		}
		if err != nil && !errors.Is(err, host.ErrDamaged) || ctx.Err() != nil {
			return errors.Join(err, ctx.Err())
		}
	}
}

func markAt(file *os.File, offset int64) uint64 {
	if offset == 0 {
		return 0
	}
	before := make([]byte, min(offset, 1024))
	n, _ := file.ReadAt(before, offset-int64(len(before))) // a failure gives another mark, and so a fresh start
	digest := fnv.New64a()
	digest.Write(before[:n])
	return digest.Sum64()
}

func (r *reading) readLine(raw []byte) {
	l := skim(raw)
	if l.sidechain {
		return
	}
	if l.kind == "user" && l.promptID != "" {
		r.Turn, r.Missing = l.promptID, r.Missing && l.promptID != r.Awaited
	}
	content := l.blocks()
	r.entries = append(r.entries, r.read(&l, content)...)
	if lostPrompt(&l, content) {
		r.entries = append(r.entries, history.Entry{Lost: true})
	}
	if !r.calls || l.kind != "assistant" {
		return
	}
	for _, b := range content {
		if b.kind != "tool_use" {
			continue
		}
		if call := (action.Action{Tool: b.tool, Dir: l.dir}); ReadCall(&call, b.input()) == nil { // the client runs no other
			input := redact.Clip(string(call.Input), maxCallInput)
			r.entries = append(r.entries, history.Entry{Call: &history.Call{ID: b.id, Tool: b.tool, Input: input}})
		}
	}
}

// lostPrompt reports whether a line is damaged and may hold a human's words: a prompt that was cut short, or
// one that was appended to a line that a crash left unfinished.
func lostPrompt(l *line, content []block) bool {
	users := l.kind == "user" || l.kind == "" && l.message.Exists() && l.message.Get("role").Str != "assistant" // its type may be cut off
	prompt := users && !slices.ContainsFunc(content, func(b block) bool { return b.kind == "tool_result" })
	return (prompt || bytes.Contains(l.raw, []byte(`"kind":"human"`))) && !valid(l.raw)
}
