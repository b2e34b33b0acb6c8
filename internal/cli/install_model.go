package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/model"
)

const modelChoices = "agent, anthropic, bedrock, vertex, openai, ollama, claude, codex, command or none"

// modelFlags choose a model on the command line.
type modelFlags struct{ provider, name, url, keyEnv, region, project, command string }

func (f *modelFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	wrapped := strings.NewReplacer(" bedrock", "\nbedrock", " codex", "\ncodex").Replace(modelChoices)
	flags.StringVar(&f.provider, "model", "", "the model's `provider`: "+wrapped)
	flags.StringVar(&f.name, "model-name", "", "the model's `name`")
	flags.StringVar(&f.url, "model-url", "", "the `URL` of the model's server")
	flags.StringVar(&f.keyEnv, "model-key-env", "", "the `variable` that holds the API key")
	flags.StringVar(&f.region, "model-region", "", "the `region`, for bedrock and vertex")
	flags.StringVar(&f.project, "model-project", "", "the Google Cloud `project`, for vertex")
	flags.StringVar(&f.command, "model-command", "", "the `command` that gets the prompt, for command")
}

func (f modelFlags) given() bool { return f != modelFlags{} }

// chooseModel lays the flags over the current settings. Another provider keeps only those that suit any.
func (a *app) chooseModel(flags modelFlags, current config.Model) (config.Model, error) {
	provider, preset := flags.provider, ""
	switch provider {
	case "":
		if provider, preset = current.Provider, current.Preset; provider == "" {
			return current, misuse("name the provider with --model: %s", modelChoices)
		}
	case "none":
		return config.Model{}, nil
	case "claude", "codex":
		provider, preset = "command", provider
	case model.Agent, "anthropic", "bedrock", "vertex", "openai", "ollama", "command":
	default:
		return current, misuse("unknown provider %q: use %s", provider, modelChoices)
	}
	m := current
	if provider != current.Provider || preset != current.Preset {
		m = config.Model{Provider: provider, Preset: preset, Review: current.Review, Proxy: current.Proxy, CAFile: current.CAFile}
	}
	m.Name, m.BaseURL, m.APIKeyEnv = cmp.Or(flags.name, m.Name), cmp.Or(flags.url, m.BaseURL), cmp.Or(flags.keyEnv, m.APIKeyEnv)
	m.Region, m.Project = cmp.Or(flags.region, m.Region), cmp.Or(flags.project, m.Project)
	err := a.pinShell(&m, host.ShellWords(flags.command))
	if err == nil {
		_, err = model.New(m, a.caller(a.firstClient(m)))
	}
	if err != nil {
		return current, usageError{err}
	}
	return m, nil
}

// pinShell writes down what a provider needs of this shell's environment, since it follows none of a hook's.
func (a *app) pinShell(m *config.Model, command []string) error {
	switch m.Provider {
	case model.Agent:
		var found []string
		if m.Env, found = model.Pin(*m, a.caller("")); len(found) == 0 {
			return fmt.Errorf("found neither %s on the PATH: install one, or name another provider", strings.Join(model.Clients(), " nor "))
		}
	case "anthropic":
		m.Name = cmp.Or(m.Name, model.DefaultName)
	case "bedrock":
		m.Region = cmp.Or(m.Region, a.getenv("AWS_REGION"), a.getenv("AWS_DEFAULT_REGION"))
		m.Profile = cmp.Or(m.Profile, a.getenv("AWS_PROFILE"))
	case "vertex":
		m.Region = cmp.Or(m.Region, a.getenv("CLOUD_ML_REGION"))
		m.Project = cmp.Or(m.Project, a.getenv("ANTHROPIC_VERTEX_PROJECT_ID"), a.getenv("GOOGLE_CLOUD_PROJECT"))
	case "command":
		if m.Preset != "" {
			m.Env, _ = model.Pin(*m, a.caller(""))
		}
		return pinProgram(m, command)
	}
	return nil
}

func pinProgram(m *config.Model, command []string) error {
	if len(command) == 0 {
		if len(m.Command) > 0 || m.Preset == "" {
			return nil
		}
		command = []string{m.Preset}
	}
	program, err := exec.LookPath(command[0])
	if err == nil {
		program, err = filepath.Abs(program)
	}
	if err != nil {
		return fmt.Errorf("cannot run %s: install it, or give its path with --model-command", command[0])
	}
	m.Command = append([]string{program}, command[1:]...)
	return nil
}

// installModel writes the user's [model] table and makes a test call, if the flags choose a model. Otherwise it
// offers one. agents is those that are being installed.
func (a *app) installModel(ctx context.Context, choice modelFlags, flags planFlags, agents []installable) error {
	switch {
	case !choice.given():
		return a.offerModel(ctx, flags, agents)
	case flags.project:
		return misuse("a project cannot choose the model: run --model without --project")
	}
	own, err := config.Load(config.Paths{Home: a.home}, "")
	if err != nil {
		return err
	}
	chosen, err := a.chooseModel(choice, own.Model)
	if err != nil {
		return err
	}
	outcome, err := a.saveModel(chosen, flags.dryRun)
	if err != nil {
		return err
	}
	var failure error
	if !flags.dryRun {
		if outcome.Notes, failure = a.tryModelInForce(ctx, agents); failure != nil {
			failure = fmt.Errorf("the test call failed: %w\n"+
				"until the model answers, what it would review is asked about; --model none removes it", failure)
			outcome.Error = failure.Error()
		}
	}
	if !flags.asJSON {
		a.printOutcome("Model", outcome)
	} else if err := a.out.JSON(outcome); err != nil {
		return err
	}
	if failure != nil {
		a.complain(failure)
		return exitStatus(1)
	}
	return nil
}

func (a *app) saveModel(chosen config.Model, dryRun bool) (planOutcome, error) {
	outcome := planOutcome{Host: "model", Status: "already configured"}
	text, err := config.WithModel(a.paths().User(), chosen)
	if err != nil {
		return outcome, err
	}
	change, err := host.Replace(a.paths().User(), text)
	if err != nil {
		return outcome, err
	}
	err = outcome.apply(host.Plan{Changes: []host.Change{change}}, true, planWords{planned: "would configure"})
	if err != nil || dryRun || !change.Alters() {
		return outcome, err
	}
	outcome.Status, outcome.Diff = "configured", ""
	return outcome, config.SetModel(a.paths().User(), chosen)
}

// tryModelInForce calls the model that hooks will use, which the machine's file may have chosen.
func (a *app) tryModelInForce(ctx context.Context, agents []installable) (notes []string, err error) {
	loaded, err := config.Load(a.paths(), "")
	if err != nil {
		return nil, err
	}
	if loaded.Model.Provider == "" {
		return append(loaded.Ignored, "No model is in use, so nothing leaves this machine."), nil
	}
	notes, _, err = a.tryModel(ctx, loaded.Config, agents)
	return append(loaded.Ignored, notes...), err
}

// tryModel makes one test call to each model that the settings give the agents.
func (a *app) tryModel(ctx context.Context, settings config.Config, agents []installable) (notes []string, answered bool, failure error) {
	for _, agent := range reviewers(settings.Model, agents) {
		m, err := model.New(settings.Model, a.caller(agent))
		var checkup classifier.Checkup
		if err == nil {
			checkup, err = classifier.New(m, settings.Classifier).Ping(ctx)
		}
		if failure = errors.Join(failure, err); err == nil {
			call := checkup.Stages[0]
			notes = append(notes, fmt.Sprintf("%s answered a test call%s in %s.", call.Model, through(agent), milliseconds(call.Millis)))
			notes, answered = append(notes, checkup.Notes...), true
		}
	}
	for _, title := range unserved(settings.Model, agents) {
		notes = append(notes, title+" "+noClient+"; another provider serves every agent.")
	}
	if answered {
		notes = append(notes, "To see how well it judges, run gardefou eval.")
	}
	return notes, answered, failure
}
