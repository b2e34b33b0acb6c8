package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// Bounds on the reading of one program.
const (
	maxNesting     = 100
	maxValue       = 64 << 10
	maxPlaceholder = 2 << 10
	maxDeeds       = 1000
	maxChoices     = 64
	maxSources     = 20
	maxName        = 200
)

// value is what an expression stands for, as far as is known.
type value struct {
	Value
	name     string  // the dotted name that it was reached by, with imports resolved
	items    []value // of a list or a record
	choices  []value // the values that it may have, if those are few and known
	key      string  // as a keyword argument, or a field
	imported bool    // it comes from a library, and is not the program's own data
}

func unknown() value { return value{Value: Value{Text: shell.Hole, Open: true}} }

func literal(text string) value { return value{Value: Value{Text: text}} }

func module(dotted string) value {
	v := unknown()
	v.name, v.imported = dotted, true
	return v
}

func listOf(items []value) value {
	v := unknown().fedBy(items...)
	v.items = items
	return v
}

// anyOf stands for whichever of some values.
func anyOf(values []value) value {
	var choices []value
	for _, v := range values {
		for _, choice := range v.each() {
			same := func(other value) bool {
				return other.Text == choice.Text && other.Under == choice.Under && other.items == nil && choice.items == nil
			}
			if choice.key = ""; len(choices) <= maxChoices && !slices.ContainsFunc(choices, same) {
				choices = append(choices, choice)
			}
		}
	}
	if len(choices) == 1 {
		return choices[0].fedBy(values...)
	}
	if len(choices) > maxChoices {
		choices[maxChoices] = unknown()
	}
	v := unknown().fedBy(values...)
	if v.choices = choices; len(choices) > 0 {
		v.name = choices[0].name
	}
	return v
}

// each returns the values that v may have.
func (v value) each() []value {
	if v.choices != nil {
		return v.choices
	}
	return []value{v}
}

// mapped applies a function to each value that v may have.
func (v value) mapped(f func(value) value) value {
	if v.choices == nil {
		return f(v)
	}
	results := make([]value, len(v.choices))
	for i, choice := range v.choices {
		results[i] = f(choice)
	}
	return anyOf(results)
}

// says reports whether anything is known of the value.
func (v value) says() bool {
	return v.Text != shell.Hole || v.Under != "" || v.items != nil || v.choices != nil
}

// element stands for any item of a list.
func (v value) element() value {
	return v.mapped(func(list value) value {
		if len(list.items) > 0 {
			return anyOf(list.items)
		}
		item := unknown().fedBy(list)
		item.name, item.Under, item.imported = list.name, list.Under, list.imported
		return item
	})
}

// fedBy returns v with the sources of other values added.
func (v value) fedBy(others ...value) value {
	for _, other := range others {
		v.Files, v.Variables = union(v.Files, other.Files), union(v.Variables, other.Variables)
		v.Environment, v.Downloaded = v.Environment || other.Environment, cmp.Or(v.Downloaded, other.Downloaded)
	}
	return v
}

func union(names, more []string) []string {
	for _, name := range more {
		if len(names) < maxSources && !slices.Contains(names, name) {
			names = append(slices.Clip(names), name)
		}
	}
	return names
}

// pairwise combines each value that a may have with each that b may have.
func pairwise(a, b value, combine func(a, b value) value) value {
	if len(a.choices)*len(b.choices) > maxChoices {
		b.choices = nil
	}
	return a.mapped(func(a value) value {
		return b.mapped(func(b value) value {
			if len(a.Text)+len(b.Text) > maxValue || len(a.items)+len(b.items) > maxDeeds {
				return unknown().fedBy(a, b)
			}
			return combine(a, b).fedBy(a, b)
		})
	})
}

// plus joins two strings, or two lists.
func (v value) plus(next value) value {
	return pairwise(v, next, func(a, b value) value {
		switch {
		case a.items != nil && b.items != nil:
			return listOf(slices.Concat(a.items, b.items))
		case a.items != nil:
			return listOf(append(slices.Clip(a.items), b))
		case a.Text == "" && b.Under != "":
			return value{Value: b.Value}
		}
		sum := value{Value: Value{Text: a.Text + b.Text, Open: a.Open || b.Open}}
		if b.Text == "" {
			sum.Under = a.Under
		}
		return sum
	})
}

// below joins two parts of a path.
func (v value) below(next value) value {
	joined := pairwise(v, next, func(a, b value) value {
		switch {
		case a.Text == "" || workspace.IsRooted(b.Text) || a.Open && b.Under != "":
			return value{Value: b.Value}
		case a.Under != "" && !b.Open:
			return value{Value: Value{Text: shell.Hole, Open: true, Under: a.Under + "/" + b.Text}}
		}
		return value{Value: Value{Text: strings.TrimSuffix(a.Text, "/") + "/" + b.Text, Open: a.Open || b.Open}}
	})
	joined.name = v.name
	return joined
}

func joinPath(parts ...value) value {
	v := literal("")
	for _, part := range parts {
		v = v.below(part)
	}
	return v
}

// strings returns the known strings in a value, and in its items.
func (v value) strings(depth int) (found []value) {
	for _, choice := range v.each() {
		if choice.Under != "" || !strings.HasPrefix(choice.Text, "$") && choice.Text != "" {
			found = append(found, choice)
		}
		for i := 0; depth > 0 && i < len(choice.items) && len(found) < maxChoices; i++ {
			found = append(found, choice.items[i].strings(depth-1)...)
		}
	}
	return found
}
