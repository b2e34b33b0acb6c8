package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// Status stands for a command's exit status.
type Status struct{ overlooked bool }

// Overlooked reports whether the shell would have come as far as it has been read even if the command had failed.
func (s *Status) Overlooked() bool { return s != nil && s.overlooked }

// heed returns the status of a command that is about to run.
func (in *interpreter) heed() *Status {
	in.heeded = append(in.heeded, &Status{})
	return in.heeded[len(in.heeded)-1]
}

// overlook says that nothing more depends on the commands that were read since so many were heeded.
func (in *interpreter) overlook(from int) {
	for _, status := range in.heeded[from:] {
		status.overlooked = true
	}
	in.heeded = in.heeded[:from]
}

// trust says that all that follows depends on the commands that were read since so many were heeded.
func (in *interpreter) trust(from int) { in.heeded = in.heeded[:from] }

// leaves reports whether a statement ends by leaving its shell, its function or its round of a loop.
func leaves(stmt *syntax.Stmt) bool {
	switch c := stmt.Cmd.(type) {
	case *syntax.Block:
		return len(c.Stmts) > 0 && leaves(c.Stmts[len(c.Stmts)-1])
	case *syntax.CallExpr:
		if len(c.Args) > 0 {
			name := c.Args[0].Lit()
			return name == "exit" || name == "return" || name == "continue" || name == "break"
		}
	}
	return false
}

// mayFail reports whether a statement does more than prepare a folder or print.
func mayFail(stmt *syntax.Stmt) bool {
	call, simple := stmt.Cmd.(*syntax.CallExpr)
	return !simple || len(call.Args) > 0 && !slices.Contains([]string{"mkdir", "rm", "echo", "true", "cd"}, call.Args[0].Lit())
}
