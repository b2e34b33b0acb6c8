// Package toolcall helps a host package turn a tool's arguments into an action.
package toolcall

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// Args is a call's arguments. Unlike a struct it matches keys exactly, as the hosts do, so a key in another
// case cannot stand in for the real one. Its methods keep the first fault for Err.
type Args struct {
	members []member
	err     error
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
func (a *Args) Fail(err error) {
	if a.err == nil {
		a.err = err
	}
}

// Err returns the first fault.
func (a *Args) Err() error { return a.err }

// Decode reads an argument into a value, and reports whether there is one that fits.
func (a *Args) Decode(key string, into any) bool {
	value := a.value(key)
	return value != nil && json.Unmarshal(value, into) == nil
}

// Optional returns a string argument, or nothing if it is absent.
func (a *Args) Optional(key string) (text string) {
	if a.value(key) != nil && !a.Decode(key, &text) {
		a.Fail(fmt.Errorf("the argument %s must be a string", key))
	}
	return text
}

// Needed returns a string argument that must be there and not be empty.
func (a *Args) Needed(key string) string {
	text := a.Optional(key)
	if text == "" {
		a.Fail(fmt.Errorf("the argument %s is missing", key))
	}
	return text
}

// Is reports whether an argument is the JSON value true.
func (a *Args) Is(key string) bool { return string(a.value(key)) == "true" }

// List returns an optional argument that is one string or a list of them.
func (a *Args) List(key string) (texts []string) {
	if a.Decode(key, &texts) {
		return texts
	}
	if text := a.Optional(key); text != "" {
		return []string{text}
	}
	return nil
}

// Input returns the arguments in their order, less those in which the agent describes the call.
func (a *Args) Input(less ...string) json.RawMessage {
	var object bytes.Buffer
	object.WriteByte('{')
	for _, m := range a.members {
		if slices.Contains(less, m.key) || m.value == nil {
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

func (a *Args) value(key string) json.RawMessage {
	for _, m := range slices.Backward(a.members) {
		if m.key == key {
			return m.value
		}
	}
	return nil
}
