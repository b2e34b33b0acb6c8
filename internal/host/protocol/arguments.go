package protocol

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/gardefou/gardefou/internal/host/toolcall"
)

var pathKeys = []string{"path", "file_path"}

// arguments reads the input of a tool that is known only by its kind, so each method takes the spellings of
// one argument. An argument that is missing is kept apart from a fault: it may mean another tool altogether.
type arguments struct {
	*toolcall.Args
	missing error
}

func (a *arguments) fail(format string, args ...any) { a.Fail(fmt.Errorf(format, args...)) }

func (a *arguments) has(key string) bool {
	var value json.RawMessage
	return a.Decode(key, &value) && string(value) != "null"
}

// key returns the spelling in use. Two are a fault, since the gate could judge one while the tool runs the other.
func (a *arguments) key(spellings ...string) (found string) {
	for _, key := range spellings {
		if a.has(key) {
			if found != "" {
				a.fail("give %s or %s, not both", found, key)
			}
			found = key
		}
	}
	return found
}

func (a *arguments) decode(key string, into any, shape string) {
	if a.has(key) && !a.Decode(key, into) {
		a.fail("%s must be %s", key, shape)
	}
}

// optional returns a string that may be absent.
func (a *arguments) optional(spellings ...string) string {
	if key := a.key(spellings...); key != "" {
		return a.Optional(key)
	}
	return ""
}

// text returns a string that must be there, and may be empty.
func (a *arguments) text(spellings ...string) string {
	if key := a.key(spellings...); key != "" {
		return a.Optional(key)
	}
	a.missing = cmp.Or(a.missing, fmt.Errorf("%s is missing", spellings[0]))
	return ""
}

// name returns a string that must not be empty.
func (a *arguments) name(spellings ...string) string {
	value := a.text(spellings...)
	if key := a.key(spellings...); key != "" && value == "" {
		a.fail("%s is empty", key)
	}
	return value
}

// folder returns the path that a search or a listing covers, or none for the working folder.
func (a *arguments) folder() []string {
	if path := a.optional(pathKeys...); path != "" {
		return []string{path}
	}
	return nil
}
