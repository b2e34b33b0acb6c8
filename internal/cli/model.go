package cli

import (
	"os"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/model"
)

// What the commands say of a gate without a model.
const (
	noModelCost = "so code alone decides: it asks more often, and can miss an unusual limit or a risky edit"
	addModel    = "to add one, run 'gardefou install' on a terminal, or 'gardefou install --model agent' for Claude Code and Codex"
	noClient    = `gets no model from provider = "agent"`
)

// caller describes this process to the model that reviews the named agent's calls.
func (a *app) caller(agent string) model.Caller {
	return model.Caller{Getenv: a.env().Getenv, Environ: os.Environ, State: a.paths().State(), Agent: agent}
}

// hookCaller is caller for a process that the agent itself started.
func (a *app) hookCaller(h host.Host, session host.Session) model.Caller {
	caller := a.caller(h.Profile().Name)
	caller.Run, caller.Project = session.ID, session.Project
	return caller
}

// fromReviewer recognises an event of a client that is answering a review, whose prompt is no human's. Such a client
// has no tools, so a call is judged wherever it comes from.
func (a *app) fromReviewer(event host.Event) bool {
	return event.Kind != host.Call && a.getenv(model.Nested) != "" && host.Covers(model.WorkFolder(a.paths().State()), event.Session.Project)
}

// firstClient names the client that stands in for an agent, in work that belongs to none.
func (a *app) firstClient(settings config.Model) string {
	_, found := model.Pin(settings, a.caller(""))
	return append(found, model.Clients()...)[0]
}

// reviewers names the agents that each have a model of their own. If all share one, or there is none, that is one empty name.
func reviewers(settings config.Model, agents []installable) (names []string) {
	if settings.Provider != model.Agent {
		return []string{""}
	}
	for _, agent := range agents {
		if name := agent.Profile().Name; model.HasClient(name) {
			names = append(names, name)
		}
	}
	return names
}

// unserved returns the titles of the agents that the provider leaves without a model.
func unserved(settings config.Model, agents []installable) (titles []string) {
	for _, agent := range agents {
		if settings.Provider == model.Agent && !model.HasClient(agent.Profile().Name) {
			titles = append(titles, agent.Profile().Title)
		}
	}
	return titles
}

func through(client string) string {
	if client == "" {
		return ""
	}
	return " through " + client
}

// modelAdvice says what a run of the named agent loses for want of a model, or nothing if it has one.
func modelAdvice(settings config.Model, agent string) string {
	switch {
	case settings.Provider == "":
		return "no model, " + noModelCost + "; " + addModel
	case settings.Provider == model.Agent && agent != "" && !model.HasClient(agent):
		return agent + " " + noClient + ", " + noModelCost + "; gardefou install --model with another provider serves every agent"
	}
	return ""
}
