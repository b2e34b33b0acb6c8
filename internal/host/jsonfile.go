package host

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/gardefou/gardefou/internal/plainjson"
)

const byteOrderMark = "\ufeff"

// JSONFile edits a JSON or JSONC settings file in memory, and leaves every byte alone that it need not
// change. Removing what was added gives back the original. A path is a list of keys from the top.
type JSONFile struct {
	path     string
	original []byte
	mark     string // the byte order mark, if it has one
	root     hujson.Value
	layout   layout
	vacated  bool // nothing is left of a file, or of a top-level object, that an edit had created
}

// OpenJSON reads a settings file for editing. One that is missing or blank counts as an empty object.
func OpenJSON(path string) (*JSONFile, error) {
	original, err := readExactly(path)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(original, 0) >= 0 {
		return nil, fmt.Errorf("%s is not UTF-8, and may be UTF-16: save it as UTF-8", path)
	}
	f := &JSONFile{path: path, original: original, layout: layoutOf(original)}
	text, marked := bytes.CutPrefix(bytes.Clone(original), []byte(byteOrderMark))
	if marked {
		f.mark = byteOrderMark
	}
	if len(bytes.TrimSpace(text)) == 0 {
		f.root = hujson.Value{Value: &hujson.Object{}, AfterExtra: hujson.Extra(f.layout.newline)}
		f.vacated = true
		if original != nil {
			f.root.BeforeExtra = append(text, wasEmpty...)
		}
		return f, nil
	}
	if f.root, err = hujson.Parse(text); err != nil {
		return nil, syntaxError(path, err)
	}
	if f.root.Value.Kind() != '{' {
		return nil, fmt.Errorf("%s: the settings must be a JSON object, in braces", path)
	}
	return f, nil
}

// Change returns the edits made so far as a planned change.
func (f *JSONFile) Change() Change {
	change := Change{Path: f.path, Before: f.original, After: append([]byte(f.mark), f.root.Pack()...)}
	if f.vacated {
		if blank, existed := bytes.CutSuffix(f.root.BeforeExtra, []byte(wasEmpty)); existed {
			change.After = []byte(f.mark + string(blank))
		} else if f.original == nil || f.root.IsStandard() && !isLink(f.path) {
			change.After = nil
		}
	}
	return change
}

// Plan returns a plan that makes those edits alone.
func (f *JSONFile) Plan(notes ...string) Plan {
	return Plan{Changes: []Change{f.Change()}, Notes: notes}
}

// Get decodes the value at a path, and reports whether there is one of that type.
func (f *JSONFile) Get(into any, path ...string) bool {
	value := f.find(path)
	return value != nil && json.Unmarshal(standard(value), into) == nil
}

// Set gives a key a value, adding the objects on the way to it.
func (f *JSONFile) Set(value any, path ...string) error {
	text, err := plainjson.Marshal(value)
	if err != nil {
		return err
	}
	target, indent, err := f.reach(path, hujson.Literal("null"))
	if err == nil && !sameJSON(standard(target), text) {
		target.Value, err = f.layout.render(text, indent)
	}
	return err
}

// Delete removes a key, and the objects that were only there to hold it.
func (f *JSONFile) Delete(path ...string) {
	for ; len(path) > 0; path = path[:len(path)-1] {
		parent := f.find(path[:len(path)-1])
		index := memberIndex(parent, path[len(path)-1])
		if index < 0 || !removeItem(parent, index) {
			return
		}
	}
	f.vacated = true
}

// Ours recognises the gate's own entry among the objects in a list, such as a hook's handler.
type Ours func(object json.RawMessage) bool

// Find returns the objects that ours accepts, in lists at any depth under a path.
func (f *JSONFile) Find(ours Ours, path ...string) (found []json.RawMessage) {
	top := f.find(path)
	if top == nil {
		return nil
	}
	for value := range top.All() {
		if list, ok := value.Value.(*hujson.Array); ok {
			for i := range list.Elements {
				if text := standard(&list.Elements[i]); text[0] == '{' && ours(text) {
					found = append(found, text)
				}
			}
		}
	}
	return found
}

// Ensure makes the list at a path hold element, in place of whatever Find gives there. The element may be
// the entry that ours accepts or a group around it.
func (f *JSONFile) Ensure(element any, ours Ours, path ...string) error {
	text, err := plainjson.Marshal(element)
	if err != nil {
		return err
	}
	var present []json.RawMessage
	if f.Get(&present, path...) && len(f.Find(ours, path...)) == 1 &&
		slices.ContainsFunc(present, func(other json.RawMessage) bool { return sameJSON(other, text) }) {
		return nil
	}
	f.Drop(ours, path...)
	list, indent, err := f.reach(path, &hujson.Array{})
	if err != nil {
		return err
	}
	if list.Value.Kind() != '[' {
		return fmt.Errorf("%s: %s must be a list", f.path, strings.Join(path, "."))
	}
	added, indent := f.layout.addItem(list, "", indent)
	added.Value, err = f.layout.render(text, indent)
	return err
}

// Drop removes what Find gives, with the groups, lists and objects that were only there to hold it.
func (f *JSONFile) Drop(ours Ours, path ...string) {
	if top := f.find(path); top != nil {
		if vacated, _ := drop(top, ours); vacated {
			f.Delete(path...)
		}
	}
}

// drop reports whether value is left with no purpose, and whether that is so of one of its members.
func drop(value *hujson.Value, ours Ours) (vacated, lostMember bool) {
	for i, item := range slices.Backward(items(value)) {
		gone, hollow := drop(item.value, ours)
		if item.name == nil && item.value.Value.Kind() == '{' {
			gone = gone || hollow || ours(standard(item.value))
		}
		if gone {
			vacated, lostMember = removeItem(value, i), item.name != nil
		}
	}
	return vacated, lostMember
}

func (f *JSONFile) find(path []string) *hujson.Value {
	value := &f.root
	for _, key := range path {
		index := memberIndex(value, key)
		if index < 0 {
			return nil
		}
		value = items(value)[index].value
	}
	return value
}

// reach returns the value at a path and the start of its line, adding it as initial if it is missing.
func (f *JSONFile) reach(path []string, initial hujson.ValueTrimmed) (*hujson.Value, string, error) {
	value, indent := &f.root, f.layout.newline
	if f.vacated {
		value.Value, f.vacated = &hujson.Object{AfterExtra: hujson.Extra(created)}, false
	}
	for depth, key := range path {
		if value.Value.Kind() != '{' {
			return nil, "", fmt.Errorf("%s: %s must be an object", f.path, strings.Join(path[:depth], "."))
		}
		if index := memberIndex(value, key); index >= 0 {
			member := items(value)[index]
			_, indent = splitAtLastLine(member.name.BeforeExtra)
			value = member.value
			continue
		}
		value, indent = f.layout.addItem(value, key, indent)
		if value.Value = initial; depth < len(path)-1 {
			value.Value = &hujson.Object{}
		}
		if after := closing(value); after != nil {
			*after = hujson.Extra(created)
		}
	}
	return value, indent, nil
}

// memberIndex finds the last member with a key, which is the one that JSON parsers keep.
func memberIndex(object *hujson.Value, key string) int {
	for i, item := range slices.Backward(items(object)) {
		if item.name != nil && item.name.Value.(hujson.Literal).String() == key {
			return i
		}
	}
	return -1
}

func standard(value *hujson.Value) json.RawMessage {
	clone := value.Clone()
	clone.Minimize()
	return clone.Pack()
}

func sameJSON(a, b []byte) bool {
	var first, second any
	return json.Unmarshal(a, &first) == nil && json.Unmarshal(b, &second) == nil && reflect.DeepEqual(first, second)
}
