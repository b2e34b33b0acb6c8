package wiring

import (
	"context"
	"errors"
	"fmt"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/policy"
	"github.com/gardefou/gardefou/internal/probe/opinion"
	"github.com/gardefou/gardefou/internal/rules"
	"github.com/gardefou/gardefou/internal/workspace"
)

// Configure returns options with the configuration of a project in place of any that they had. It never
// fails: what is wrong with the configuration is in Fault.
func Configure(options gate.Options, paths config.Paths, project string) gate.Options {
	readable, reachErr := withinReach(options, paths, project)
	loaded, loadErr := config.Load(paths, readable)
	options.Config, options.Fault = loaded.Config, errors.Join(reachErr, loadErr, checkPolicy(loaded))
	options.Profiles, options.Rules = Profiles(), nil
	for _, file := range loaded.RuleFiles {
		options.Rules = append(options.Rules, rules.List{File: file.Path, Anchor: project, Allow: file.Allow, Ask: file.Ask, Deny: file.Deny})
	}
	options.Settings = []string{paths.Project(project)}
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
func Connect(options gate.Options, getenv func(string) string) gate.Options {
	var modelErr, opinionErr error
	if options.Model == nil {
		options.Model, modelErr = model.New(options.Config.Model, getenv)
	}
	options.Opinion, opinionErr = opinion.New(options.Config.Probe, options.Model, getenv, options.Config.Model)
	options.Fault = errors.Join(options.Fault, modelErr, opinionErr)
	return options
}

// withinReach returns the project if the gate may read its configuration file, and otherwise nothing.
func withinReach(options gate.Options, paths config.Paths, project string) (string, error) {
	if !options.Confined || project == "" {
		return project, nil
	}
	disk := workspace.New(context.Background(), workspace.Options{Project: project, Confined: true, Roots: options.Roots})
	switch file := paths.Project(project); {
	case disk.Look(disk.Real(file)) != workspace.NotKnown:
		return project, nil
	case disk.Look(disk.Project) != workspace.NotKnown:
		return "", fmt.Errorf("%s is %w", file, workspace.ErrOutOfReach)
	}
	return "", nil
}

func checkPolicy(loaded config.Loaded) error {
	if len(loaded.Policy.Off) == 0 {
		return nil
	}
	var soft []string
	for _, rule := range policy.Rules() {
		if !rule.Fixed() {
			soft = append(soft, rule.Name)
		}
	}
	return loaded.CheckPolicy(soft)
}
