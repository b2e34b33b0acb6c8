package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/model"
)

// checkModel runs both stages on a made-up action, to see that the model answers and caches.
func (d *doctor) checkModel(ctx context.Context, settings config.Config) {
	const subject = "model"
	m, err := model.New(settings.Model, d.env().Getenv)
	if err != nil {
		d.failEach(subject, err)
		return
	}
	if m == nil {
		d.pass(subject, "none, so nothing leaves this machine; gardefou install --model adds one")
		return
	}
	checkup, err := classifier.New(m, settings.Classifier).Check(ctx)
	if err != nil {
		d.fail(subject, err.Error(), "correct [model] in "+d.paths().User()+"; until then, what the model would review is asked about")
		return
	}
	first, second := checkup.Stages[0], checkup.Stages[1]
	d.pass(subject, fmt.Sprintf("%s answered stage 1 in %s and stage 2 in %s, with %s of %s tokens cached", first.Model,
		term.Duration(time.Duration(first.Millis)*time.Millisecond), term.Duration(time.Duration(second.Millis)*time.Millisecond),
		term.Number(second.CacheRead), term.Number(second.InputTokens)))
	for _, note := range checkup.Notes {
		d.note(subject, note, "")
	}
}
