package codex

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"iter"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/textfile"
)

// Runs implements host.Replayer. A subagent's rollout is left out: it lacks the user's words, so its calls
// cannot be judged as they would have been.
func (Host) Runs(env host.Env) (rollouts []string, err error) {
	for _, folder := range []string{"sessions", "archived_sessions"} {
		root := filepath.Join(home(env), folder) + string(filepath.Separator)
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && strings.HasPrefix(entry.Name(), "rollout-") && filepath.Ext(path) == ".jsonl" && !ofSubagent(path) {
				rollouts = append(rollouts, path)
			}
			return err
		})
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return rollouts, err
		}
	}
	return rollouts, nil
}

func ofSubagent(rollout string) bool {
	file, _, err := textfile.Open(rollout)
	if err != nil {
		return false // Replay names the cause
	}
	defer file.Close()
	line, _ := host.NewLines(file, 64<<10).Next()
	var first record
	return json.Unmarshal(line, &first) == nil && first.Payload.bySubagent()
}

// batch names the model's latest response by its first call. Codex records the outputs of a response's calls only
// once it has them all, so the calls since the last output were proposed together, or are those of one script.
func batch(rollout string) (first string) {
	for line := range host.LastLines(rollout, host.Tail) {
		var read record
		if !bytes.Contains(line, []byte(`"response_item"`)) || json.Unmarshal(line, &read) != nil || read.Payload.Call == "" {
			continue
		}
		if strings.HasSuffix(read.Payload.Type, "_output") {
			break
		}
		first = read.Payload.Call
	}
	return first
}

// Recognizes implements host.Replayer.
func (Host) Recognizes(head []byte) bool {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	return bytes.Contains(line, []byte(`"session_meta"`))
}

// Replay implements host.Replayer.
func (Host) Replay(ctx context.Context, _ host.Env, rollout string) iter.Seq2[host.Event, error] {
	return func(yield func(host.Event, error) bool) {
		file, _, err := textfile.Open(rollout)
		if err != nil {
			yield(host.Event{}, err)
			return
		}
		defer file.Close()
		run := newReplay(strings.TrimSuffix(filepath.Base(rollout), ".jsonl"))
		lines := host.NewLines(textfile.Decode(file), 256<<10)
		for last := false; !last; {
			line, err := lines.Next()
			if last = err == io.EOF; last {
				err = nil
			}
			var events []host.Event
			if err == nil && len(bytes.TrimSpace(line)) > 0 {
				events, err = run.read(line)
			}
			if ctx.Err() != nil {
				err = ctx.Err()
			}
			if err != nil && (!yield(host.Event{}, err) || !errors.Is(err, host.ErrDamaged)) {
				return
			}
			for _, event := range events {
				if !yield(event, nil) {
					return
				}
			}
		}
	}
}
