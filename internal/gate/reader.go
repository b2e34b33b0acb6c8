package gate

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
)

const (
	// readingTime bounds one round of reading, and with it the wait for a process that died in the middle of one.
	readingTime    = 20 * time.Second
	readingPoll    = 25 * time.Millisecond
	readersAtOnce  = 4
	transcriptWait = 3 * time.Second
)

// ReadAhead has the model read the latest messages, so that the next action need not wait for that. A prompt
// is read once the transcript shows it to be a human's.
func (g *Gate) ReadAhead(ctx context.Context, s Session) {
	r := g.newRun(ctx, s)
	deadline := time.Now().Add(transcriptWait)
	for r.sync("") == nil && s.Transcript != nil && !r.hasUnreadPrompt() && time.Now().Before(deadline) {
		time.Sleep(4 * readingPoll)
	}
	if r.readWithModel(); len(r.stages) > 0 {
		_ = r.update(func(stored *store.Run) error { // only the count of the cost is at stake
			stored.Reader.Usage = keepLast(append(stored.Reader.Usage, r.stages...), maxUnread)
			return nil
		})
	}
}

func (r *run) hasUnreadPrompt() bool {
	return slices.ContainsFunc(r.ledger().Hand, func(t consent.Topics) bool { return slices.Contains(r.state.Reader.Unread, t.Message) })
}

func (r *run) readInBackground() {
	if r.options.Resident && r.options.Model != nil {
		go r.ReadAhead(context.WithoutCancel(r.ctx), r.session)
	}
}

// readWithModel has the model read the messages that it has not. Where it fails, code's reading stays in force.
func (r *run) readWithModel() {
	if r.options.Model == nil || r.err != nil || time.Now().Before(r.state.Outage.Until) {
		return
	}
	r.messages, r.notes = lazy[history.Message]{}, lazy[history.Note]{} // another process may be adding to them
	if !r.claimUnread() {
		return
	}
	messages := r.allMessages()
	unread := slices.DeleteFunc(slices.Clone(r.state.Reader.Unread), func(i int) bool { return i >= len(messages) })
	readings := r.readAll(messages, unread)
	err := r.update(func(stored *store.Run) error {
		stored.Reader.Until = time.Time{}
		r.countOutage(stored)
		return changeLedger(stored, func(ledger *consent.Ledger) {
			for n, index := range unread {
				readings[n].keep(stored, ledger, messages[:index+1])
			}
		})
	})
	r.err, r.modelFailed = errors.Join(r.err, err), false
}

// claimUnread reports whether this process is to read. It waits for another that is at it.
func (r *run) claimUnread() (claimed bool) {
	for len(r.state.Reader.Unread) > 0 && r.ctx.Err() == nil {
		err := r.update(func(stored *store.Run) error {
			idle := time.Until(stored.Reader.Until) <= 0 || time.Until(stored.Reader.Until) > readingTime
			if claimed = idle && len(stored.Reader.Unread) > 0; claimed {
				stored.Reader.Until = time.Now().Add(readingTime)
			}
			return nil
		})
		if claimed || err != nil {
			return err == nil
		}
		time.Sleep(readingPoll)
	}
	return false
}

// reading is the outcome of one request to the reader.
type reading struct {
	classifier.Reading
	usage []action.Usage
	err   error
}

// keep applies a reading to the last of some messages. One that may succeed another time leaves it unread.
func (read reading) keep(stored *store.Run, ledger *consent.Ledger, said []history.Message) {
	index := len(said) - 1
	if isOutage(read.err) {
		return
	}
	stored.Reader.Unread = slices.DeleteFunc(stored.Reader.Unread, func(i int) bool { return i == index })
	if read.err != nil {
		return
	}
	var limits []consent.Limit
	for _, l := range read.Limits {
		limits = append(limits, consent.Limit{Acts: l.Acts, Names: l.Names, Pause: l.Pause, Citation: consent.Citation{Quote: l.Quote}})
	}
	ledger.Reread(said, limits)
	for _, step := range read.Agreed {
		stored.NewNotes = append(stored.NewNotes, history.Note{Kind: history.AcceptedStep, Name: strconv.Itoa(index), Value: step})
	}
}

func (r *run) readAll(messages []history.Message, unread []int) []reading {
	ctx, cancel := context.WithTimeout(r.ctx, readingTime)
	defer cancel()
	readings := make([]reading, len(unread))
	var group errgroup.Group
	group.SetLimit(readersAtOnce)
	for n, index := range unread {
		group.Go(func() error {
			readings[n] = r.read(ctx, messages[index])
			return nil
		})
	}
	_ = group.Wait() // each reading holds its own error
	for _, read := range readings {
		r.stages, r.modelFailed = append(r.stages, read.usage...), r.modelFailed || isOutage(read.err)
	}
	return readings
}

// read makes one request. What it finds in a file is kept for every later run that meets the same text.
func (r *run) read(ctx context.Context, m history.Message) (read reading) {
	key, name := projectKey("readings:"+r.session.Project), digest(classifier.ReaderPrompt()+m.Text)
	inFile := m.Source != history.Typed && m.Source != history.Answer
	if inFile {
		kept, _ := r.loadLasting(ctx, key) // without them it is read again
		at := slices.IndexFunc(kept, func(n history.Note) bool { return n.Kind == history.Reading && n.Name == name })
		if at >= 0 && json.Unmarshal([]byte(kept[at].Value), &read.Reading) == nil {
			return read
		}
	}
	read.Reading, read.usage, read.err = r.classifier().Read(ctx, m)
	if value, err := json.Marshal(read.Reading); inFile && read.err == nil && err == nil {
		_ = r.options.Store.Update(ctx, key, func(stored *store.Run) error { // as above
			stored.NewNotes = []history.Note{{Kind: history.Reading, Name: name, Value: string(value)}}
			return nil
		})
	}
	return read
}
