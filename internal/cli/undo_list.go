package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/undo"
	"github.com/gardefou/gardefou/internal/workspace"
)

// What a listing shows without --all.
const (
	listedSaves = 10
	listedItems = 12 // of each
)

func (a *app) listLosses(ctx context.Context, copies *undo.Store, flags undoFlags) error {
	losses, err := copies.List(ctx)
	if copies.Limits.Off {
		a.errs.Printf("gardefou: nothing new is saved, since the configuration says off = true under [undo]\n")
	}
	if len(losses) == 0 && !flags.asJSON && err == nil {
		a.out.Printf("Nothing that was saved in this project is missing or changed.\n")
	}
	shown := losses
	if !flags.all && !flags.asJSON {
		shown = losses[:min(len(losses), listedSaves)]
	}
	for _, loss := range report.Losses(ctx, a.store(), shown) {
		err = errors.Join(err, a.printLoss(loss, flags))
	}
	if len(shown) < len(losses) {
		a.out.Printf("And %s: --all lists them.\n", term.Count(len(losses)-len(shown), "older save"))
	}
	if len(losses) > 0 && !flags.asJSON {
		a.out.Printf("Put back with 'gardefou undo PATH...' or 'gardefou undo --decision ID'.\nAdd --dry-run to see the diff first.\n")
	}
	return err
}

func (a *app) previewLosses(ctx context.Context, copies *undo.Store, losses []undo.Loss, asJSON bool) (err error) {
	for _, loss := range losses {
		listed := report.Loss{Save: loss.Save, Refs: loss.Refs, Unsaved: loss.Unsaved}
		for _, d := range loss.Files {
			listed.Items = append(listed.Items, report.Item{Item: undo.Item{Difference: d}, Diff: copies.Diff(ctx, d)})
		}
		err = errors.Join(err, a.printLoss(listed, undoFlags{all: true, asJSON: asJSON}))
	}
	if !asJSON {
		a.out.Printf("Nothing was changed: leave out --dry-run to put it back.\n")
	}
	return err
}

func (a *app) printLoss(loss report.Loss, flags undoFlags) error {
	if flags.asJSON {
		return a.out.JSON(loss)
	}
	occasion := "before " + loss.Save.Call
	switch loss.Save.Reason {
	case undo.ForTurn:
		occasion = "as a turn began"
	case undo.ForUndone:
		occasion = "before an undo overwrote it"
	}
	lead := loss.Save.Time.Local().Format("Jan _2 15:04") + " " + loss.Save.ID + " "
	a.out.Printf("%s%s\n", term.Dim.Of(lead), term.Bold.Of(term.Fit("saved "+occasion, a.out.Width()-len(lead))))
	for i, item := range loss.Items {
		if i == listedItems && !flags.all {
			a.out.Printf("  and %s: --all lists them\n", term.Count(len(loss.Items)-i, "more path"))
			break
		}
		a.printItem(item)
	}
	for _, ref := range loss.Refs {
		a.out.Printf("  %s %s at %.12s %s\n", term.Red.Of("lost   "), strings.TrimSpace(ref.Remote+" "+ref.Name), ref.Tip, ref.Message)
	}
	for _, skipped := range loss.Unsaved {
		a.out.Printf("  %s %s (%s)\n", term.Magenta.Of("unsaved"), nameFromHere(skipped.Path), skipped.Why)
	}
	a.out.Printf("\n")
	return nil
}

func stateOf(item undo.Item) string {
	if item.Missing {
		return "missing"
	}
	return "changed"
}

func (a *app) printItem(item report.Item) {
	style := term.Yellow
	if item.Missing {
		style = term.Red
	}
	a.out.Printf("  %s %s\n", style.Of(stateOf(item.Item)), itemName(item.Item))
	if item.After != nil {
		const lead = "          probably by "
		a.out.Printf(lead+"%s\n", term.Dim.Of(term.Fit(item.After.ID+" "+item.After.Call, a.out.Width()-len(lead))))
	}
	for line := range strings.Lines(item.Diff) {
		a.out.Printf("    %s\n", term.DiffLine(line))
	}
}

// nameFromHere names a path as it would be typed in the current folder.
func nameFromHere(path string) string {
	if current, err := os.Getwd(); err == nil {
		if current, err = filepath.EvalSymlinks(current); err == nil {
			return workspace.Relative(path, current)
		}
	}
	return path
}

func itemName(item undo.Item) string {
	switch name := nameFromHere(item.Path); {
	case !item.Folder:
		return name
	case item.Files > 0:
		return fmt.Sprintf("%s%c (%s)", name, filepath.Separator, term.Count(item.Files, "file"))
	default:
		return name + string(filepath.Separator)
	}
}

func (a *app) printRestored(outcome undo.Outcome, asJSON bool) error {
	if asJSON {
		return a.out.JSON(outcome)
	}
	for _, item := range (undo.Loss{Files: outcome.Restored}).Items() {
		a.out.Printf("%s %s\n", term.Green.Of("restored"), itemName(item))
	}
	for _, sentence := range outcome.Refs {
		a.out.Printf("%s\n", sentence)
	}
	if outcome.Overwritten != "" {
		a.out.Printf("What was there is saved: 'gardefou undo --decision %s' brings it back.\n", outcome.Overwritten)
	}
	return nil
}
