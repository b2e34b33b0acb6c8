package host

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

const (
	// wasEmpty ends the opening line of a list or an object that was there, and empty, before an item was
	// added. It is how a later process knows to leave the container when it removes the item.
	wasEmpty = " "
	// created fills a new container until its first item is added. It is never written.
	created = "\x00"
)

// layout is a file's way of breaking and indenting lines.
type layout struct{ newline, step string }

func layoutOf(text []byte) layout {
	style := layout{newline: "\n", step: "  "}
	if bytes.Contains(text, []byte("\r\n")) {
		style.newline = "\r\n"
	}
	for line := range bytes.Lines(text) {
		if rest := bytes.TrimLeft(line, " \t"); len(rest) < len(line) && bytes.HasPrefix(rest, []byte(`"`)) {
			style.step = string(line[:len(line)-len(rest)])
			break
		}
	}
	return style
}

// render lays JSON out for a place whose line starts with indent: a line break and blanks. With no indent
// it stays on one line.
func (l layout) render(text []byte, indent string) (hujson.ValueTrimmed, error) {
	if indent != "" {
		var indented bytes.Buffer
		if err := json.Indent(&indented, text, "", l.step); err != nil {
			return nil, err
		}
		text = bytes.ReplaceAll(indented.Bytes(), []byte("\n"), []byte(indent))
	}
	value, err := hujson.Parse(text)
	return value.Value, err
}

// item is a member of an object or, with no name, an element of a list.
type item struct{ name, value *hujson.Value }

func (i item) leading() *hujson.Extra {
	if i.name != nil {
		return &i.name.BeforeExtra
	}
	return &i.value.BeforeExtra
}

func items(container *hujson.Value) (all []item) {
	if container == nil {
		return nil
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		for i := range c.Members {
			all = append(all, item{&c.Members[i].Name, &c.Members[i].Value})
		}
	case *hujson.Array:
		for i := range c.Elements {
			all = append(all, item{value: &c.Elements[i]})
		}
	}
	return all
}

// closing returns the blanks and comments before a container's closing bracket; nil for any other value.
func closing(container *hujson.Value) *hujson.Extra {
	switch c := container.Value.(type) {
	case *hujson.Object:
		return &c.AfterExtra
	case *hujson.Array:
		return &c.AfterExtra
	}
	return nil
}

// splitAtLastLine separates the final line break and its blanks, if extra ends so, from what comes before.
func splitAtLastLine(extra hujson.Extra) (head, indent string) {
	head, broken := strings.CutSuffix(strings.TrimRight(string(extra), " \t"), "\n")
	if !broken {
		return string(extra), ""
	}
	head = strings.TrimSuffix(head, "\r")
	return head, string(extra[len(head):])
}

// addItem appends an item to a container whose own line starts with indent. It returns the item, still
// without a value, and the start of its line.
func (l layout) addItem(container *hujson.Value, key, indent string) (*hujson.Value, string) {
	var before, inner string
	var value hujson.Value
	end := closing(container)
	if present := items(container); len(present) > 0 {
		last := present[len(present)-1]
		if last.value.AfterExtra != nil {
			value.AfterExtra = hujson.Extra{} // keeps the trailing comma
		}
		if _, inner = splitAtLastLine(*last.leading()); inner != "" {
			if comments, closingIndent := splitAtLastLine(*end); closingIndent != "" {
				before, *end = comments, hujson.Extra(closingIndent)
			}
		}
	} else {
		if string(*end) != created {
			before = string(*end) + wasEmpty
		}
		if *end = hujson.Extra(indent); indent != "" {
			inner = indent + l.step
		}
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		value.BeforeExtra = hujson.Extra(" ")
		name := hujson.Value{BeforeExtra: hujson.Extra(before + inner), Value: hujson.String(key)}
		c.Members = append(c.Members, hujson.ObjectMember{Name: name, Value: value})
	case *hujson.Array:
		value.BeforeExtra = hujson.Extra(before + inner)
		c.Elements = append(c.Elements, value)
	}
	all := items(container)
	return all[len(all)-1].value, inner
}

// removeItem undoes addItem, keeping the comments around the item. It reports whether that leaves an empty
// container which has no reason to stay.
func removeItem(container *hujson.Value, index int) (vacated bool) {
	all, end := items(container), closing(container)
	removed, following := all[index], end
	if index < len(all)-1 {
		following = all[index+1].leading()
	}
	head, indent := splitAtLastLine(*removed.leading())
	original, marked := strings.CutSuffix(head, wasEmpty)
	if marked && len(all) == 1 && following.IsStandard() {
		*end = hujson.Extra(original)
	} else {
		if strings.Contains(head, "//") && !strings.HasPrefix(strings.TrimPrefix(string(*following), "\r"), "\n") {
			head += indent
		}
		*following = append(hujson.Extra(head), *following...)
	}
	if index == len(all)-1 && index > 0 {
		previous := all[index-1].value
		if removed.value.AfterExtra == nil {
			*end, previous.AfterExtra = slices.Concat(previous.AfterExtra, *end), nil
		} else if previous.AfterExtra == nil {
			previous.AfterExtra = hujson.Extra{}
		}
	}
	switch c := container.Value.(type) {
	case *hujson.Object:
		c.Members = slices.Delete(c.Members, index, index+1)
	case *hujson.Array:
		c.Elements = slices.Delete(c.Elements, index, index+1)
	}
	return len(all) == 1 && !marked && end.IsStandard()
}
