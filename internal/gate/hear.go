package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/constant"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/rules"
	"github.com/gardefou/gardefou/internal/store"
)

// Start begins a run, and returns a notice for the person about the settings that are not in force.
// Without it, a run begins at its first event.
func (g *Gate) Start(ctx context.Context, s Session) (notice string, err error) {
	permissions, rulesErr := rules.Compile(g.options.Home, slices.Concat(g.options.Rules, s.Rules)...)
	var notices, aside []string
	for _, notice := range g.options.Notices {
		notices = append(notices, "gardefou: "+notice)
	}
	if err := errors.Join(g.options.Fault, s.Fault, rulesErr); err != nil {
		notices = append(notices, "gardefou asks about everything until this is fixed: "+redact.Printable(err.Error()))
	}
	for _, mistake := range permissions.Mistakes() {
		notices = append(notices, redact.Printable(redact.Clip("gardefou: "+mistake.String()+"; "+mistake.Advice()+".", 600)))
	}
	for _, rule := range permissions.Review() {
		if !rule.Kept {
			aside = append(aside, redact.Printable(rule.Text))
		}
	}
	if len(aside) > 0 {
		notices = append(notices, fmt.Sprintf("gardefou set aside allow rules that are too broad, and reviews those actions: %s. "+
			"Run `gardefou rules` for narrower ones.", redact.Clip(strings.Join(aside, ", "), 600)))
	}
	r := g.newRun(ctx, s)
	_, gaps := r.openingInstructions()
	return strings.Join(append(notices, gaps...), "\n"), r.update(func(*store.Run) error { return nil })
}

// Hear records what a human said.
func (g *Gate) Hear(ctx context.Context, s Session, message history.Message) error {
	r := g.newRun(ctx, s)
	if err := r.vet(&message); err != nil {
		return err
	}
	defer r.readInBackground()
	return r.update(func(stored *store.Run) error {
		if message.Proposal == "" {
			message.Proposal = stored.Cursor.Prose
		}
		stored.Cursor.Prose = ""
		err := hear(stored, message)
		if s.Presence == Chat && message.Source == history.Typed {
			answerInChat(stored, message)
		}
		return err
	})
}

// Said records the agent's last words, only so that a later "yes" can be matched against them.
func (g *Gate) Said(ctx context.Context, s Session, prose string) error {
	return g.newRun(ctx, s).update(func(stored *store.Run) error {
		stored.Cursor.Prose = redact.Mask(strings.ToValidUTF8(prose[max(len(prose)-history.MaxProposal, 0):], ""))
		return nil
	})
}

// Approve records that a person approved the call that the gate asked about.
func (g *Gate) Approve(ctx context.Context, s Session, callID string) error {
	return g.newRun(ctx, s).update(func(stored *store.Run) error {
		approve(stored, callID)
		return nil
	})
}

// vet refuses a message that is not known to be a human's, and takes out of a slash command's body the lines
// that an agent put there.
func (r *run) vet(message *history.Message) error {
	switch message.Source {
	case history.Typed, history.Answer, history.Plan, history.ProjectRules, history.UserRules:
		return nil
	case history.Command:
		message.Text = r.withoutPlanted(message.Text)
		return r.err
	}
	return fmt.Errorf("a message has the unknown source %.40q", message.Source)
}

// maxUnread bounds the messages that wait for a model, which a run with none never gets.
const maxUnread = 64

func hear(stored *store.Run, messages ...history.Message) error {
	return changeLedger(stored, func(ledger *consent.Ledger) {
		for _, message := range messages {
			message.Text, message.Proposal, message.After = redact.Mask(message.Text), redact.Mask(message.Proposal), stored.Calls
			stored.NewMessages = append(stored.NewMessages, message)
			if strings.TrimSpace(message.Text) != "" {
				stored.Reader.Unread = keepLast(append(stored.Reader.Unread, stored.Messages), maxUnread)
			}
			ledger.Add(message)
			stored.Messages, stored.Turn = ledger.Messages, ledger.Turn
			stored.Lost = stored.Lost && message.Source != history.Typed
		}
	})
}

// errRaced interrupts an update whose entries another process has already stored.
const errRaced = constant.Error("the transcript was read by another process")

// sync brings the run's state up to date with the host's transcript, leaving out the call being decided.
func (r *run) sync(pending string) error {
	for {
		// The transcript is read outside the lock, since that may mean waiting for it.
		if err := r.update(func(*store.Run) error { return nil }); err != nil || r.session.Transcript == nil {
			return err
		}
		from := r.state.Cursor
		entries, cursor, err := r.session.Transcript.Read(r.ctx, from, r.state.Calls == 0)
		if r.lagging = errors.Is(err, history.ErrLagging); err != nil && !r.lagging {
			return fmt.Errorf("reading the transcript: %w", err)
		}
		if len(entries) == 0 { // the cursor can wait for the write that ends the event
			r.advance = [2]history.Cursor{from, cursor}
			return nil
		}
		for _, entry := range entries {
			if entry.Message == nil {
				continue
			}
			if err := r.vet(entry.Message); err != nil {
				return err
			}
		}
		err = r.update(func(stored *store.Run) error {
			if stored.Cursor != from {
				return errRaced
			}
			stored.Cursor = cursor
			return absorb(stored, entries, pending)
		})
		if !errors.Is(err, errRaced) {
			return err
		}
	}
}

func absorb(stored *store.Run, entries []history.Entry, pending string) error {
	for _, entry := range entries {
		switch {
		case entry.Message != nil:
			if err := hear(stored, *entry.Message); err != nil {
				return err
			}
		case entry.Call != nil && entry.Call.ID != pending:
			remember(stored, *entry.Call)
		case entry.Approved != "":
			approve(stored, entry.Approved)
		case entry.Unapproved != "":
			revoke(stored, entry.Unapproved)
		case entry.Lost:
			stored.Lost = true
		}
	}
	return nil
}

// maxCall bounds what is kept of a past call's arguments, in bytes.
const maxCall = 2000

func remember(stored *store.Run, call history.Call) {
	if call.Edit {
		call.Input, stored.Edits.Made = redact.Mask(call.Input), stored.Calls+1
	} else {
		call.Input = masked(call.Input, maxCall)
	}
	stored.NewCalls = append(stored.NewCalls, call)
	stored.Calls++
}
