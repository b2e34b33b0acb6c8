package host

import (
	"errors"
	"fmt"
	"os/exec"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// Failed is what a line says when the hook did not answer. Gemini CLI takes a failure with no text for an allow.
const Failed = "gardefou failed, so this call is blocked. This is a fault and not a verdict: tell the user."

// ShellLine writes a command for a POSIX shell.
func ShellLine(command []string) string {
	words := make([]string, len(command))
	for i, word := range command {
		quoted, err := syntax.Quote(word, syntax.LangPOSIX)
		if err != nil { // POSIX has no escapes for control characters, but single quotes hold them
			quoted = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
		words[i] = quoted
	}
	return strings.Join(words, " ")
}

// singleQuotes are the characters that PowerShell takes for one. In a string each is written twice.
const singleQuotes = "'‘’‚‛"

// PowerShellLine writes a command for PowerShell 5.1 and later.
func PowerShellLine(command []string) string {
	var line strings.Builder
	line.WriteByte('&')
	for _, word := range command {
		line.WriteString(" '")
		for _, r := range word {
			if line.WriteRune(r); strings.ContainsRune(singleQuotes, r) {
				line.WriteRune(r)
			}
		}
		line.WriteByte('\'')
	}
	return line.String()
}

// PowerShellExit ends a PowerShellLine so that any failure has this status. PowerShell's own is 1, for a missing
// program too.
func PowerShellExit(status int) string {
	if status == 2 {
		return "; if (!$?) { [Console]::Error.WriteLine('" + Failed + "'); exit 2 }"
	}
	return fmt.Sprintf("; if (!$?) { exit %d }", status)
}

// PortableExit does the same in both a POSIX shell and PowerShell, after a command that needs no quotes. In
// the first, $true is empty and $? is 0 on success. In the second, both are then true.
func PortableExit(status int) string { return fmt.Sprintf("; exit $((%d*!!($true-$?)))", status) }

// ShellWords returns the words of the first command in a line of POSIX shell, or in one that PowerShellLine
// began. It is nil if there is none.
func ShellWords(line string) []string {
	if rest, ok := strings.CutPrefix(line, "&"); ok {
		return quotedWords(rest)
	}
	for statement, err := range syntax.NewParser().StmtsSeq(strings.NewReader(line)) {
		if err != nil {
			break
		}
		for node := range syntax.Preorder(statement) {
			if call, ok := node.(*syntax.CallExpr); ok {
				refuse := func(*syntax.ProcSubst) (string, error) { return "", errors.ErrUnsupported }
				words, _ := expand.Fields(&expand.Config{ProcSubst: refuse}, call.Args...) // a substitution gives nil
				return words
			}
		}
	}
	return nil
}

// quotedWords reads PowerShell's strings in single quotes, as far as they go.
func quotedWords(text string) (words []string) {
	for rest := []rune(text); len(rest) > 2 && rest[0] == ' ' && rest[1] == '\''; {
		var word []rune
		for rest = rest[2:]; len(rest) > 0; rest = rest[1:] {
			if strings.ContainsRune(singleQuotes, rest[0]) {
				if rest = rest[1:]; len(rest) == 0 || !strings.ContainsRune(singleQuotes, rest[0]) {
					break
				}
			}
			word = append(word, rest[0])
		}
		words = append(words, string(word))
	}
	return words
}

// Argv returns what to execute in order to run the hook as its host does.
func (h Health) Argv() []string {
	switch {
	case h.Line == "":
		return h.Command
	case !h.PowerShell:
		return []string{"/bin/sh", "-c", h.Line}
	}
	program := "pwsh" // the hosts prefer it too
	if _, err := exec.LookPath(program); err != nil {
		program = "powershell"
	}
	return []string{program, "-NoProfile", "-NonInteractive", "-Command", h.Line}
}
