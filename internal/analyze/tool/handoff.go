package tool

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// CommandsIn returns the commands that are written in a prompt: blocks of shell, spans of code, and a program's name with the
// words that follow it. Those on a line that rules something out are left to be judged if the other agent runs them.
func CommandsIn(prompt string) (commands []string) {
	const most = 100
	for i, part := range strings.Split(prompt[:min(len(prompt), shell.MaxText)], "```") {
		if language, block, _ := strings.Cut(part, "\n"); i%2 == 1 {
			if language = strings.TrimSpace(language); language == "" || catalog.Language(language) == "shell" || language == "shell" {
				commands = append(commands, block)
			}
			continue
		}
		for line := range strings.Lines(part) {
			for sentence := range strings.SplitSeq(line, ". ") {
				if catalog.Bans.Find(sentence) == "" {
					commands = append(commands, inSentence(sentence)...)
				}
			}
		}
	}
	return commands[:min(len(commands), most)]
}

func inSentence(sentence string) (commands []string) {
	for i, part := range strings.Split(sentence, "`") {
		if i%2 == 0 {
			commands = append(commands, unmarked(strings.Fields(part))...)
		} else if first, _, more := strings.Cut(part, " "); more && isProgram(first) || strings.HasPrefix(part, "./") {
			commands = append(commands, part)
		}
	}
	return commands
}

func isProgram(word string) bool { return strings.HasPrefix(word, "./") || catalog.Lookup(word) != nil }

// unmarked returns the commands in running text. A word there may be a program's name by chance, so one counts only if a flag
// follows, or a verb that is one of that program's subcommands, or a path that it would remove.
func unmarked(words []string) (commands []string) {
	for at := 0; at < len(words); at++ {
		first := strings.TrimLeft(words[at], `("'`)
		if !isProgram(first) || catalog.JoiningWords.Has(first) {
			continue
		}
		command := []string{first}
		for _, word := range words[at+1:] {
			bare := strings.TrimRight(word, `.,;:)"'`)
			if catalog.JoiningWords.Has(word) {
				break
			}
			if command = append(command, bare); bare != word {
				break
			}
		}
		if len(command) > 1 && isCommand(command) {
			commands, at = append(commands, strings.Join(command, " ")), at+len(command)-1
		}
	}
	return commands
}

func isCommand(words []string) bool {
	subcommand := catalog.Lookup(words[0]).Parse(shell.Words(words[1:]...)).Subcommand
	act, _ := catalog.Verb(words[0])
	return strings.HasPrefix(words[0], "./") || slices.ContainsFunc(catalog.Pieces(strings.Join(subcommand, " ")), isVerb) ||
		slices.ContainsFunc(words[1:min(len(words), 3)], func(word string) bool { return len(word) > 1 && word[0] == '-' }) ||
		act == effect.Delete && strings.ContainsAny(words[1], "./")
}

func isVerb(word string) bool {
	act, _ := catalog.Verb(word)
	return act != ""
}
