// Package gate decides on each action, in a fixed order, and keeps a run's history and breaker.
package gate

import (
	"crypto/sha256"
	"encoding/hex"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/model"
	"github.com/gardefou/gardefou/internal/probe/opinion"
	"github.com/gardefou/gardefou/internal/rules"
	"github.com/gardefou/gardefou/internal/store"
)

// Options is what a gate is made of.
type Options struct {
	Config  config.Config
	Rules   []rules.List // from the gate's own configuration
	Fault   error        // the configuration could not be read, so everything asks
	Notices []string     // what the person is told of the configuration when a run starts
	Store   store.Store

	Model   model.Model   // nil means that code alone decides
	Opinion opinion.Judge // nil means that borderline passages pass

	Profiles []*action.Profile // every host's
	Home     string
	Git      string              // git's path; empty means the system's
	Getenv   func(string) string // reads the process's environment, which is the agent's unless it is Resident
	Own      []string            // the gate's binary and state folder
	Settings []string            // the gate's configuration files
	State    string              // the folder under which copies are kept for undo; empty means that none are made
	Paused   bool                // everything past tier 1 asks
	// Resident says that the process outlives an event, so that the model can read a message in the background.
	Resident bool

	// Confined keeps the gate from reading outside Roots. Facts about other files are then unknown.
	Confined bool
	Roots    []string
}

// Gate is safe for concurrent use.
type Gate struct{ options Options }

// New does no work.
func New(options Options) *Gate { return &Gate{options} }

// shadow reports whether verdicts are left to the host. A configuration with a fault cannot ask for that,
// since the part that was not read may rule it out.
func (g *Gate) shadow() bool { return g.options.Config.Mode == config.Shadow && g.options.Fault == nil }

// callID identifies a call between its decision and its result.
func callID(a action.Action) string {
	if a.ID != "" {
		return a.ID
	}
	return digest(a.Tool + string(a.Input))
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:10])
}

// keepLast bounds a list by dropping its oldest items.
func keepLast[T any](items []T, limit int) []T { return items[max(len(items)-limit, 0):] }
