package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/textfile"
)

const maxStartupFile = 1 << 20

var startupFiles = [...]string{".profile", ".bash_profile", ".bashrc", ".bash_aliases", ".zshenv", ".zprofile", ".zshrc"}

// launchedAgents returns the agents that the lines of --launch start.
func (d *doctor) launchedAgents() (agents []installable, err error) {
	for _, line := range d.launches {
		before := len(agents)
		for _, agent := range hostsOf[installable]() {
			found, err := host.Launches(line, syntax.LangBash, agent.Profile().CLI, d.env())
			if err != nil {
				return nil, misuse("--launch %q: %v", line, err)
			}
			if len(found) > 0 {
				agents = append(agents, agent)
			}
		}
		if len(agents) == before {
			return nil, misuse("--launch %q starts none of %s", line, strings.Join(hostNames[installable](), ", "))
		}
	}
	return agents, nil
}

// checkLaunches reports the ways of starting an agent that lose its hook: those given by --launch, and those in
// the shell's start-up files. known are the problems that the agent has however it is started.
func (d *doctor) checkLaunches(agent installable, known []host.Problem) {
	profile := agent.Profile()
	for _, line := range d.launches {
		found, _ := host.Launches(line, syntax.LangBash, profile.CLI, d.env()) // launchedAgents has parsed it
		for _, launch := range found {
			for _, problem := range d.launchProblems(agent, launch, known) {
				d.fail(profile.Name, "with --launch: "+problem.What, problem.Fix)
			}
		}
	}
	for _, name := range startupFiles {
		file := filepath.Join(d.home, name)
		found, err := d.launchesInFile(file, agent)
		if err != nil {
			d.note("shell", fmt.Sprintf("not every alias in %s was checked: %v", file, err), "")
		}
		for _, launch := range found {
			report := d.note // an alias by another name is used on purpose
			if launch.Name == "" || slices.Contains(profile.CLI.Programs, launch.Name) {
				report = d.fail
			}
			for _, problem := range d.launchProblems(agent, launch, known) {
				report(profile.Name, fmt.Sprintf("%s, line %d: %s", file, launch.Line, problem.What), problem.Fix)
			}
		}
	}
}

func (d *doctor) launchesInFile(file string, agent installable) ([]host.Launch, error) {
	text, err := textfile.Read(file, maxStartupFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	dialect := syntax.LangBash
	if strings.HasPrefix(filepath.Base(file), ".z") {
		dialect = syntax.LangZsh
	}
	return host.Launches(string(text), dialect, agent.Profile().CLI, d.env())
}

func (d *doctor) launchProblems(agent installable, launch host.Launch, known []host.Problem) (problems []host.Problem) {
	for _, flag := range launch.HooksOff(agent, d.env(), d.folder) {
		problems = append(problems, host.Problem{What: flag + " can start " + agent.Profile().Title + " without the hook",
			Fix: "leave out " + flag})
	}
	for _, problem := range agent.Health(launch.Env(d.env()), d.folder).Problems {
		if !slices.Contains(known, problem) {
			problems = append(problems, host.Problem{What: "under its variables, " + problem.What,
				Fix: "leave them out, or with them set, " + problem.Fix})
		}
	}
	return problems
}
