package claude

import (
	"cmp"
	"encoding/json"
	"errors"
)

// arguments reads a call's input by exact key, as the client does, and keeps the first fault. Decoding into
// a struct would ignore case, and so could judge a "Command" that the client never runs.
type arguments struct {
	values map[string]json.RawMessage
	err    error
}

func (a *arguments) fail(problem string) { a.err = cmp.Or(a.err, errors.New(problem)) }

func (a *arguments) has(key string) bool {
	return a.values[key] != nil && string(a.values[key]) != "null"
}

// optional returns a string that may be absent.
func (a *arguments) optional(key string) (value string) {
	if a.has(key) && json.Unmarshal(a.values[key], &value) != nil {
		a.fail(key + " must be a string")
	}
	return value
}

// text returns a string that must be there, and may be empty.
func (a *arguments) text(key string) string {
	if !a.has(key) {
		a.fail(key + " is missing")
	}
	return a.optional(key)
}

// name returns a string that must not be empty.
func (a *arguments) name(key string) string {
	value := a.text(key)
	if value == "" {
		a.fail(key + " is empty")
	}
	return value
}
