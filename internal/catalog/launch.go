package catalog

import (
	_ "embed" // for the lists
	"iter"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// Programs that permission rules and prose treat in a way of their own. Each list says in its first line what it holds.
var (
	//go:embed lists/transparent-wrappers.txt
	TransparentWrappers Words
	//go:embed lists/looking-commands.txt
	LookingCommands Words
	//go:embed lists/unmistakable-programs.txt
	UnmistakablePrograms Words
)

// Launch is the way in which a command's arguments choose the code that it runs.
type Launch int

// The ways.
const (
	NoLaunch    Launch = iota
	RunsCommand        // Rest is a command
	RunsScript         // the first operand names a script of the project's packages, or what is built from its sources
	Interprets         // it runs whatever text, file or input it is given
)

// Read parses a command of plain words. The program is nil if it is not known.
func Read(argv []string) (*Program, Args) {
	_, program := Find(argv[0])
	return program, program.Parse(shell.Words(argv[1:]...))
}

// ReadBy reports whether any of the front ends reads the command.
func (a Args) ReadBy(frontEnds ...string) bool {
	return slices.ContainsFunc(a.Meanings, func(m Meaning) bool { return slices.Contains(frontEnds, m.FrontEnd) })
}

// Does reports whether any of the command's meanings is the act.
func (a Args) Does(act effect.Act) bool {
	return slices.ContainsFunc(a.Meanings, func(m Meaning) bool { return m.Act == act })
}

// Param returns what the command's first meaning tells its front end under a key.
func (a Args) Param(key string) string {
	if len(a.Meanings) == 0 {
		return ""
	}
	return a.Meanings[0].Param(key)
}

// Launch says how the command's arguments choose the code that it runs.
func (a Args) Launch() Launch {
	switch {
	case a.ReadBy("wrap", "env", "xargs", "ssh", "package-exec"), a.Param("commands") != "", a.Param("otherwise") == "program":
		return RunsCommand
	case a.ReadBy("interpreter", "powershell", "cmd", "wsl", "shell", "eval", "source", "awk", "applescript"), a.Param("first") == "class",
		a.Does(effect.Unreadable) && len(a.Subcommand) == 0:
		return Interprets
	case a.ReadBy("built"), a.ReadBy("task") && a.Param("task") == "" && Fits("package|deno", a.Param("from")):
		return RunsScript
	}
	return NoLaunch
}

// Installs reports whether the program is a package manager: one that has a way to install something.
func (p *Program) Installs() bool {
	installs := func(s *section) bool { return strings.Contains(s.text, "= install") }
	return p != nil && (installs(p.top) || slices.ContainsFunc(p.sections, installs))
}

// Subcommands yields each spelling of the subcommands that the program hands to a front end.
func (p *Program) Subcommands() iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for _, s := range append([]*section{p.top}, p.sections...) {
			for line := range strings.Lines(s.text) {
				pattern, _, handed := strings.Cut(line, "= @")
				if handed && !spell(nil, append(slices.Clip(s.subcommand), strings.Fields(pattern)...), yield) {
					return
				}
			}
		}
	}
}

// spell yields the words so far, followed by each choice of a pattern's alternatives.
func spell(words, pattern []string, yield func([]string) bool) bool {
	if len(pattern) == 0 {
		return yield(words)
	}
	for word := range strings.SplitSeq(pattern[0], "|") {
		if !spell(append(slices.Clip(words), word), pattern[1:], yield) {
			return false
		}
	}
	return true
}

// Names yields the names of all programs.
func Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, text := range files() {
			for heading := range headings(text) {
				if strings.Contains(heading, " / ") || heading[0] == ':' {
					continue
				}
				for name := range strings.FieldsSeq(heading) {
					if !yield(name) {
						return
					}
				}
			}
		}
	}
}
