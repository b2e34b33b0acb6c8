// Package winargs holds what PowerShell and cmd.exe share: how Windows passes a command line to a program, and how paths and
// wildcards are written in it.
package winargs

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

// MarkLine marks a word that holds a whole command line as its program gets it, with the quotes in it.
const MarkLine = "command-line"

// Line returns text with that mark.
func Line(text shell.Word) shell.Word {
	return text.Plus(shell.Word{Marks: []shell.Mark{{Kind: MarkLine}}})
}

// Split cuts a command line into arguments, as a program's C runtime does.
func Split(line shell.Word) (args []shell.Word) {
	var arg strings.Builder
	quoted, started, slashes := false, false, 0
	finish := func() {
		if started {
			args = append(args, Piece(line, arg.String()))
		}
		arg.Reset()
		started = false
	}
	for _, r := range line.Text {
		if r == '\\' {
			slashes, started = slashes+1, true
			continue
		}
		escaped := slashes%2 == 1
		if r == '"' {
			slashes /= 2
		}
		arg.WriteString(strings.Repeat(`\`, slashes))
		switch slashes = 0; {
		case r == '"' && !escaped:
			quoted, started = !quoted, true
		case !quoted && (r == ' ' || r == '\t'):
			finish()
		default:
			arg.WriteRune(r)
			started = true
		}
	}
	arg.WriteString(strings.Repeat(`\`, slashes))
	finish()
	return args
}

// Piece returns a part of a word's text as a word. If the word is not wholly known, neither is a part with a variable in it.
func Piece(whole shell.Word, text string) shell.Word {
	if whole.Open && strings.Contains(text, "$") {
		return shell.Word{Text: text, Open: true, Marks: whole.Marks}
	}
	return shell.Word{Text: text}
}

// Join returns the command line that is made of arguments. PowerShell only puts quotes around one with a blank. With escapes, a
// quote inside one gets a backslash too, as it does from every other shell; cmd.exe takes that backslash for part of a path.
func Join(args []shell.Word, escapes bool) (line shell.Word) {
	for i, arg := range args {
		encloses := arg.Text == "" || strings.ContainsAny(arg.Text, " \t")
		if escapes {
			arg.Text = strings.ReplaceAll(arg.Text, `"`, `\"`)
		} else if arg.Text != "" {
			encloses = hasBlankOutsideQuotes(arg.Text)
		}
		if encloses {
			arg.Text = `"` + arg.Text + `"`
		}
		if i > 0 {
			line.Text += " "
		}
		line = line.Plus(arg)
	}
	return line
}

func hasBlankOutsideQuotes(text string) bool {
	quoted := false
	return strings.ContainsFunc(text, func(r rune) bool {
		quoted = quoted != (r == '"')
		return !quoted && (r == ' ' || r == '\t')
	})
}

// Slashed returns a path with forward slashes, which Windows takes too.
func Slashed(word shell.Word) shell.Word {
	word.Text = strings.ReplaceAll(word.Text, `\`, "/")
	return word
}

// HasDrive reports whether a path starts with a drive's letter.
func HasDrive(text string) bool {
	return len(text) >= 2 && text[1] == ':' && text[0]|0x20 >= 'a' && text[0]|0x20 <= 'z'
}

// IsRooted reports whether a path does not start in the current folder.
func IsRooted(text string) bool {
	return HasDrive(text) || strings.HasPrefix(text, "/") || strings.HasPrefix(text, `\`)
}

// Name returns a program's name, without its folder and its ending.
func Name(program string) string {
	name := strings.ToLower(program[strings.LastIndexAny(program, `/\`)+1:])
	if ending := path.Ext(name); slices.Contains([]string{".exe", ".com", ".cmd", ".bat"}, ending) {
		return strings.TrimSuffix(name, ending)
	}
	return name
}

// IsDocument reports whether Windows would open a name with some other program: it is an address, a folder or a file to be read.
func IsDocument(name string) bool {
	endings := []string{".html", ".htm", ".pdf", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".txt", ".md", ".log", ".csv", ".json", ".xml",
		".xlsx", ".docx", ".pptx", ".mp4", ".sln", "."}
	return strings.HasPrefix(name, "http://") || strings.HasPrefix(name, "https://") ||
		slices.Contains(endings, strings.ToLower(path.Ext(name)))
}

// Command returns a program's words as the rest of the analysis reads them, with forward slashes in what looks like a path.
func Command(words []shell.Word) []shell.Word {
	words = slices.Clone(words)
	words[0] = Slashed(words[0])
	name := Name(words[0].Text)
	switch {
	case words[0].Open || strings.Contains(words[0].Text, "/"):
	case slices.Contains([]string{"find", "format", "sort", "timeout", "where"}, name) && (len(words) == 1 || !hasDashedFlag(words)):
		words[0].Text = name + ".exe" // Windows' own, and not the POSIX one of that name
	default:
		words[0].Text = strings.ToLower(words[0].Text)
	}
	if slices.Contains([]string{"cmd", "pwsh", "powershell", "wsl"}, name) { // their arguments are read again
		return words
	}
	for i, word := range words {
		if looksLikePath(word.Text) {
			words[i] = Slashed(word)
		}
	}
	return words
}

func hasDashedFlag(words []shell.Word) bool {
	return slices.ContainsFunc(words, func(w shell.Word) bool { return strings.HasPrefix(w.Text, "-") })
}

// looksLikePath tells a path from code and from a pattern, in which a backslash escapes.
func looksLikePath(text string) bool {
	if strings.ContainsAny(text, "\n\"|<>") {
		return false
	}
	return IsRooted(text) && len(text) > 2 || strings.HasPrefix(text, `.\`) || !strings.ContainsAny(text, "'(;")
}

// Matches reports whether a name fits a wildcard pattern, in any case.
func Matches(pattern, name string) bool {
	fits, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name))
	return fits || pattern == "*.*"
}

// Wildcards finds the files that a pattern stands for.
type Wildcards struct {
	Machine shell.Machine
	Budget  *shell.Budget
	Folder  string // the real folder in which the pattern's last name is looked for; empty if that is not known
	// Keeps leaves files out. Nil keeps them all.
	Keeps func(name string, folder bool) bool
}

// Expand returns the paths that a pattern matches. Where they cannot be listed, or there are none, the pattern stands for them.
func (w Wildcards) Expand(pattern shell.Word) (paths []shell.Word) {
	const most = 200
	folder, last := path.Split(pattern.Text)
	if !strings.ContainsAny(last, "*?[") || pattern.Open {
		return []shell.Word{pattern}
	}
	if last == "*.*" {
		pattern.Text = folder + "*"
	}
	if w.Folder == "" || strings.ContainsAny(folder, "*?") || !w.Budget.AffordEntries(1) {
		return []shell.Word{pattern}
	}
	entries, _ := w.Machine.ReadDir(w.Folder)
	w.Budget.AffordEntries(len(entries))
	for _, entry := range entries {
		if Matches(last, entry.Name()) && (w.Keeps == nil || w.Keeps(entry.Name(), entry.IsDir())) {
			paths = append(paths, shell.Word{Text: folder + entry.Name(), Glob: pattern.Text, Marks: pattern.Marks})
		}
	}
	switch {
	case len(paths) == 0 || len(paths) > most:
		return []shell.Word{pattern}
	case !strings.ContainsAny(last, "*?"): // brackets may be meant as they stand
		return append(paths, pattern)
	}
	return paths
}
