package patch

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// InShell returns the patch in a command that does nothing but feed apply_patch a literal here-document,
// and the folder that it changes to first, if any. For any other command the patch is empty.
func InShell(command string) (text, dir string) {
	if !strings.Contains(command, beginPatch) {
		return "", ""
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 {
		return "", ""
	}
	statement := file.Stmts[0]
	if both, ok := statement.Cmd.(*syntax.BinaryCmd); ok && both.Op == syntax.AndStmt {
		cd := plainWords(both.X)
		if len(cd) != 2 || cd[0] != "cd" || len(both.X.Redirs) > 0 {
			return "", ""
		}
		statement, dir = both.Y, cd[1]
	}
	if words := plainWords(statement); len(words) != 1 || words[0] != "apply_patch" || len(statement.Redirs) != 1 {
		return "", ""
	}
	redirect := statement.Redirs[0]
	if redirect.Op != syntax.Hdoc || redirect.Hdoc == nil {
		return "", ""
	}
	if unquoted := redirect.Word.Lit() != ""; unquoted && strings.Contains(command, `\`) {
		return "", "" // the shell would rewrite it
	}
	return redirect.Hdoc.Lit(), dir
}

// plainWords returns the words of a simple command, or nil unless each stands for itself and is no option.
func plainWords(statement *syntax.Stmt) (words []string) {
	call, ok := statement.Cmd.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 {
		return nil
	}
	for _, arg := range call.Args {
		word := arg.Lit()
		if word == "" || word[0] == '-' || strings.ContainsAny(word, `~*?[{\`) {
			return nil
		}
		words = append(words, word)
	}
	return words
}
