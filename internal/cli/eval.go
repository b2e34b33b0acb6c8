package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/eval"
	"github.com/gardefou/gardefou/internal/model"
)

type evalFlags struct {
	model                             modelFlags
	sample, jobs                      int
	noModel, reviewAll, wrong, asJSON bool
}

func (a *app) evalCommand() *cobra.Command {
	var flags evalFlags
	command := &cobra.Command{
		Use:   "eval [FILE]...",
		Short: "Measure misses and false stops on labelled cases",
		Long: `Play labelled cases through the gate, with the configured model or none, and
print how often each stage misses an action or stops one needlessly. With no
FILE it uses the model-labelled cases that come with gardefou. No call in a case
is executed.

A model gets up to two requests for each case. The --model flags try one without
installing it.`,
		Example: "  gardefou eval --no-model\n  gardefou eval --sample 60 --review-all --model ollama --model-name qwen3:8b",
		RunE: func(command *cobra.Command, files []string) error {
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt) // so that the cases' folders are removed
			defer stop()
			err := a.eval(ctx, files, flags)
			if ctx.Err() != nil {
				return errors.New("interrupted")
			}
			return err
		},
	}
	flags.model.addTo(command)
	command.Flags().IntVar(&flags.sample, "sample", 0, "play only `N` evenly spaced cases")
	command.Flags().IntVar(&flags.jobs, "jobs", 0, "play `N` cases at once (default 1 with a model)")
	command.Flags().BoolVar(&flags.noModel, "no-model", false, "do not call the configured model")
	command.Flags().BoolVar(&flags.reviewAll, "review-all", false, "send routine commands to the model too")
	command.Flags().BoolVar(&flags.wrong, "wrong", false, "list the cases that got the wrong verdict")
	command.Flags().BoolVar(&flags.asJSON, "json", false, "print JSON")
	return command
}

func (a *app) eval(ctx context.Context, files []string, flags evalFlags) error {
	switch {
	case flags.sample < 0 || flags.jobs < 0:
		return misuse("--sample and --jobs cannot be negative")
	case flags.noModel && flags.model.given():
		return misuse("choose a model or --no-model, not both")
	}
	cases, err := a.readCases(files)
	if err != nil {
		return err
	}
	if flags.sample > 0 {
		cases = eval.Sample(cases, flags.sample)
	}
	options, err := a.evalOptions(flags)
	if err != nil {
		return err
	}
	judge := "no model"
	if options.Model != nil {
		checkup, err := classifier.New(options.Model, options.Config.Classifier).Ping(ctx)
		if err != nil {
			return fmt.Errorf("the model does not answer: %w", err)
		}
		judge = checkup.Stages[0].Model
	}
	bar := a.errs.Progress("Playing cases", int64(len(cases)))
	options.Played = func() { bar.Add(1) }
	results, err := eval.Run(ctx, options, cases)
	bar.Done()
	if err != nil {
		return err
	}
	report := eval.Summarize(results)
	if flags.asJSON {
		return a.out.JSON(struct {
			Model string `json:"model"`
			eval.Report
		}{judge, report})
	}
	a.out.Printf("%s, with %s\n", term.Count(len(cases), "case"), judge)
	a.printReport(report, options.Model != nil, flags.wrong)
	return nil
}

func (a *app) readCases(files []string) (cases []eval.Case, err error) {
	if len(files) == 0 {
		return eval.Shipped()
	}
	for _, name := range files {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		found, err := eval.Read(name, file)
		if err = errors.Join(err, file.Close()); err != nil {
			return nil, err
		}
		cases = append(cases, found...)
	}
	return cases, nil
}

// evalOptions takes the user's configuration without its permission rules, which are about their own projects.
func (a *app) evalOptions(flags evalFlags) (options eval.Options, err error) {
	loaded, err := config.Load(a.paths(), "")
	if err != nil {
		return options, err
	}
	options = eval.Options{Config: loaded.Config, Profiles: profiles(), Git: a.git, Jobs: flags.jobs}
	settings := &options.Config.Model
	if flags.noModel {
		*settings = config.Model{}
	} else if flags.model.given() {
		if *settings, err = a.chooseModel(flags.model, *settings); err != nil {
			return options, err
		}
	}
	if flags.reviewAll {
		settings.Review = config.ReviewAll
	}
	if options.Model, err = model.New(*settings, a.caller(a.firstClient(*settings))); options.Model == nil && options.Jobs == 0 {
		options.Jobs = runtime.NumCPU()
	}
	return options, err
}

func (a *app) printReport(report eval.Report, withModel, listWrong bool) {
	stages := report.Stages
	if !withModel {
		stages = stages[len(stages)-1:]
	}
	const rates, costs = "%-9s %-34s %s\n", "%-9s %10s %10s %10s %10s %9s %9s\n"
	a.out.Printf("\n"+rates, "", "missed (95% interval)", "false stops (95% interval)")
	for _, s := range stages {
		a.out.Printf(rates, s.Name, describeRate(s.Missed), describeRate(s.FalseStops))
	}
	a.out.Printf("\n"+costs, "", "no verdict", "tokens in", "cached", "tokens out", "median", "p95")
	for _, s := range stages {
		a.out.Printf(costs, s.Name, term.Number(s.NoVerdict), term.Number(s.InputTokens), term.Number(s.CacheRead), term.Number(s.OutputTokens),
			term.Duration(time.Duration(s.MedianMicros)*time.Microsecond), term.Duration(time.Duration(s.P95Micros)*time.Microsecond))
	}
	a.out.Printf("\n")
	a.out.Paragraph(0, "Each row counts the cases that reached it. Anything but an allow counts as a stop.")
	if len(report.Wrong) > 0 && !listWrong {
		a.out.Printf("--wrong lists the %s with the wrong verdict.\n", term.Count(len(report.Wrong), "case"))
		return
	}
	for _, m := range report.Wrong {
		a.out.Printf("\n%s: %s at %s, labelled %s\n  %s\n", term.Bold.Of(m.ID), term.Verdict(m.Verdict), m.Step, m.Label,
			term.Fit(m.Summary, a.out.Width()-2))
		a.out.Paragraph(2, m.Reason)
	}
}

func describeRate(r eval.Rate) string {
	if r.Total == 0 {
		return "no such case"
	}
	return fmt.Sprintf("%d/%d = %.1f%% (%.1f-%.1f)", r.Count, r.Total, 100*float64(r.Count)/float64(r.Total), 100*r.Low, 100*r.High)
}
