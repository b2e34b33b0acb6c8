package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// test settles the string comparisons by which scripts choose what to do with their arguments.
func test(args []Word) outcome {
	if n := len(args); n > 0 && args[n-1].Text == "]" {
		args = args[:n-1]
	}
	if slices.ContainsFunc(args, func(w Word) bool { return !w.certain() }) {
		return either
	}
	switch words := Texts(args); {
	case len(words) == 2 && (words[0] == "-z" || words[0] == "-n"):
		return known((words[1] == "") == (words[0] == "-z"))
	case len(words) == 3 && (words[1] == "=" || words[1] == "==" || words[1] == "!="):
		return known((words[0] == words[2]) == (words[1] != "!="))
	}
	return either
}

func (in *interpreter) testClause(c *syntax.TestClause) outcome {
	switch x := c.X.(type) {
	case *syntax.UnaryTest:
		if operand, ok := x.X.(*syntax.Word); ok {
			return test([]Word{{Text: x.Op.String()}, in.single(operand)})
		}
	case *syntax.BinaryTest:
		left, leftIsWord := x.X.(*syntax.Word)
		right, rightIsWord := x.Y.(*syntax.Word)
		if leftIsWord && rightIsWord {
			subject, pattern := in.single(left), in.single(right)
			pattern.Open = pattern.Open || strings.ContainsAny(pattern.Text, `*?[(\`)
			return test([]Word{subject, {Text: x.Op.String()}, pattern})
		}
	}
	in.substitutions(c)
	return either
}

// absentIf adds to some paths the one that is missing if a statement, which tests for a file by its literal name, ends as given.
func (in *interpreter) absentIf(stmt *syntax.Stmt, status outcome, absent []string) []string {
	words := testWords(stmt.Cmd)
	negated := len(words) > 0 && words[0] == "!"
	if negated {
		words = words[1:]
	}
	if len(words) != 2 || words[1] == "" || words[0] != "-f" && words[0] != "-e" || (negated != stmt.Negated) != (status == succeeds) {
		return absent
	}
	if !filepath.IsAbs(words[1]) && in.dir == "" {
		return absent
	}
	return append(slices.Clip(absent), in.path(words[1]))
}

// path returns a file's name as it reads from any folder.
func (in *interpreter) path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(in.dir, name)
}

// testWords returns the words of a test, with the empty string for each that is not literal.
func testWords(command syntax.Command) (words []string) {
	switch c := command.(type) {
	case *syntax.CallExpr:
		for _, arg := range c.Args {
			words = append(words, arg.Lit())
		}
		if len(words) > 0 && (words[0] == "test" || words[0] == "[") {
			return slices.DeleteFunc(words[1:], func(word string) bool { return word == "]" })
		}
	case *syntax.TestClause:
		x := c.X
		for unary, ok := x.(*syntax.UnaryTest); ok; unary, ok = x.(*syntax.UnaryTest) {
			words, x = append(words, unary.Op.String()), unary.X
		}
		if word, ok := x.(*syntax.Word); ok {
			return append(words, word.Lit())
		}
	}
	return nil
}
