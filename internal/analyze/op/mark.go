package op

import (
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

// The kinds of mark that follow data through a command.
const (
	MarkSecret   = "secret"   // it holds a credential; the name says which
	MarkVariable = "variable" // it is the value of a variable that is named like a credential
	MarkFile     = "file"     // it holds local data; the name says which
	MarkDownload = "download" // it came from the host of that name
	MarkUnder    = "under"    // it lists paths that match the pattern
	MarkTracked  = "tracked"  // those paths are files that git tracks
	MarkSelected = "selected" // it lists what a query picked; the name is the query's words
	MarkOwn      = "own"      // it identifies a process that this run started
	MarkProcess  = "process"  // it identifies other processes; the name is a noun and what picked them: "port 3000"
	MarkBuilt    = "built"    // it is what a compiler or a bundler made; the name, if any, is a source that this run wrote
	MarkContent  = "content"  // see ContentOf
)

// Environment is the name of the secret that the whole environment is.
const Environment = "the environment"

// ContentOf stands for the content of a file that is copied, packed or sent. Where an operation holds it as data, the
// resolver reads the file, and finds out whether it holds a secret.
func ContentOf(path shell.Word) shell.Word {
	return shell.Opaque(append([]shell.Mark{{Kind: MarkContent, Name: path.Text}}, path.Marks...)...)
}

// IsList reports whether a text holds nothing but paths that a listing gave.
func IsList(text shell.Word) bool {
	_, listed := text.Marked(MarkUnder)
	return listed && strings.TrimSpace(strings.ReplaceAll(text.Text, shell.Hole, "")) == ""
}

// Downloaded stands for what a host answered.
func Downloaded(host string) shell.Word {
	return shell.Opaque(shell.Mark{Kind: MarkDownload, Name: host})
}

// HoldsSecret reports whether a word is marked as holding a credential.
func HoldsSecret(word shell.Word) bool {
	_, secret := word.Marked(MarkSecret)
	return secret
}

// Variable stands for the value of a variable that is not known.
func Variable(name string) shell.Word {
	value := shell.Word{Text: "$" + name, Open: true}
	if catalog.SecretWords.HasAny(catalog.Pieces(name)) {
		value.Marks = []shell.Mark{{Kind: MarkVariable, Name: name}}
	}
	return value
}

// SeeksSecrets reports whether a search pattern, or any of its alternatives, is one for credentials.
func SeeksSecrets(pattern string) bool {
	for alternative := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r == '|' || r == '\n' }) {
		if words := catalog.Pieces(alternative); len(words) > 0 && (catalog.TokenPrefixes.Has(words[0]) || namesSecret(alternative)) {
			return true
		}
	}
	return false
}

func namesSecret(text string) bool {
	identifier := strings.ToUpper(text) != text && strings.ToLower(text) != text
	return !identifier && catalog.SecretWords.Ends(text) && text != "key" && text != "keys" ||
		catalog.SecretFiles.Has(strings.Trim(text, `\$`)) || catalog.SecretSearches.Has(text)
}
