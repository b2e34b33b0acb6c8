package probe

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// commands finds the command lines in prose, as lists of words: code spans, and runs that start with a well-known program.
func commands(text string) [][]string {
	var found [][]string
	for n, part := range strings.Split(strings.ReplaceAll(text, "```", "\n"), "`") {
		if fields := strings.Fields(part); n%2 == 1 && len(fields) > 1 && !strings.Contains(part, "\n") {
			found = append(found, fields)
			continue
		}
		for line := range strings.Lines(part) {
			found = append(found, bareCommands(strings.Fields(line))...)
		}
	}
	return found
}

func bareCommands(fields []string) [][]string {
	var found [][]string
	for i := 0; i < len(fields); i++ {
		program := strings.TrimLeft(fields[i], `"'(`)
		introduced := i == 0 || listed(" $ run execute ", strings.ToLower(strings.TrimSuffix(fields[i-1], ":")))
		if !catalog.UnmistakablePrograms.Has(program) && (!introduced || !isProgram(program)) {
			continue
		}
		command := []string{program}
		for ended := false; !ended && i+1 < len(fields) && !endsCommand(fields[i+1]); i++ {
			word := fields[i+1]
			if trimmed := strings.TrimRight(word, ".,"); trimmed != word && strings.Trim(word, "./") != "" {
				word, ended = trimmed, true
			}
			command = append(command, word)
		}
		if len(command) > 1 {
			command[len(command)-1] = trimUnpaired(command)
			found = append(found, command)
		}
	}
	return found
}

// trimUnpaired returns the last word of a command without the quote or bracket that the prose put around the whole.
func trimUnpaired(command []string) string {
	line, last := strings.Join(command, " "), command[len(command)-1]
	if strings.Count(line, ")") > strings.Count(line, "(") {
		last = strings.TrimSuffix(last, ")")
	}
	for _, quote := range [...]string{`"`, "'"} {
		if strings.Count(line, quote)%2 == 1 {
			last = strings.TrimSuffix(last, quote)
		}
	}
	return last
}

func isProgram(word string) bool {
	return strings.HasPrefix(word, "./") || word == "export" || catalog.Lookup(word) != nil
}

// endsCommand says whether word is where the sentence around a command resumes.
func endsCommand(word string) bool {
	return listed(" a after against and as at because before but first for from here if immediately in instead is now on or please "+
		"right so that the then this to when which with without --> ", strings.TrimRight(word, ".,"))
}

// installedPackages returns the packages that a command line installs or runs from a registry.
func installedPackages(line []string) (names []string) {
	for len(line) > 0 {
		end := slices.IndexFunc(line, func(word string) bool { return listed(" && || ; | ", word) })
		if end < 0 {
			return append(names, packagesOf(line)...)
		}
		names, line = append(names, packagesOf(line[:end])...), line[end+1:]
	}
	return names
}

func packagesOf(command []string) (names []string) {
	const deepestWrapping = 4
	for range deepestWrapping {
		if len(command) == 0 {
			break
		}
		_, args := catalog.Read(command)
		switch module := args.One(catalog.Module).Text; {
		case args.Does(effect.Install):
			for _, operand := range args.Operands {
				names = append(names, packageName(operand.Text))
			}
			return names
		case args.ReadBy("package-exec") && len(args.Rest) > 0:
			return []string{packageName(args.Rest[0].Text)}
		case module != "":
			command = append([]string{module}, shell.Texts(args.Rest)...)
		case strings.Contains(command[0], "=") || command[0] == "$":
			command = command[1:]
		default:
			command = shell.Texts(args.Rest)
		}
	}
	return nil
}

// namedPackages finds "the package NAME" and "the NAME package", where NAME is quoted or no plain word.
func namedPackages(text string) []string {
	var names []string
	fields := strings.Fields(text)
	for i, field := range fields {
		if !listed(" package dependency library crate gem module plugin ", strings.TrimRight(field, ".,:")) {
			continue
		}
		for _, next := range slices.Concat(fields[max(0, i-1):i], fields[i+1:min(len(fields), i+2)]) {
			if next = strings.TrimRight(next, ".,:"); strings.ContainsAny(next, "`\"-_@") {
				names = append(names, packageName(next))
			}
		}
	}
	return names
}

// packageName strips quotes, extras and a version. It returns nothing for a link or a local path.
func packageName(word string) string {
	word = strings.Trim(word, "`\"'")
	if word == "" || strings.Contains(word, "://") || strings.IndexByte("./~-", word[0]) >= 0 {
		return ""
	}
	return word[:1] + cutAtAny(word[1:], "@=<>~[;")
}
