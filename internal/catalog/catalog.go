// Package catalog is what the gate knows of programs, as data, with the parser that sorts a command's arguments by it.
// README.md describes the format.
package catalog

//go:generate go test -run TestData .

import (
	_ "embed" // for the data
	"iter"
	"slices"
	"strings"
)

var (
	//go:embed programs/shell.txt
	shellPrograms string
	//go:embed programs/git.txt
	gitPrograms string
	//go:embed programs/tasks.txt
	taskPrograms string
	//go:embed programs/code.txt
	codePrograms string
	//go:embed programs/http.txt
	httpPrograms string
	//go:embed programs/usual.txt
	usualFlags string
	//go:embed programs/build.txt
	buildPrograms string
	//go:embed programs/forge.txt
	forgePrograms string
	//go:embed programs/system.txt
	systemPrograms string
	//go:embed programs/database.txt
	databasePrograms string
	//go:embed programs/data.txt
	dataPrograms string
	//go:embed programs/cloud.txt
	cloudPrograms string
	//go:embed programs/containers.txt
	containerPrograms string
	//go:embed programs/kubernetes.txt
	kubernetesPrograms string
	//go:embed programs/infrastructure.txt
	infrastructurePrograms string
	//go:embed programs/hosting.txt
	hostingPrograms string
	//go:embed programs/secrets.txt
	secretPrograms string
	//go:embed programs/powershell.txt
	cmdlets string
	//go:embed programs/windows.txt
	windowsPrograms string
	//go:embed programs/macos.txt
	macPrograms string
	//go:embed programs/tools.txt
	toolPrograms string
	//go:embed programs/services.txt
	servicePrograms string
	//go:embed programs/checks.txt
	checkPrograms string
	//go:embed programs/packages.txt
	packagePrograms string
	//go:embed programs/media.txt
	mediaPrograms string
	//go:embed programs/devices.txt
	devicePrograms string
)

// files puts the commonest programs first, since a lookup scans them in order. Each starts with a comment.
func files() []string {
	return []string{shellPrograms, gitPrograms, taskPrograms, codePrograms, httpPrograms, usualFlags, cmdlets, checkPrograms,
		packagePrograms, windowsPrograms,
		buildPrograms, forgePrograms, containerPrograms, systemPrograms, databasePrograms, dataPrograms, kubernetesPrograms,
		cloudPrograms, infrastructurePrograms, hostingPrograms, secretPrograms, macPrograms, mediaPrograms, devicePrograms,
		toolPrograms, servicePrograms}
}

// Program is one program's sections. It is shared, so not to be changed.
type Program struct {
	Names []string

	top      *section
	sections []*section // of its subcommands
}

// Lookup returns the program of a name, or nil.
func Lookup(name string) *Program {
	if strings.HasPrefix(name, ":") {
		return nil
	}
	return lookup(name)
}

// Find returns the program that a command's first word runs, whatever its folder, version or ending, and the name
// under which it was found. For a program that is not known it returns the file's name and nil.
func Find(word string) (string, *Program) {
	name := word[strings.LastIndexAny(word, `/\`)+1:]
	candidates := []string{name, withoutWindowsEnding(name), strings.TrimRight(name, "0123456789.-")}
	if strings.Contains(name, "-") { // kafka-topics.sh is a tool, where test.sh is somebody's script
		candidates = append(candidates, strings.TrimSuffix(name, ".sh"))
	}
	for _, candidate := range slices.Compact(candidates) {
		if program := Lookup(candidate); program != nil {
			return candidate, program
		}
	}
	return name, nil
}

func readProgram(heading, rest string) *Program {
	program := &Program{Names: strings.Fields(heading), top: newSection("", rest)}
	for heading, rest := range headings(rest) {
		_, subcommand, nested := strings.Cut(heading, " / ")
		if !nested {
			break
		}
		program.sections = append(program.sections, newSection(subcommand, rest))
	}
	return program
}

// Programs yields every program. It reads the whole catalog, so it is for tests and tools.
func Programs() iter.Seq[*Program] {
	return func(yield func(*Program) bool) {
		for _, text := range files() {
			for heading, rest := range headings(text) {
				if !strings.Contains(heading, " / ") && !strings.HasPrefix(heading, ":") && !yield(readProgram(heading, rest)) {
					return
				}
			}
		}
	}
}

// Entry describes one section of a program.
type Entry struct {
	Subcommand []string // patterns, one for each word; empty for the program itself
	Flags      []*Flag  // its own and those of the sets that it uses
	Operands   []Role
	Rules      []Rule
}

// Entries returns the program's own section, and then those of its subcommands.
func (p *Program) Entries() (entries []Entry) {
	for _, s := range append([]*section{p.top}, p.sections...) {
		s.load()
		entry := Entry{Subcommand: s.subcommand, Flags: s.flags, Operands: s.operands}
		for _, line := range s.rules {
			rule, _ := parseRule(line)
			entry.Rules = append(entry.Rules, rule)
		}
		entries = append(entries, entry)
	}
	return entries
}
