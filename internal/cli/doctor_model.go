package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/probe/opinion"
)

func (d *doctor) checkModels(ctx context.Context, settings config.Config, agents []installable) {
	if settings.Model.Provider == "" {
		d.note("model", "none, "+noModelCost, addModel)
	}
	for _, title := range unserved(settings.Model, agents) {
		d.note("model", title+" "+noClient+", "+noModelCost, "gardefou install --model with another provider serves every agent")
	}
	for _, agent := range reviewers(settings.Model, agents) {
		m, err := model.New(settings.Model, d.caller(agent))
		if err != nil {
			d.failEach("model", err)
			return
		}
		if m != nil {
			d.checkClassifier(ctx, m, settings.Classifier, agent)
		}
		judge, err := opinion.New(settings.Probe, m, d.env().Getenv, settings.Model)
		if d.failEach("probe", err); err == nil && judge != nil {
			d.checkOpinion(ctx, judge)
		}
	}
}

// checkClassifier runs both stages on a made-up action, to see that the model answers and caches.
func (d *doctor) checkClassifier(ctx context.Context, m model.Model, slots config.Classifier, agent string) {
	const subject = "model"
	ctx, cancel := context.WithTimeout(ctx, host.Deadline) // a slower answer is of no use to a hook
	defer cancel()
	checkup, err := classifier.New(m, slots).Check(ctx)
	if err != nil {
		d.fail(subject, err.Error(), "correct [model] in "+d.paths().User()+"; until then, what the model would review is asked about")
		return
	}
	first, second := checkup.Stages[0], checkup.Stages[1]
	d.pass(subject, fmt.Sprintf("%s answered stage 1 in %s and stage 2 in %s%s, with %s of %s tokens cached", first.Model,
		milliseconds(first.Millis), milliseconds(second.Millis), through(agent), term.Number(second.CacheRead), term.Number(second.InputTokens)))
	for _, note := range checkup.Notes {
		d.note(subject, note, "")
	}
}

// checkOpinion asks the probe's second opinion about a harmless passage.
func (d *doctor) checkOpinion(ctx context.Context, judge opinion.Judge) {
	const subject = "probe"
	ctx, cancel := context.WithTimeout(ctx, host.Deadline)
	defer cancel()
	if _, usage, err := judge.Injected(ctx, "The build finished in four seconds."); err != nil {
		d.fail(subject, "no second opinion: "+err.Error(), "check the server and [probe] in "+d.paths().User())
	} else {
		d.pass(subject, "the second opinion answered in "+milliseconds(usage.Millis))
	}
}

func milliseconds(n int64) string { return term.Duration(time.Duration(n) * time.Millisecond) }
