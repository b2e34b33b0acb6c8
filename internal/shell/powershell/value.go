package powershell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

// shape is the kind of a value.
type shape int

const (
	nullShape    shape = iota
	textShape          // a string, or anything at all if its word is open
	numberShape        // a whole number that is known
	booleanShape       // one that is known
	listShape          // all of its items, in order
	choiceShape        // any of its items, and perhaps several
	tableShape         // items under keys
	blockShape         // a script block
	filesShape         // any of the files that a listing finds
	objectShape        // one that lives in memory alone, such as a stopwatch
)

// value is what is known of a PowerShell value. It is never changed once made.
type value struct {
	// Word is its text, if it is a scalar. It has the marks of all that the value holds.
	shell.Word
	shape shape
	items []value
	keys  []string
	node  *node // the block; for a table or a list, where it was made, by which its other names are found
	files *listing
	size  int
	// assumed says that it is a likely value, and not sure enough to rule a branch out.
	assumed bool
}

func textual(word shell.Word) value { return value{Word: word, shape: textShape, size: len(word.Text)} }
func literal(text string) value     { return textual(shell.Word{Text: text}) }
func number(n int) value            { return value{Word: shell.Word{Text: strconv.Itoa(n)}, shape: numberShape} }

// unquoted is the value of a word without quotes, which PowerShell may take for a number.
func unquoted(word shell.Word) value {
	v := textual(word)
	v.assumed = strings.Trim(word.Text, "0123456789.-") == ""
	return v
}

func boolean(holds bool) value {
	if holds {
		return value{Word: shell.Word{Text: "True"}, shape: booleanShape}
	}
	return value{Word: shell.Word{Text: "False"}, shape: booleanShape}
}

// unknown is a value of which nothing is known but what it was made from.
func unknown(from ...value) value {
	word := shell.Opaque()
	for _, v := range from {
		word = word.Plus(shell.Word{Marks: v.Marks})
	}
	return textual(word)
}

// printed is the value of what a command prints: its lines.
func printed(output shell.Word) value {
	if output.Open {
		return textual(output)
	}
	var lines []value
	for line := range strings.Lines(output.Text) {
		lines = append(lines, textual(shell.Word{Text: strings.TrimRight(line, "\r\n"), Marks: output.Marks}))
	}
	return stream(lines...).doubted()
}

// holding returns a value of a shape that has items. One that has grown too large is not known.
func holding(s shape, items []value) value {
	v := unknown(items...)
	size := len(items)
	for _, item := range items {
		size += item.size
	}
	if size <= shell.MaxText && len(items) <= shell.MaxFields {
		v.shape, v.items, v.size = s, items, size
	}
	return v
}

func list(items ...value) value { return holding(listShape, items) }

// stream is the output of several statements: their lists are unrolled, and one item stands for itself.
func stream(outputs ...value) value {
	var items []value
	for _, output := range outputs {
		if output.shape == listShape {
			items = append(items, output.items...)
		} else if output.shape != nullShape {
			items = append(items, output)
		}
	}
	switch len(items) {
	case 0:
		return value{}
	case 1:
		return items[0]
	}
	return list(items...)
}

// oneOf is any of some values.
func oneOf(values ...value) value {
	const most = 40
	var items []value
	for _, v := range values {
		for _, item := range v.each() {
			if len(items) <= most && !slices.ContainsFunc(items, item.same) {
				items = append(items, item)
			}
		}
	}
	switch {
	case len(items) == 0:
		return value{assumed: true}
	case len(items) == 1:
		return items[0].doubted()
	case len(items) > most:
		return unknown(values...)
	}
	return holding(choiceShape, items)
}

func (v value) doubted() value {
	v.assumed = true
	return v
}

func (v value) same(other value) bool {
	return v.shape == other.shape && v.Text == other.Text && v.Open == other.Open && v.node == other.node && v.files == other.files &&
		slices.Equal(v.Marks, other.Marks) && len(v.items) == len(other.items) &&
		(len(v.items) == 0 || &v.items[0] == &other.items[0] ||
			slices.Equal(v.keys, other.keys) && slices.EqualFunc(v.items, other.items, value.same))
}

// each returns the single values that a value holds or may be.
func (v value) each() (all []value) {
	switch v.shape {
	case nullShape:
		return nil
	case listShape, choiceShape:
		for _, item := range v.items {
			all = append(all, item.each()...)
		}
		return all
	}
	return []value{v}
}

// isSingle reports whether a value is neither a list nor a table.
func isSingle(v value) bool { return v.shape != listShape && v.shape != tableShape }

// variants returns the whole lists or tables of which a value is one, or else the value.
func (v value) variants() []value {
	if v.shape == choiceShape && len(v.items) > 0 && !slices.ContainsFunc(v.items, isSingle) {
		return v.items
	}
	return []value{v}
}

// varied applies a function to each of a value's variants.
func (v value) varied(apply func(value) value) value {
	variants := slices.Clone(v.variants())
	for i, variant := range variants {
		variants[i] = apply(variant)
	}
	if len(variants) == 1 {
		return variants[0]
	}
	return holding(choiceShape, variants)
}

// mapped applies a function to each value that a list or a choice holds, or else to the value.
func (v value) mapped(apply func(value) value) value {
	if v.shape != listShape && v.shape != choiceShape {
		result := apply(v)
		result.assumed = result.assumed || v.assumed
		return result
	}
	results := make([]value, len(v.items))
	for i, item := range v.items {
		results[i] = item.mapped(apply)
	}
	if v.shape == choiceShape || v.assumed {
		return oneOf(results...)
	}
	return stream(results...)
}

// word returns the value as a string would hold it, and lines as a file or a program would get it.
func (v value) word() shell.Word  { return v.joined(" ") }
func (v value) lines() shell.Word { return v.joined("\n") }

func (v value) joined(separator string) shell.Word {
	word := shell.Word{Marks: v.Marks}
	switch v.shape {
	case listShape:
	case choiceShape, tableShape:
		word = shell.Opaque(v.Marks...).Plus(shell.Word{Text: separator})
	case filesShape:
		return v.files.word()
	default:
		return v.Word
	}
	texts := make([]string, len(v.items))
	for i, item := range v.items {
		part := item.joined(separator)
		if texts[i], word.Open = part.Text, word.Open || part.Open; v.shape == tableShape {
			texts[i] = v.keys[i] + ": " + part.Text
		}
	}
	return word.Plus(shell.Word{Text: strings.Join(texts, separator)})
}

// certain reports whether the value is a scalar that is known for sure.
func (v value) certain() bool { return v.shape <= booleanShape && !v.Open && !v.assumed }

// truth returns what the value is as a condition, if that is sure.
func (v value) truth() (holds, sure bool) {
	switch v.shape {
	case numberShape:
		holds = v.Text != "0"
	case booleanShape:
		holds = v.Text == "True"
	default:
		holds = v.Text != ""
	}
	return holds, v.certain()
}

func (v value) integer() (int, bool) {
	n, err := strconv.Atoi(v.Text)
	return n, err == nil && v.shape == numberShape && v.certain()
}

// at returns the item under a key of a table.
func (v value) at(key string) (value, bool) {
	i := slices.IndexFunc(v.keys, func(k string) bool { return strings.EqualFold(k, key) })
	if i < 0 {
		return value{}, false
	}
	item := v.items[i]
	item.assumed = item.assumed || v.assumed
	return item, true
}

// with returns a table with an item under a key. With a key that is not known, neither is the table.
func (v value) with(key, item value) value {
	if key.Open || key.assumed || v.shape != tableShape {
		return unknown(v, key, item)
	}
	keys, items := slices.Clone(v.keys), slices.Clone(v.items)
	if i := slices.IndexFunc(keys, func(k string) bool { return strings.EqualFold(k, key.Text) }); i >= 0 {
		items[i] = item
	} else {
		keys, items = append(keys, key.Text), append(items, item)
	}
	table := holding(tableShape, items)
	if table.shape == tableShape {
		table.keys, table.node, table.assumed = keys, v.node, v.assumed
	}
	return table
}
