package code

import (
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

func isRelative(v value) bool {
	text := v.Text
	if v.Under != "" {
		text = v.Under
	}
	return text != "" && strings.IndexByte("/$~", text[0]) < 0 && !strings.Contains(text, ":")
}

// located returns a path as it is from the folder that the program started in.
func (r *reader) located(file value) value {
	return file.mapped(func(file value) value {
		if r.can("tilde") {
			file = r.expanded(file)
		}
		if folder, rest, open := strings.Cut(file.Text, shell.Hole); open && file.Under == "" && strings.Contains(folder, "/") {
			if !strings.Contains(folder, "$") && !strings.Contains(rest, "..") {
				file.Under = folder + "*" + strings.ReplaceAll(rest, shell.Hole, "*")
			}
		}
		switch {
		case r.dir.Text == "" || !isRelative(file):
			return file
		case file.Under != "":
			return listing(r.dir.below(literal(file.Under)))
		}
		return r.dir.below(file)
	})
}

// onFile records a deed on the path that the entry's first field points to, or on each of a list of them.
func (r *reader) onFile(kind Kind, c call, more ...value) bool {
	file, given := c.arg(0)
	if !given || file.name != "" && r.role(file.name) == "stream" {
		return given
	}
	if len(file.items) > 0 {
		file = file.element()
	}
	r.did(kind, c.method, append([]value{r.located(file)}, more...)...)
	return true
}

func (r *reader) readFile(c call, file value) {
	file = r.located(file)
	r.did(Read, c.method, file)
	for _, choice := range file.each() {
		if !choice.Open {
			c.result.Files = union(c.result.Files, []string{choice.Text})
		}
	}
	c.result.Under = ""
}

func (r *reader) reads(c call) bool {
	file, given := c.arg(0)
	if given && !r.requestsIfWeb(call{args: c.args, positional: c.positional, result: c.result, entry: []string{"get", c.entry[0]}}) {
		r.readFile(c, file)
	}
	return given
}

func (r *reader) writes(c call) bool {
	if content, given := c.arg(1); given {
		return r.onFile(Write, c, content)
	}
	return r.onFile(Write, c, unknown().fedBy(c.callee))
}

func (r *reader) appends(c call) bool {
	content, _ := c.arg(1)
	return r.onFile(Append, c, content)
}

func (r *reader) deletes(c call) bool {
	if c.entry.Field(0) == "all" {
		c.positional, c.entry = []value{listOf(c.positional)}, []string{"0"}
		if len(c.positional[0].items) == 0 {
			c.positional[0] = r.names["$_"]
		}
		c.positional[0] = c.positional[0].element().mapped(func(v value) value { return anyOf(append(v.items, v)[:max(len(v.items), 1)]) })
	}
	return r.onFile(Delete, c)
}

func (r *reader) moves(c call) bool {
	to, given := c.arg(1)
	return given && (c.entry.Field(0) != "self" || len(c.args) == 1) && r.onFile(Move, c, r.located(to))
}

func (r *reader) copies(c call) bool {
	from, _ := c.arg(0)
	to, given := c.arg(1)
	if given {
		r.readFile(c, from)
		r.did(Write, c.method, r.located(to), *c.result)
	}
	return given
}

// opens goes by the mode. One that is given and not known may write.
func (r *reader) opens(c call) bool {
	mode, given := c.arg(1)
	switch letters, _, _ := strings.Cut(mode.Text, ":"); {
	case !given || !mode.Open && !strings.ContainsAny(letters, "wax+"):
		return r.reads(c)
	case !mode.Open && !strings.Contains(letters, "w"):
		return r.onFile(Append, c, unknown())
	}
	return r.onFile(Write, c, unknown())
}

// opensInPerl reads open(HANDLE, ">path") and open(HANDLE, ">", "path").
func (r *reader) opensInPerl(c call) bool {
	if len(c.positional) < 2 {
		return false
	}
	spec, file := strings.TrimSpace(c.positional[1].Text), c.positional[len(c.positional)-1]
	if len(c.positional) == 2 {
		file.Text = strings.Trim(file.Text, "<>+| ")
	}
	mode := "r"
	switch {
	case strings.HasPrefix(spec, "|"), strings.HasSuffix(spec, "|"):
		r.did(Shell, c.method, file)
		return true
	case strings.HasPrefix(spec, ">>"), strings.HasPrefix(spec, "+<"):
		mode = "a"
	case strings.Contains(spec, ">"):
		mode = "w"
	}
	c.positional, c.entry = []value{file, literal(mode)}, []string{"0", "1"}
	return r.opens(c)
}

func (r *reader) chdir(c call) bool {
	folder, given := c.arg(0)
	if given {
		r.dir = value{Value: r.located(folder).Value}
	}
	return given
}
