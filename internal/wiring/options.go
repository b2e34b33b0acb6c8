package wiring

import (
	"context"
	"errors"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/probe/opinion"
	"github.com/gardefou/gardefou/internal/rules"
)

// Configure returns options with the configuration of a project in place of any that they had. It never
// fails: what is wrong with the configuration is in Fault.
func Configure(ctx context.Context, options gate.Options, paths config.Paths, project string) gate.Options {
	loaded, err := Load(ctx, options, paths, project)
	options.Config, options.Fault, options.Notices = loaded.Config, err, loaded.Notices
	options.Profiles, options.Rules = Profiles(), nil
	for _, file := range loaded.RuleFiles {
		options.Rules = append(options.Rules, rules.List{File: file.Path, Anchor: file.Anchor, Dir: file.Dir,
			Allow: file.Allow, Ask: file.Ask, Deny: file.Deny})
	}
	options.Settings = append([]string{paths.Project(project)}, loaded.Files...)
	if paths.System != "" {
		options.Settings = append(options.Settings, paths.System)
	}
	if paths.Home != "" {
		options.Settings = append(options.Settings, paths.User())
	}
	return options
}

// Connect returns configured options with their model, unless they have one, and their second opinion.
// A process that serves many events does this once, and so keeps its connections.
func Connect(options gate.Options, caller model.Caller) gate.Options {
	var modelErr, opinionErr error
	if options.Model == nil {
		options.Model, modelErr = model.New(options.Config.Model, caller)
	}
	probe := options.Config.Probe
	if options.Model == nil && options.Config.Model.Provider == model.Agent && probe.SecondOpinion == "model" {
		probe.SecondOpinion = "" // the configuration is sound, but serves other agents
	}
	options.Opinion, opinionErr = opinion.New(probe, options.Model, caller.Getenv, options.Config.Model)
	options.Fault = errors.Join(options.Fault, modelErr, opinionErr)
	return options
}
