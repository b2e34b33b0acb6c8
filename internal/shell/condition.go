package shell

import (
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
