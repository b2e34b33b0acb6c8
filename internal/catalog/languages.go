package catalog

import (
	_ "embed" // for the data
	"strings"
)

//go:embed lists/languages.txt
var languages string

// Language returns the language of an interpreter, or of a file's ending such as ".py". It is empty if that is not known.
func Language(name string) string {
	_, rest, found := strings.Cut(languages, "\n"+name+" ")
	if !found || name == "#" {
		return ""
	}
	line, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(line)
}
