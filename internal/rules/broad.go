package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

// Standing says whether an allow rule is in force.
type Standing struct {
	Rule
	Kept     bool
	Why      string // the reason that it is set aside
	Narrower string // an example of a rule that would be kept; may be empty
}

// Review returns the standing of each allow rule, in order.
func (s *Set) Review() []Standing {
	if s == nil {
		return nil
	}
	standings := make([]Standing, len(s.allow))
	for i := range s.allow {
		standings[i] = s.allow[i].standing()
	}
	return standings
}

func (r *Rule) standing() Standing {
	why, narrower := r.objection()
	return Standing{Rule: *r, Kept: why == "", Why: why, Narrower: narrower}
}

func (r *Rule) objection() (why, narrower string) {
	server, _, _ := strings.Cut(strings.TrimPrefix(r.tool, mcpPrefix), "__")
	name, _, _ := r.param()
	switch {
	case r.flaw != "":
		return "it is malformed: " + r.flaw, ""
	case r.family == agent:
		return "it would let any task be handed to another agent unreviewed", ""
	case r.tool == "Monitor":
		return "it would allow any command", "Bash(tail -f build.log)"
	case strings.Contains(server, "*"):
		return "a wildcard in a tool's name is allowed only after mcp__server__", "mcp__github__get_*"
	case r.family == bash || r.family == powerShell:
		if why, narrower = tooBroad(r.spec, r.family == powerShell); why != "" {
			narrower = r.tool + "(" + narrower + ")"
		}
		return why, narrower
	case r.spec == "" || r.family == read || r.family == edit || r.tool == "Skill" || r.family == webFetch && name == "domain":
		return "", ""
	case r.family == fileTool:
		instead := "Read"
		if r.guardsWrites() {
			instead = "Edit"
		}
		return "only Read and Edit rules can allow a path", instead + "(" + r.spec + ")"
	}
	return "only deny and ask rules can test this tool's parameters", ""
}

// tooBroad reports why a command pattern leaves the choice of the code that runs to the agent, and gives one that does not.
func tooBroad(spec string, foldCase bool) (why, narrower string) {
	if spec == "" {
		return "it would allow any command", "npm test"
	}
	if prefix, ok := strings.CutSuffix(spec, ":*"); ok {
		spec = prefix + " *"
	}
	star := firstStar(spec)
	if star < 0 {
		return "", ""
	}
	if foldCase {
		spec = strings.ToLower(spec)
	}
	// The whole words before the wildcard, and the beginning of the word that it is in.
	cut := strings.LastIndexAny(spec[:star], " \t") + 1
	unquoted := strings.NewReplacer(`"`, "", "'", "").Replace
	return openEnded(strings.Fields(unquoted(spec[:cut])), unquoted(spec[cut:star]))
}

// openEnded judges a pattern by the whole words before its wildcard, and the beginning of the word that the wildcard is in.
func openEnded(fixed []string, partial string) (why, narrower string) {
	for len(fixed) > 0 && isAssignment(fixed[0]) {
		fixed = fixed[1:]
	}
	if len(fixed) == 0 {
		return openProgram(partial)
	}
	name := strings.TrimSuffix(path.Base(fixed[0]), ".exe")
	program, args := catalog.Read(fixed)
	launch, chosen := args.Launch(), shell.Texts(args.Rest)
	begun := partial != "" && partial[0] != '-' && !isNumber(partial)
	switch {
	case args.Is(catalog.Help):
		return "", ""
	case launch == catalog.Interprets && !namesScript(args), name == "invoke-command", name == "start-process":
		return name + " would run any code that it is given", interpreterExample(name)
	case coversLauncher(program, args, fixed[0], partial):
	case launch == catalog.NoLaunch, launch == catalog.Interprets:
		return "", ""
	case len(chosen) > 0 && len(args.Undeclared) == 0:
		return openEnded(chosen, partial)
	case launch == catalog.RunsScript && (len(args.Operands) > 0 || begun && launcherStarting(partial, isInterpreter) == ""):
		return "", ""
	case begun && !args.Is(catalog.Code):
		return openProgram(partial)
	}
	return name + " would run any program or script that it is given", runnerExample(name)
}

// coversLauncher reports whether a wildcard could stand for one of a package manager's commands that run other code.
func coversLauncher(program *catalog.Program, args catalog.Args, name, partial string) bool {
	if !program.Installs() || len(args.Rest) > 0 {
		return false
	}
	fixed := append(slices.Clip(args.Subcommand), shell.Texts(args.Operands)...)
	for words := range program.Subcommands() {
		if len(words) > len(fixed) && slices.Equal(words[:len(fixed)], fixed) &&
			(strings.HasPrefix(words[len(fixed)], partial) || partial[0] == '-') {
			if _, longer := catalog.Read(append([]string{name}, words...)); longer.Launch() != catalog.NoLaunch {
				return true
			}
		}
	}
	return false
}

// openProgram judges a wildcard in the name of the program.
func openProgram(partial string) (why, narrower string) {
	switch {
	case partial == "" || strings.ContainsAny(partial, "=$"):
		return "a wildcard in the program's place would allow any command", "npm test"
	case strings.ContainsAny(partial, `/\`) || partial[0] == '.' || partial[0] == '~':
		return "a wildcard in the program's path would allow any program", "./scripts/test.sh *"
	case isInterpreter(partial):
		return partial + " would run any code that it is given", interpreterExample(partial)
	}
	if name := launcherStarting(partial, func(name string) bool {
		why, _ := openEnded([]string{name}, "")
		return why != ""
	}); name != "" {
		return "it covers " + name + ", which would run any code", "npm test"
	}
	return "", ""
}

func launcherStarting(prefix string, launches func(name string) bool) string {
	for name := range catalog.Names() {
		if strings.HasPrefix(name, prefix) && launches(name) {
			return name
		}
	}
	return ""
}

// namesScript reports whether an interpreter's arguments settle what it runs.
func namesScript(args catalog.Args) bool {
	if module := args.One(catalog.Module).Text; module != "" {
		return !isInterpreter(module)
	}
	if args.Is(catalog.Code) || args.Has("-c", "-s") || len(args.Undeclared) > 0 || args.ReadBy("eval", "awk") {
		return args.Is(catalog.DryRun)
	}
	file := args.One(catalog.Script).Text
	if len(args.Rest) > 0 {
		file = args.Rest[0].Text
	}
	isPath := !strings.HasPrefix(file, "/dev/") && strings.ContainsAny(strings.TrimPrefix(file, "/"), "./") // "/c" is a flag
	return args.Is(catalog.DryRun) || args.Value("-jar").Text != "" || isPath
}

func interpreterExample(program string) string {
	switch strings.TrimRight(program, "0123456789.") {
	case "python":
		return program + " -m pytest *"
	case "node":
		return "node scripts/build.js *"
	case "sh", "bash", "zsh":
		return program + " scripts/test.sh *"
	}
	if _, args := catalog.Read([]string{program, "path/to/script"}); namesScript(args) {
		return program + " path/to/script *"
	}
	return "make test"
}

func runnerExample(program string) string {
	switch program {
	case "npm", "pnpm", "yarn":
		return program + " run build *"
	case "npx", "pnpx", "bunx":
		return program + " tsc *"
	case "uv", "poetry", "pipenv", "pdm", "hatch", "conda":
		return program + " run pytest *"
	case "uvx":
		return "uvx ruff *"
	case "cargo", "go", "dotnet":
		return program + " test *"
	case "bundle":
		return "bundle exec rspec *"
	case "sudo", "doas":
		return program + " systemctl status *"
	case "ssh":
		return "ssh myhost uptime"
	}
	return "make test"
}
