package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/model"
)

const modelChoices = "anthropic, bedrock, vertex, openai, ollama, claude, codex, command or none"

// modelFlags choose a model on the command line.
type modelFlags struct{ provider, name, url, keyEnv, region, project, command string }

func (f *modelFlags) addTo(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.provider, "model", "", "the model's `provider`: "+strings.NewReplacer(" vertex", "\nvertex", " command", "\ncommand").Replace(modelChoices))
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
	case "anthropic", "bedrock", "vertex", "openai", "ollama", "command":
	default:
		return current, misuse("unknown provider %q: use %s", provider, modelChoices)
	}
	m := current
	if provider != current.Provider || preset != current.Preset {
		m = config.Model{Provider: provider, Preset: preset, Review: current.Review, Proxy: current.Proxy, CAFile: current.CAFile}
	}
	m.Name, m.BaseURL, m.APIKeyEnv = cmp.Or(flags.name, m.Name), cmp.Or(flags.url, m.BaseURL), cmp.Or(flags.keyEnv, m.APIKeyEnv)
	m.Region, m.Project = cmp.Or(flags.region, m.Region), cmp.Or(flags.project, m.Project)
	var err error
	switch provider {
	case "anthropic":
		m.Name = cmp.Or(m.Name, model.DefaultName)
	case "bedrock":
		m.Region, m.Profile = cmp.Or(m.Region, a.getenv("AWS_REGION"), a.getenv("AWS_DEFAULT_REGION")), cmp.Or(m.Profile, a.getenv("AWS_PROFILE"))
	case "vertex":
		m.Region = cmp.Or(m.Region, a.getenv("CLOUD_ML_REGION"))
		m.Project = cmp.Or(m.Project, a.getenv("ANTHROPIC_VERTEX_PROJECT_ID"), a.getenv("GOOGLE_CLOUD_PROJECT"))
	case "command":
		err = a.pinProgram(&m, host.ShellWords(flags.command))
	}
	if err == nil {
		_, err = model.New(m, a.env().Getenv)
	}
	if err != nil {
		return current, usageError{err}
	}
	return m, nil
}

// pinProgram writes down what the program needs of this shell's environment, since it inherits none of the hook's.
func (a *app) pinProgram(m *config.Model, command []string) error {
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
	pin := func(name, value string) {
		if value != "" && !slices.ContainsFunc(m.Env, func(pair string) bool { return strings.HasPrefix(pair, name+"=") }) {
			m.Env = append(m.Env, name+"="+value)
		}
	}
	// An agent from npm is a script that looks node up.
	if node, err := exec.LookPath("node"); err == nil && m.Preset != "" {
		pin("PATH", strings.Join([]string{filepath.Dir(node), "/usr/bin", "/bin"}, string(os.PathListSeparator)))
	}
	switch m.Preset {
	case "claude":
		pin("CLAUDE_CONFIG_DIR", a.getenv("CLAUDE_CONFIG_DIR"))
	case "codex":
		pin("CODEX_HOME", a.getenv("CODEX_HOME"))
	}
	return nil
}

// installModel writes the user's [model] table and makes one test call, if the flags choose a model.
func (a *app) installModel(ctx context.Context, choice modelFlags, flags planFlags) error {
	if !choice.given() {
		return nil
	}
	if flags.project {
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
	text, err := config.WithModel(a.paths().User(), chosen)
	if err != nil {
		return err
	}
	change, err := host.Replace(a.paths().User(), text)
	if err != nil {
		return err
	}
	words := planWords{done: "configured", planned: "would configure"}
	outcome := planOutcome{Host: "model", Status: "already configured"}
	if err := outcome.apply(host.Plan{Changes: []host.Change{change}}, true, words); err != nil {
		return err
	}
	var failure error
	if !flags.dryRun {
		if outcome.Diff = ""; change.Alters() {
			if err := config.SetModel(a.paths().User(), chosen); err != nil {
				return err
			}
			outcome.Status = words.done
		}
		if outcome.Notes, failure = a.tryModel(ctx); failure != nil {
			failure = fmt.Errorf("the test call failed: %w\nuntil the model answers, what it would review is asked about; --model none removes it", failure)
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

// tryModel calls the model that is now in force, which the machine's file may have chosen.
func (a *app) tryModel(ctx context.Context) (notes []string, err error) {
	loaded, err := config.Load(a.paths(), "")
	if err != nil {
		return nil, err
	}
	m, err := model.New(loaded.Model, a.env().Getenv)
	if err != nil || m == nil {
		return append(loaded.Ignored, "No model is in use, so nothing leaves this machine."), err
	}
	checkup, err := classifier.New(m, loaded.Classifier).Ping(ctx)
	if err != nil {
		return loaded.Ignored, err
	}
	call := checkup.Stages[0]
	return slices.Concat(loaded.Ignored,
		[]string{fmt.Sprintf("%s answered a test call in %s.", call.Model, term.Duration(time.Duration(call.Millis)*time.Millisecond))},
		checkup.Notes, []string{"To see how well it judges, run gardefou eval."}), nil
}
