package qwen

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
	"github.com/gardefou/gardefou/internal/textfile"
)

// transcript is the path of a run's record. The gate takes from it only what no event tells, such as what the
// user types while the agent works.
type transcript string

const midTurn = "mid_turn_user_message"

// Read implements history.Transcript.
func (t transcript) Read(_ context.Context, from history.Cursor, _ bool) (entries []history.Entry, _ history.Cursor, _ error) {
	file, _, err := textfile.Open(string(t))
	if t == "" || errors.Is(err, fs.ErrNotExist) {
		return nil, from, nil
	}
	if err != nil {
		return nil, from, err
	}
	defer file.Close()
	if _, err := file.Seek(from.Offset, io.SeekStart); err != nil {
		return nil, from, err
	}
	lines := host.NewLines(file, 32<<10)
	for {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			from.Offset += lines.Offset
			return entries, from, nil
		}
		if err != nil && !errors.Is(err, host.ErrDamaged) {
			return nil, from, err
		}
		if bytes.Contains(line, []byte(`"subtype":"`+midTurn+`"`)) {
			entries = append(entries, typedIn(line)...)
		}
	}
}

func typedIn(line []byte) (entries []history.Entry) {
	var record struct {
		Type, Subtype string
		SystemPayload struct{ DisplayText string }
	}
	if json.Unmarshal(line, &record) != nil {
		return []history.Entry{{Lost: true}}
	}
	if record.Type == "user" && record.Subtype == midTurn {
		for _, message := range toolcall.Typed(record.SystemPayload.DisplayText) {
			entries = append(entries, history.Entry{Message: &message})
		}
	}
	return entries
}

// batch returns the id of the model's message that holds a call, or with no call named, of its latest message.
func (t transcript) batch(call string) string {
	for line := range host.LastLines(string(t), host.Tail) {
		var record struct{ Type, UUID string }
		if bytes.Contains(line, []byte(call+`"`)) && json.Unmarshal(line, &record) == nil && record.Type == "assistant" {
			return record.UUID
		}
	}
	return ""
}
