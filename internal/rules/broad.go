package rules

import (
	"path"
	"slices"
	"strings"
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

func openEnded(fixed []string, partial string) (why, narrower string) {
	for len(fixed) > 0 && isAssignment(fixed[0]) {
		fixed = fixed[1:]
	}
	if len(fixed) == 0 {
		return openProgram(partial)
	}
	program := strings.TrimSuffix(path.Base(fixed[0]), ".exe")
	if isInterpreter(program) {
		if namesScript(fixed[1:]) {
			return "", ""
		}
		return program + " would run any code that it is given", interpreterExample(program)
	}
	start, _ := unwrap(fixed)
	if start == 0 {
		start = afterRunner(program, fixed, partial)
	}
	switch {
	case start == 0:
		return "", ""
	case start < len(fixed) && !strings.HasPrefix(fixed[start], "-"):
		return openEnded(fixed[start:], partial)
	case start == len(fixed) && partial != "" && partial[0] != '-' && !isNumber(partial) && (start > 1 || runCommands(program) == ""):
		return openProgram(partial)
	}
	return program + " would run any program or script that it is given", runnerExample(program)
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
	for name := range strings.FieldsSeq(interpreters + launchers + " npm pnpm yarn uv poetry pipenv pipx pdm hatch conda bundle cargo go dotnet" +
		" timeout nice stdbuf time nohup command builtin noglob xargs env sudo doas exec chroot busybox") {
		if strings.HasPrefix(name, partial) {
			return "it covers " + name + ", which would run any code", "npm test"
		}
	}
	return "", ""
}

const (
	interpreters = "sh bash zsh dash ksh fish csh tcsh python pypy ipython py node nodejs deno bun tsx ts-node ruby perl php lua luajit " +
		"Rscript julia java groovy awk gawk osascript pwsh powershell cmd eval source . iex invoke-expression invoke-command start-process "
	launchers = "npx pnpx bunx uvx ssh su parallel"
)

func among(names, name string) bool {
	return strings.Contains(" "+names+" ", " "+name+" ") && name != ""
}

// isInterpreter takes python3.12 for python.
func isInterpreter(program string) bool {
	return among(interpreters, program) || among(interpreters, strings.TrimRight(program, "0123456789."))
}

// namesScript reports whether an interpreter's first arguments settle what it runs.
func namesScript(args []string) bool {
	switch {
	case len(args) == 0:
		return false
	case args[0] == "-m":
		return len(args) > 1 && !among("timeit pdb runpy code cProfile profile trace", args[1])
	case args[0] == "run" && len(args) > 1: // bun and deno
		return !strings.HasPrefix(args[1], "-")
	case args[0] == "-u" || args[0] == "-B" || args[0] == "-jar":
		return namesScript(args[1:])
	}
	return among("test install lint fmt check --test --check --version", args[0]) ||
		args[0][0] != '-' && !strings.HasPrefix(args[0], "/dev/") && strings.ContainsAny(args[0], "./")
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
	return program + " path/to/script *"
}

// runCommands lists the subcommands with which a package manager runs a script or a program of the caller's choice.
func runCommands(program string) string {
	switch program {
	case "npm":
		return "run run-script exec x"
	case "pnpm", "yarn":
		return "run exec dlx node"
	case "uv":
		return "run tool"
	case "poetry", "pipenv", "pipx", "pdm", "hatch", "conda", "cargo", "go", "dotnet":
		return "run"
	case "bundle":
		return "exec"
	}
	return ""
}

// afterRunner is unwrap for launchers and package managers. It returns len(fixed) if the wildcard could be the run command.
func afterRunner(program string, fixed []string, partial string) int {
	commands := runCommands(program)
	switch {
	case program == "ssh" || program == "su":
		if len(fixed) > 1 && strings.HasPrefix(fixed[1], "-") {
			return 1
		}
		return min(2, len(fixed))
	case among(launchers, program):
		if len(fixed) > 1 && (fixed[1] == "-y" || fixed[1] == "--yes") {
			return 2
		}
		return 1
	case commands == "":
		return 0
	case len(fixed) == 1:
		if slices.ContainsFunc(strings.Fields(commands), func(c string) bool { return strings.HasPrefix(c, partial) }) || partial[0] == '-' {
			return 1
		}
	case strings.HasPrefix(fixed[1], "-") && fixed[1] != "--version":
		return 1
	case fixed[1] == "tool" && len(fixed) > 2 && fixed[2] == "run":
		return 3
	case among(commands, fixed[1]):
		return 2
	}
	return 0
}
