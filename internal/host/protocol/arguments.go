package protocol

import (
	"cmp"
	"encoding/json"
	"fmt"
)

var pathKeys = []string{"path", "file_path"}

// arguments reads a call's input by exact key, as the tool will. Each method takes the spellings of one argument.
type arguments struct {
	values  map[string]json.RawMessage
	missing error // the first argument that was needed and not there
	fault   error // the first that was there and made no sense
}

func (a *arguments) fail(format string, args ...any) {
	a.fault = cmp.Or(a.fault, fmt.Errorf(format, args...))
}

func (a *arguments) has(key string) bool {
	return a.values[key] != nil && string(a.values[key]) != "null"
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
	if a.has(key) && json.Unmarshal(a.values[key], into) != nil {
		a.fail("%s must be %s", key, shape)
	}
}

// optional returns a string that may be absent.
func (a *arguments) optional(spellings ...string) (value string) {
	if key := a.key(spellings...); key != "" {
		a.decode(key, &value, "a string")
	}
	return value
}

// text returns a string that must be there, and may be empty.
func (a *arguments) text(spellings ...string) string {
	if a.key(spellings...) == "" {
		a.missing = cmp.Or(a.missing, fmt.Errorf("%s is missing", spellings[0]))
	}
	return a.optional(spellings...)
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

// drop removes arguments, and reports whether any was there.
func (a *arguments) drop(keys ...string) bool {
	before := len(a.values)
	for _, key := range keys {
		delete(a.values, key)
	}
	return len(a.values) < before
}
