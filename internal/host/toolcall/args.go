// Package toolcall turns a tool's arguments into an action, by the table of tools in a host's profile.
package toolcall

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
)

// Args is a call's arguments. Unlike a struct it matches keys exactly, as the hosts do, so a key in another
// case cannot stand in for the real one. Its methods keep the first fault for Err.
type Args struct {
	// Resolve returns the file that the host takes a path to mean. Nil leaves paths as they are.
	Resolve func(path string) string

	members      []member
	err, missing error
}

type member struct {
	key   string
	value json.RawMessage
}

// Parse reads a JSON object. Nothing, or null, is a call without arguments.
func Parse(object json.RawMessage) *Args {
	args := new(Args)
	if len(object) == 0 || string(object) == "null" {
		return args
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		args.Fail(errors.New("the call's arguments must be a JSON object"))
		return args
	}
	for decoder.More() && args.err == nil {
		token, err := decoder.Token()
		key, _ := token.(string)
		var value json.RawMessage
		args.Fail(errors.Join(err, decoder.Decode(&value)))
		args.members = append(args.members, member{key, value})
	}
	return args
}

// Of returns arguments that hold one string.
func Of(key, text string) *Args {
	value, _ := json.Marshal(text) // a string always encodes
	return &Args{members: []member{{key, value}}}
}

// Fail records a fault, unless err is nil.
func (a *Args) Fail(err error) { a.err = cmp.Or(a.err, err) }

// Err returns the first fault.
func (a *Args) Err() error { return cmp.Or(a.err, a.missing) }

// OnlyMissing reports whether all that is wrong is an absent argument, which may mean another tool altogether.
func (a *Args) OnlyMissing() bool { return a.err == nil && a.missing != nil }

// Has reports whether an argument is given in any of its spellings.
func (a *Args) Has(key action.Words) bool {
	return slices.ContainsFunc(a.members, func(m member) bool { return among(m.key, key) && a.value(m.key) != nil })
}

// Spelling returns the one in use, or nothing. Two are a fault, since the gate could judge one while the tool
// runs the other.
func (a *Args) Spelling(key action.Words) (found string) {
	for spelling := range strings.FieldsSeq(string(key)) {
		if a.value(spelling) == nil {
			continue
		}
		if found != "" {
			a.Fail(fmt.Errorf("give %s or %s, not both", found, spelling))
		}
		found = spelling
	}
	return found
}

// Decode reads an argument into a value, and reports whether there is one that fits.
func (a *Args) Decode(key action.Words, into any) bool {
	spelling := a.Spelling(key)
	return spelling != "" && json.Unmarshal(a.value(spelling), into) == nil
}

// Optional returns a string argument, or nothing if it is absent.
func (a *Args) Optional(key action.Words) (text string) {
	if a.Has(key) && !a.Decode(key, &text) {
		a.Fail(fmt.Errorf("the argument %s must be a string", a.Spelling(key)))
	}
	return text
}

// Given returns a string argument that must be there, and may be empty.
func (a *Args) Given(key action.Words) string {
	a.require(key)
	return a.Optional(key)
}

// Needed returns a string argument that must be there and not be empty.
func (a *Args) Needed(key action.Words) string {
	text := a.Given(key)
	if text == "" && a.Has(key) {
		a.Fail(fmt.Errorf("the argument %s is empty", a.Spelling(key)))
	}
	return text
}

func (a *Args) require(key action.Words) {
	if !a.Has(key) {
		first, _, _ := strings.Cut(string(key), " ")
		a.missing = cmp.Or(a.missing, fmt.Errorf("the argument %s is missing", first))
	}
}

// Is reports whether an argument is the JSON value true.
func (a *Args) Is(key action.Words) (is bool) { return a.Decode(key, &is) && is }

// List returns all that an optional argument holds in any of its spellings: one string or a list of them.
func (a *Args) List(key action.Words) (texts []string) {
	for spelling := range strings.FieldsSeq(string(key)) {
		var list []string
		if a.Decode(action.Words(spelling), &list) {
			texts = append(texts, list...)
		} else if text := a.Optional(action.Words(spelling)); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Input returns the arguments in their order, less those in which the agent describes the call.
func (a *Args) Input(less action.Words) json.RawMessage {
	var object bytes.Buffer
	object.WriteByte('{')
	for _, m := range a.members {
		if among(m.key, less) || m.value == nil {
			continue
		}
		if object.Len() > 1 {
			object.WriteByte(',')
		}
		key, _ := json.Marshal(m.key)
		object.Write(append(key, ':'))
		_ = json.Compact(&object, m.value) // the decoder has checked it
	}
	object.WriteByte('}')
	return object.Bytes()
}

// value is nil for an argument that is absent or null.
func (a *Args) value(key string) json.RawMessage {
	for _, m := range slices.Backward(a.members) {
		if m.key != key {
			continue
		}
		if string(m.value) == "null" {
			break
		}
		return m.value
	}
	return nil
}

func among(word string, words action.Words) bool {
	for other := range strings.FieldsSeq(string(words)) {
		if other == word {
			return true
		}
	}
	return false
}
