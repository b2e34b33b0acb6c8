package catalog

import (
	_ "embed" // for the data
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
)

//go:embed lists/verbs.txt
var verbs string

// Verb returns what a word means as the verb of a command or a tool, or the empty act. A weak verb is often a noun as
// well, as "release" is in "release view", so it counts only when there is no strong one.
func Verb(word string) (act effect.Act, strong bool) {
	if word == "" || strings.ContainsAny(word, " \n#") {
		return "", false
	}
	_, rest, found := strings.Cut(verbs, "\n"+word+" ")
	if !found {
		return "", false
	}
	line, _, _ := strings.Cut(rest, "\n")
	name, weak := strings.CutSuffix(strings.TrimSpace(line), " weak")
	return effect.Act(name), !weak
}

func destroys(word string) bool {
	act, strong := Verb(word)
	return strong && (act == effect.Delete || act == effect.Stop)
}
