package ui

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/gardefou/gardefou/internal/consent"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/undo"
)

// fakeMachine has one limit in each project, and more losses than a page shows.
type fakeMachine struct{}

func (fakeMachine) Paused() bool               { return false }
func (fakeMachine) CanTrust(store.Record) bool { return true }

func (fakeMachine) Limits(_ context.Context, run store.State) ([]consent.Limit, error) {
	return []consent.Limit{{Citation: consent.Citation{Quote: "leave " + run.Project + run.Run}}}, nil
}

func (fakeMachine) Losses(context.Context, string) ([]undo.Loss, error) {
	losses := make([]undo.Loss, mostSaves+2)
	for i := range mostItems + 3 {
		losses[0].Files = append(losses[0].Files, undo.Difference{Path: fmt.Sprint("/shop/", i), Missing: i == mostItems})
	}
	return losses, errors.New("one is damaged")
}

func TestLimitsAreThoseOfEachProjectsLatestRun(t *testing.T) {
	h := sample(t)
	for query, want := range map[string]string{"": "[leave two leave /shop]", "run=one": "[leave /shop]", "project=/etc": "[]"} {
		var quotes []string
		for _, project := range get[paged[projectLimits]](t, h, "limits?"+query).Items {
			quotes = append(quotes, project.Limits[0].Quote)
		}
		if got := fmt.Sprint(quotes); got != want {
			t.Errorf("%q gives %s, want %s", query, got, want)
		}
	}
}

func TestLossesAreBoundedWithTheMissingFirst(t *testing.T) {
	found := get[paged[projectLosses]](t, sample(t), "undo?project=/shop").Items
	if len(found) != 1 || found[0].Older != 2 || found[0].Error != "one is damaged" {
		t.Fatalf("got %+v", found)
	}
	if first := found[0].Losses[0]; len(first.Items) != mostItems || first.More != 3 || !first.Items[0].Missing {
		t.Errorf("got %+v", first)
	}
}
