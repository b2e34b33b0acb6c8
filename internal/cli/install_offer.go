package cli

import (
	"bufio"
	"context"
	"os"
	"slices"
	"strings"

	xterm "golang.org/x/term"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/model"
)

// offer is a model that would work with what this shell has.
type offer struct{ provider, where, whose string }

// offerModel proposes a model to a person who has none. It changes nothing unless they agree and the model answers.
func (a *app) offerModel(ctx context.Context, flags planFlags, agents []installable) error {
	if flags.project || flags.dryRun || flags.asJSON || !isTerminal(a.stdin) || !isTerminal(a.stdout) {
		return nil
	}
	loaded, err := config.Load(a.paths(), "")
	if err != nil || loaded.Model.Provider != "" || loaded.ModelFixed() {
		return nil //nolint:nilerr // the hooks can be installed all the same, and doctor reports the file
	}
	return a.proposeModels(ctx, loaded.Config, agents)
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && xterm.IsTerminal(int(file.Fd()))
}

func (a *app) proposeModels(ctx context.Context, settings config.Config, agents []installable) error {
	answers := bufio.NewReader(a.stdin)
	current := settings.Model
	for _, o := range a.offers(agents) {
		a.out.Printf("%s\n", term.Bold.Of("With a model, the gate asks less often and catches more."))
		a.out.Item(2, term.Plain.Of("-"), "Your messages, instructions files and tool calls, with secrets masked, go "+o.where+".")
		a.out.Item(2, term.Plain.Of("-"), "Each message, and each call that code cannot settle, uses "+o.whose+".")
		if !a.agrees(answers, "Use it?") {
			break
		}
		var err error
		if settings.Model, err = a.chooseModel(modelFlags{provider: o.provider}, current); err != nil {
			return err
		}
		notes, answered, failure := a.tryModel(ctx, settings, agents)
		if failure != nil {
			a.out.Item(2, term.Red.Of("-"), "The test call failed: "+failure.Error())
		}
		if !answered {
			continue
		}
		outcome, err := a.saveModel(settings.Model, false)
		if err == nil {
			outcome.Notes = notes
			a.printOutcome("Model", outcome)
		}
		return err
	}
	a.printOutcome("Model", planOutcome{Status: "none", Notes: []string{"Code alone decides. gardefou install --model adds one at any time."}})
	return nil
}

// offers starts with the agents' own clients, which send nothing to anyone who does not have it already.
func (a *app) offers(agents []installable) (offers []offer) {
	_, found := model.Pin(config.Model{Provider: model.Agent}, a.caller(""))
	var served []string
	for _, agent := range agents {
		if slices.Contains(found, agent.Profile().Name) {
			served = append(served, agent.Profile().Title)
		}
	}
	if len(served) > 0 {
		offers = append(offers, offer{
			model.Agent, "through the agent's own client (" + strings.Join(served, ", ") + ") to the endpoint that it already uses",
			"that agent's subscription or key",
		})
	}
	// With an endpoint beside it, the key is a gateway's.
	if a.getenv("ANTHROPIC_API_KEY") != "" && a.getenv("ANTHROPIC_BASE_URL") == "" {
		offers = append(offers, offer{"anthropic", "to api.anthropic.com", "the credit of the key in ANTHROPIC_API_KEY"})
	}
	return offers
}

// agrees takes an empty line for yes, and the end of the input for no.
func (a *app) agrees(answers *bufio.Reader, question string) bool {
	for {
		a.out.Printf("%s [Y/n] ", question)
		line, err := answers.ReadString('\n')
		switch answer := strings.ToLower(strings.TrimSpace(line)); {
		case err != nil:
			a.out.Printf("\n")
			return false
		case answer == "" || answer == "y" || answer == "yes":
			return true
		case answer == "n" || answer == "no":
			return false
		}
	}
}
