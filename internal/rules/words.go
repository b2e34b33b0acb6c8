package rules

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gardefou/gardefou/internal/catalog"
)

// A command past these bounds is treated like one that does not parse.
const (
	longestCommand = 256 << 10
	mostNestedText = 8 << 20 // summed over its statements, since each holds the text of those within it
)

// parseCommand returns nil for what it cannot read.
func parseCommand(command string) *syntax.File {
	if len(command) > longestCommand {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	nested := 0
	syntax.Walk(file, func(node syntax.Node) bool {
		if stmt, ok := node.(*syntax.Stmt); ok {
			nested += len(sourceOf(command, stmt))
		}
		return nested <= mostNestedText
	})
	if nested > mostNestedText {
		return nil
	}
	return file
}

func sourceOf(command string, node syntax.Node) string {
	end := min(int(node.End().Offset()), len(command))
	return command[min(int(node.Pos().Offset()), end):end]
}

// words is a simple command in two spellings, word for word.
type words struct {
	written  []string
	unquoted []string
	computed []bool // the shell would expand the word into something else
}

func wordsOf(command string, args []*syntax.Word) words {
	var w words
	for _, arg := range args {
		text, computed := unquote(command, arg.Parts, false)
		w.written = append(w.written, sourceOf(command, arg))
		w.unquoted = append(w.unquoted, text)
		w.computed = append(w.computed, computed)
	}
	return w
}

func (w words) from(i int) words { return words{w.written[i:], w.unquoted[i:], w.computed[i:]} }

// unquote removes quotes and escapes, and leaves expansions as they are written.
func unquote(command string, parts []syntax.WordPart, inQuotes bool) (text string, computed bool) {
	var out strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			for i := 0; i < len(part.Value); i++ {
				if part.Value[i] == '\\' && i+1 < len(part.Value) && (!inQuotes || strings.IndexByte("$`\"\\", part.Value[i+1]) >= 0) {
					i++
				} else if !inQuotes && strings.IndexByte("*?[{", part.Value[i]) >= 0 && part.Value != "[" {
					computed = true
				}
				out.WriteByte(part.Value[i])
			}
		case *syntax.SglQuoted:
			out.WriteString(part.Value)
			computed = computed || part.Dollar
		case *syntax.DblQuoted:
			inner, expands := unquote(command, part.Parts, true)
			out.WriteString(inner)
			computed = computed || expands
		default:
			out.WriteString(sourceOf(command, part))
			computed = true
		}
	}
	return out.String(), computed
}

// unwrap returns the offset at which the command that argv runs starts, or zero if it runs none, and whether an allow
// rule sees through to it.
func unwrap(argv []string) (start int, transparent bool) {
	_, args := catalog.Read(argv)
	if args.Launch() != catalog.RunsCommand || len(args.Rest) == 0 {
		return 0, false
	}
	// A flag of xargs may change the words that the command gets.
	acts := slices.ContainsFunc(args.Flags, func(g catalog.Given) bool { return len(g.Roles) > 0 || !args.ReadBy("wrap") })
	return len(argv) - len(args.Rest), catalog.TransparentWrappers.Has(argv[0]) && !acts && len(args.Undeclared) == 0
}

func isInterpreter(program string) bool {
	_, args := catalog.Read([]string{program})
	return args.Launch() == catalog.Interprets
}

func among(names, name string) bool {
	return strings.Contains(" "+names+" ", " "+name+" ") && name != ""
}

func isAssignment(word string) bool {
	name, _, ok := strings.Cut(word, "=")
	return ok && isName(name, "")
}
