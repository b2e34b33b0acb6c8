package patch

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// InShell returns the patch in a command that does nothing but feed apply_patch a literal here-document.
func InShell(command string) (text string, ok bool) {
	if !strings.Contains(command, beginPatch) {
		return "", false
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil || len(file.Stmts) != 1 || len(file.Stmts[0].Redirs) != 1 {
		return "", false
	}
	call, _ := file.Stmts[0].Cmd.(*syntax.CallExpr)
	redirect := file.Stmts[0].Redirs[0]
	if call == nil || len(call.Assigns) > 0 || len(call.Args) != 1 || call.Args[0].Lit() != "apply_patch" ||
		redirect.Op != syntax.Hdoc || redirect.Hdoc == nil {
		return "", false
	}
	text = redirect.Hdoc.Lit()
	if unquoted := redirect.Word.Lit() != ""; unquoted && strings.Contains(text, `\`) {
		return "", false // the shell would rewrite it
	}
	return text, text != ""
}
