package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/undo"
	"github.com/gardefou/gardefou/internal/workspace"
)

// The longest that a call waits for each kind of save, and the end of a turn for its check.
const (
	turnSaveTime = 10 * time.Second
	callSaveTime = 20 * time.Second
	turnEndTime  = 5 * time.Second
)

// maxNamed bounds the paths that one message names.
const maxNamed = 5

func (r *run) keepsCopies() bool {
	return r.options.State != "" && !r.options.Config.Undo.Off && r.session.Project != ""
}

// copies looks at the disk afresh, since the analysis may have used up its own time with git.
func (r *run) copies() *undo.Store {
	return &undo.Store{State: r.options.State, Limits: r.options.Config.Undo, KeepAll: r.options.Fault != nil,
		Disk: r.workspace().Options}
}

func turnNumber(state *store.State) int { return state.Turn + state.Undo.Ended + 1 }

// turnSaveID is the same for calls that race to make a turn's save, so that they share one.
func (r *run) turnSaveID(turn int) string {
	return digest(fmt.Sprint(r.session.key(), r.state.Started.UnixNano(), turn))[:12]
}

// saving is what was done for undo before a call.
type saving struct {
	turn    int // its number
	logged  store.Saved
	unsaved []string // what a person should know to be at risk
}

// mustSave reports whether something is to be saved before a decision is given. It touches no file.
func (h *hearing) mustSave(state *store.State, d action.Decision) bool {
	mayRun := d.Verdict != action.Deny || d.Shadow
	return h.keepsCopies() && mayRun && d.Step != action.StepTier1 && (len(h.analysis.Stakes) > 0 || state.Undo.Saved != turnNumber(state))
}

// save makes the turn's save if that is still to do, and the call's own. Whatever goes wrong is only logged.
func (h *hearing) save(d action.Decision) *saving {
	s := &saving{turn: turnNumber(&h.state)}
	summary := h.recordOf(d, time.Now())
	origin := undo.Origin{ID: d.ID, Run: h.session.key(), Call: redact.Clip(summary.Tool+": "+summary.Summary, maxName)}
	if d.Verdict == action.Ask {
		origin.Ask = digest(callID(h.action))
	}
	// The turn's save comes first, so that what the call destroys is put down to the call's own, which is newer.
	var turn, call undo.Save
	var turnErr, callErr error
	if h.state.Undo.Saved != s.turn {
		ofTurn := origin
		ofTurn.ID = h.turnSaveID(s.turn)
		turnErr = leavingTime(h.ctx, turnSaveTime, func(ctx context.Context) (err error) {
			turn, err = h.copies().SaveTurn(ctx, ofTurn)
			return err
		})
	}
	if len(h.analysis.Stakes) > 0 {
		callErr = leavingTime(h.ctx, callSaveTime, func(ctx context.Context) (err error) {
			call, err = h.copies().SaveStakes(ctx, origin, h.analysis.Stakes)
			return err
		})
	}
	s.logged.Files, s.logged.Bytes = call.Files, call.Bytes
	for _, ref := range call.Refs[:min(len(call.Refs), maxListed)] {
		s.logged.Refs = append(s.logged.Refs, masked(ref.Command(), maxName))
	}
	if turn.Files > 0 {
		s.logged.Turn, s.logged.TurnFiles = turn.ID, turn.Files
	}
	s.noteGaps(call, callErr)
	s.noteGaps(turn, turnErr)
	return s
}

// noteGaps notes what is missing from a save.
func (s *saving) noteGaps(save undo.Save, err error) {
	if err != nil && s.logged.Error == "" {
		s.logged.Error = masked(err.Error(), maxName)
		s.unsaved = append(s.unsaved, "the files at risk ("+s.logged.Error+")")
	}
	for _, skipped := range save.Skipped {
		named := masked(workspace.Relative(skipped.Path, save.Project), maxName) + " (" + masked(skipped.Why, maxName) + ")"
		if slices.Contains(s.logged.Skipped, named) {
			continue
		}
		if s.logged.Skipped = append(s.logged.Skipped, named); !skipped.Spare {
			s.unsaved = append(s.unsaved, named)
		}
	}
	if save.MoreSkipped > 0 {
		s.logged.Skipped = append(s.logged.Skipped, fmt.Sprintf("%d more", save.MoreSkipped))
	}
}

// leavingTime does work on which no verdict may depend: it ends well before the event's deadline, and a crash in it is an error.
func leavingTime(ctx context.Context, limit time.Duration, work func(context.Context) error) (err error) {
	if deadline, ok := ctx.Deadline(); ok {
		limit = min(limit, time.Until(deadline)/2-settleTime)
	}
	if limit <= 0 {
		return errors.New("no time was left")
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	defer func() {
		if crash := recover(); crash != nil {
			err = fmt.Errorf("internal error: %v", crash)
		}
	}()
	return work(ctx)
}

// caveat is what to add to an ask.
func (s *saving) caveat() string {
	if len(s.unsaved) == 0 {
		return ""
	}
	return " Not saved for undo: " + redact.Printable(firstFew(s.unsaved)) + "."
}

func firstFew(names []string) string {
	if len(names) > maxNamed {
		return strings.Join(names[:maxNamed], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}

// vanishedWork ends a turn for undo. It returns a line for the person if work that was saved as the turn began is gone
// and no decision accounts for that. The agent is told nothing: whether to put it back is for the person to say.
func (r *run) vanishedWork() (line string) {
	if r.options.State == "" {
		return ""
	}
	began, turn := time.Now(), r.state.Undo.Saved
	var items []undo.Item
	_ = leavingTime(r.ctx, turnEndTime, func(ctx context.Context) (err error) { // `gardefou undo` lists it all the same
		defer r.copies().Tidy(ctx)
		if r.keepsCopies() && turn > 0 {
			items, err = r.copies().Vanished(ctx, r.turnSaveID(turn), r.unapproved())
		}
		return err
	})
	if turn == 0 {
		return ""
	}
	record := r.newRecord(action.Action{Tool: "turn"}, began)
	if len(items) > 0 {
		record.ID, record.Verdict, record.Step = newID(), store.Warn, store.StepUndo
		record.Summary, record.Reason = vanishedReason(r.workspace().Project, items)
		line = "gardefou: " + record.Reason
	}
	_ = r.update(func(stored *store.Run) error { // the person is told even if it cannot be recorded
		stored.Undo = store.Turns{Ended: stored.Undo.Ended + 1}
		if line != "" {
			stored.NewRecords = append(stored.NewRecords, record)
		}
		return nil
	})
	return line
}

func (r *run) unapproved() (asks []string) {
	for _, ask := range r.state.Asks {
		if !ask.Approved {
			asks = append(asks, digest(ask.Call))
		}
	}
	return asks
}

func vanishedReason(project string, items []undo.Item) (names, reason string) {
	var all []string
	command := "gardefou undo"
	for _, item := range items {
		name := workspace.Relative(item.Path, project)
		if strings.HasPrefix(name, "-") {
			name = "./" + name
		}
		all, command = append(all, shown(name, 100)), command+" "+undo.Quote(name)
	}
	advice := "To put it back, run `" + command + "` in " + shown(project, maxName) + "."
	if len(items) > maxNamed || shown(command, maxSummary) != command {
		advice = "`gardefou undo` lists it, and `gardefou undo PATH…` puts it back."
	}
	names = firstFew(all)
	return names, "Work that git does not hold vanished during this turn, and no decision accounts for it: " + names + ". " + advice
}
