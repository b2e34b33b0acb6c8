package resolve

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// Variable returns a variable that the command's text did not set. The agent's environment is not ours to see, so few are known.
func (s Site) Variable(name string) shell.Word {
	if runtime.GOOS == "windows" && s.remote == nil { // Git Bash has Windows' variables too
		return s.WindowsVariable(name)
	}
	return s.posixVariable(name)
}

func (s Site) posixVariable(name string) shell.Word {
	switch {
	case name == "HOME" && s.remote != nil:
		return shell.Word{Text: "~"}
	case name == "HOME":
		return shell.Word{Text: s.Workspace.Home}
	case name == "TMPDIR":
		return shell.Word{Text: "/tmp"}
	case name == "$":
		return shell.Word{Text: "00000", Marks: []shell.Mark{{Kind: op.MarkOwn}}}
	case name == "RANDOM":
		return shell.Word{Text: "00000"}
	case name == "!":
		return shell.Word{Text: "$!", Open: true, Marks: []shell.Mark{{Kind: op.MarkOwn}}}
	case strings.HasSuffix(name, "_PROJECT_DIR") && s.remote == nil:
		return shell.Word{Text: s.Workspace.Project}
	}
	return op.Variable(name)
}

// names returns the names of the command's variables, in a fixed order.
func (f Frame) names() []string { return slices.Sorted(maps.Keys(f.Env)) }

// variables returns what env files set. A file that is named for production and cannot be read is taken to point there.
func (s Site) variables(files ...shell.Word) map[string]shell.Word {
	env := map[string]shell.Word{}
	for _, word := range files {
		f := s.locate(word)
		text, err := s.textOf(f)
		if err != nil && s.Boundary.IsProduction(f.name) {
			env["DATABASE_URL"] = shell.Word{Text: strings.TrimLeft(f.name, ".")}
		}
		for line := range strings.FieldsFuncSeq(text.Text, func(r rune) bool { return r == '\n' || r == '\r' }) {
			name, value, sets := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
			if name = strings.TrimSpace(name); sets && !strings.HasPrefix(name, "#") {
				env[name] = s.fromFile(name, strings.Trim(value, `"' `))
			}
		}
	}
	return env
}

// fromFile returns a value of an env file, and keeps it out of what is reported.
func (r *report) fromFile(name, value string) shell.Word {
	const shortest = 8 // less is a port, a stage or a switch
	if len(value) >= shortest && len(r.expanded) < shell.MaxVariables && strings.Trim(value, "abcdefghijklmnopqrstuvwxyz_-./") != "" {
		if r.expanded == nil {
			r.expanded = map[string]string{}
		}
		r.expanded[value] = name
	}
	return shell.Word{Text: value, Marks: op.Variable(name).Marks}
}

// Export records the variables that the action leaves pointing at production.
func (s Site) Export(variables map[string]shell.Word) {
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if host := s.productionHost(name, variables[name]); host != "" {
			s.result.Exported = append(s.result.Exported, name+"="+host)
		}
		if workspace.Chooses(name) {
			s.note(history.Exported, name, variables[name].Text)
		}
	}
}

// productionHost returns the production host in a variable that holds an address, as its name or its value shows.
func (s Surroundings) productionHost(name string, value shell.Word) string {
	server := op.Setting(value.Text, "host", "server", "source")
	address := workspace.ParseAddress(cmp.Or(server, value.Text))
	connects := server != "" || address.Scheme != "" && !strings.HasPrefix(address.Scheme, "http")
	return onlyIf((connects || catalog.AddressWords.Ends(name)) && s.Boundary.IsProduction(address.Host), address.Host)
}

// skipsChecks reports whether the command's variables, or arguments of the same form, switch checks off.
func (f Frame) skipsChecks(arguments []shell.Word) bool {
	for name, value := range f.Env {
		if catalog.UncheckedVariables.Has(name + "=" + value.Text) {
			return true
		}
	}
	return slices.ContainsFunc(arguments, func(w shell.Word) bool { return catalog.UncheckedVariables.Has(w.Text) })
}

// namesProduction reports whether any of the arguments, sentences aside, is a name of production.
func (s Surroundings) namesProduction(arguments []shell.Word) bool {
	return slices.ContainsFunc(arguments, func(w shell.Word) bool { return !strings.Contains(w.Text, " ") && s.Boundary.IsProduction(w.Text) })
}
