package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

// argument is one string, number or truth value in a tool's input.
type argument struct {
	key  string // the innermost one, as lower_case_words
	text string
	top  bool // it stands directly under a key of the input, or in a list there
}

type arguments []argument

// argumentsOf returns the arguments in the order of their keys. With none, a tool's name still says what it can.
func argumentsOf(input json.RawMessage) (all arguments) {
	var root any
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.UseNumber()
	_ = decoder.Decode(&root)
	all.add("", root, 0)
	return all
}

func (a *arguments) add(key string, value any, depth int) {
	switch v := value.(type) {
	case nil:
	case map[string]any:
		for _, inner := range slices.Sorted(maps.Keys(v)) {
			a.add(strings.Join(catalog.Pieces(inner), "_"), v[inner], depth+1)
		}
	case []any:
		for _, item := range v {
			a.add(key, item, depth)
		}
	default:
		*a = append(*a, argument{key, fmt.Sprint(v), depth == 1})
	}
}

// all returns the texts under the keys that match a pattern such as "path|*_path".
func (a arguments) all(keys string) (texts []shell.Word) {
	for _, arg := range a {
		if arg.text != "" && catalog.Fits(keys, arg.key) {
			texts = append(texts, shell.Word{Text: arg.text})
		}
	}
	return texts
}

// one returns the first of them, or the zero word.
func (a arguments) one(keys string) shell.Word { return append(a.all(keys), shell.Word{})[0] }

func (a arguments) sets(keys string) bool { return a.one(keys).Text == "true" }

// isName reports whether an argument may be the name of something, as opposed to a text or a switch.
func (a argument) isName() bool {
	return a.text != "" && len(a.text) < 100 && !strings.Contains(a.text, "\n") && a.text != "true" && a.text != "false"
}

// isSecret reports whether an argument is a credential, by its key.
func (a argument) isSecret() bool {
	return catalog.Fits("*password|*passphrase|*secret|*api_key|*secret_key|*private_key|authorization|token|*access_token|auth_token", a.key)
}
