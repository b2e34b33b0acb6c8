package rules

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/workspace"
)

// deepestWrapping bounds how many wrappers are taken off one command.
const deepestWrapping = 16

// spellings is every text by which a deny or ask rule could know a command.
type spellings struct {
	simple   []string
	compound []string // with operators and redirects, for the rules that have some
}

func (m *matcher) namesCommand(r *Rule) bool {
	if m.Action.Kind != action.Shell && len(m.Commands) == 0 || r.family == powerShell && !m.isTool(r) {
		return false
	}
	if m.spellings == nil {
		m.spellings = spell(m.Subject)
		for _, texts := range [...][]string{m.spellings.simple, m.spellings.compound} {
			for i, text := range texts {
				texts[i] = canonical(text)
			}
		}
	}
	matches := func(text string) bool {
		if m.Action.Language == "powershell" {
			return commandMatches(strings.ToLower(r.spec), strings.ToLower(text)) || commandMatches(spelledOut(r.spec), spelledOut(text))
		}
		return commandMatches(r.spec, text)
	}
	return slices.ContainsFunc(m.spellings.simple, matches) ||
		strings.ContainsAny(r.spec, "|&;<>") && slices.ContainsFunc(m.spellings.compound, matches)
}

func spell(subject Subject) *spellings {
	command := subject.Action.Command
	s := &spellings{compound: []string{strings.TrimSpace(command)}}
	for _, argv := range subject.Commands {
		s.add(argv)
	}
	var file *syntax.File
	if subject.Action.Language == "" {
		file = parseCommand(command)
	} else if subject.Action.Language == "powershell" && s.addPowerShell(command) {
		return s
	}
	if file == nil {
		// A shell runs the lines before a syntax error, so whatever could be a command is taken for one.
		for _, piece := range strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(";&|(){}`\n", r) }) {
			s.add(strings.Fields(piece))
		}
		return s
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			if list, ok := node.Cmd.(*syntax.BinaryCmd); !ok || list.Op == syntax.Pipe || list.Op == syntax.PipeAll {
				s.compound = append(s.compound, strings.TrimRight(sourceOf(command, node), "; "))
			}
		case *syntax.CallExpr:
			w := wordsOf(command, node.Args)
			s.add(w.unquoted)
			if !slices.Equal(w.written, w.unquoted) {
				s.add(w.written)
			}
			if len(node.Assigns) > 0 {
				s.simple = append(s.simple, sourceOf(command, node))
			}
		case *syntax.DeclClause:
			s.add(strings.Fields(sourceOf(command, node)))
		}
		return true
	})
	return s
}

// add records a command as it stands, without its program's folder, and without each wrapper in turn.
func (s *spellings) add(argv []string) {
	for range deepestWrapping {
		for len(argv) > 0 && (isAssignment(argv[0]) || syntax.IsKeyword(argv[0]) && argv[0] != "time") {
			argv = argv[1:]
		}
		if len(argv) == 0 {
			return
		}
		s.simple = append(s.simple, strings.Join(argv, " "))
		program, args := workspace.Fold(path.Base(argv[0])), argv[1:]
		if named := path.Base(argv[0]); named != program && named != argv[0] { // a rule may have the capitals too
			s.simple = append(s.simple, strings.Join(append([]string{named}, args...), " "))
		}
		args = withoutGlobalFlags(program, args)
		if program != argv[0] || len(args) < len(argv)-1 {
			s.simple = append(s.simple, strings.Join(append([]string{program}, args...), " "))
		}
		start, _ := unwrap(argv)
		if start == 0 {
			return
		}
		argv = argv[start:]
	}
}

// withoutGlobalFlags drops what comes before a subcommand or a script, so that "git -C x push" is a "git push".
func withoutGlobalFlags(program string, words []string) []string {
	if known, args := catalog.Read(append([]string{program}, words...)); known != nil && len(args.Subcommand)+len(args.Rest) > 0 {
		return words[args.Leading:]
	}
	return words
}
