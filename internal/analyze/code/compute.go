package code

import (
	"slices"
	"strings"
)

// yields makes v the result of the call. It keeps the call's name, by which the result's methods are looked up.
func (c call) yields(v value) bool {
	v.name, v.key, v.imported = c.result.name, "", false
	*c.result = v
	return true
}

// inert does not fit a common name whose receiver stands for another host, if that name destroys or it is given local data.
func (r *reader) inert(c call) bool {
	entry, _ := common.Find("verb", c.method)
	if given := listOf(c.args); r.handleOf(c) != "" && (entry.Field(0) == string(Destroys) || len(given.Files) > 0 || given.Environment) {
		return false
	}
	c.result.imported = false
	return true
}

// ownData is inert unless the receiver comes from a library.
func (r *reader) ownData(c call) bool { return !c.callee.imported && c.owner() != "" }

func (r *reader) same(c call) bool {
	v, given := c.arg(0)
	if given {
		*c.result = v
		c.result.key = ""
		if c.entry.Field(0) == "self" {
			c.result.name = c.owner()
		}
	}
	return given
}

// computedName stands for an attribute whose name is not known.
const computedName = "(computed)"

// member yields the attribute that the second argument names of the first.
func (r *reader) member(c call) bool {
	if len(c.positional) < 2 {
		return false
	}
	owner, field := c.positional[0], c.positional[1]
	if field.Open {
		field.Text = computedName
	}
	c.result.name, c.result.imported = owner.name+"."+field.Text, owner.imported
	return true
}

func (r *reader) items(c call) bool { return c.yields(listOf(c.positional)) }

func (r *reader) text(c call) bool {
	return c.yields(r.expanded(literal(c.entry.Field(0))))
}

// path joins the arguments, after the receiver or a fixed folder if the entry names one.
func (r *reader) path(c call) bool {
	base := literal(c.entry.Field(0))
	if self, given := c.arg(0); given {
		base = self
	} else if len(c.positional) == 0 && base.Text == "" {
		base.Text = "."
	}
	return c.yields(joinPath(append([]value{base}, c.positional...)...))
}

func (r *reader) expand(c call) bool {
	v, given := c.arg(0)
	return given && c.yields(v.mapped(r.expanded))
}

func (r *reader) expanded(v value) value {
	for _, home := range [...]string{"~", "$HOME"} {
		if rest, found := strings.CutPrefix(v.Text, home); found && (rest == "" || rest[0] == '/') {
			v.Text = r.Home + rest
		}
	}
	return v
}

func (r *reader) parent(c call) bool {
	v, given := c.arg(0)
	return given && c.yields(parentOf(v))
}

func (r *reader) temporary(c call) bool {
	r.Scratch = true
	return c.yields(literal(Temporary))
}

func listing(pattern value) value {
	return pattern.mapped(func(pattern value) value {
		v := unknown()
		if !pattern.Open {
			v.Under = pattern.Text
		} else if strings.HasPrefix(pattern.Text, Temporary) {
			v.Under = Temporary + "/*"
		}
		return v
	})
}

func (r *reader) lists(c call) bool {
	folder, given := c.arg(0)
	if !given {
		folder = literal(".")
	}
	return c.yields(listing(folder.below(literal("*"))))
}

// glob lists the paths that match a pattern, below a folder and at a depth if the entry gives those.
func (r *reader) glob(c call) bool {
	pattern, given := c.arg(0)
	if folder, below := c.arg(1); below {
		if depth := c.entry.Field(2); depth != "" {
			folder = folder.below(literal(depth))
		}
		pattern = folder.below(pattern)
	}
	return given && c.yields(listing(pattern))
}

func (r *reader) format(c call) bool {
	template, given := c.arg(0)
	values := c.positional
	if given && c.entry.Field(0) != "self" {
		values = values[1:]
	}
	return given && c.yields(filled(template, values))
}

// filled puts values in the place of each %s or {} of a template.
func filled(template value, values []value) value {
	if template.Open {
		return unknown().fedBy(template).fedBy(values...)
	}
	v, rest := literal("").fedBy(values...), template.Text
	for range maxChoices {
		at := strings.IndexAny(rest, "%{")
		if at < 0 || at == len(rest)-1 {
			break
		}
		size, next := 2, unknown()
		if rest[at] == '{' {
			size = max(strings.IndexByte(rest[at:], '}')+1, 1)
		}
		if size == 2 && len(values) > 0 {
			next, values = values[0], values[1:]
		}
		next.items = nil
		v, rest = v.plus(literal(rest[:at])).plus(next), rest[at+size:]
	}
	return v.plus(literal(rest))
}

func (r *reader) getenv(c call) bool {
	variable, given := c.arg(0)
	switch fallback, hasDefault := c.pick("1|default"); {
	case !given || variable.Open:
		c.result.Environment = true
	case hasDefault && !fallback.Open && fallback.Text != "" && variable.Text != "HOME":
		c.yields(fallback.fedBy(r.variable(variable.Text)))
	default:
		c.yields(r.variable(variable.Text))
	}
	return true
}

func (r *reader) module(c call) bool {
	source, _ := c.arg(0)
	for _, choice := range source.each() {
		if r.Partial = r.Partial || choice.Open; !choice.Open {
			*c.result = r.load(choice.Text)
		}
		if strings.HasSuffix(choice.Text, ".json") {
			r.readFile(c, choice)
			c.result.name, c.result.imported = "", false
		}
	}
	return true
}

// apply calls a function, given by its name, with each item of a list.
func (r *reader) apply(c call) bool {
	function, _ := c.arg(0)
	list, _ := c.arg(1)
	if !function.Open {
		function.Value, function.name = unknown().Value, function.Text
	}
	if function.name != "" && function.name[0] != '(' {
		r.nested(func() { r.call(function, []value{list.element()}) })
	}
	c.result.name = c.owner()
	return true
}

func (r *reader) print(c call) bool {
	for _, arg := range c.args {
		shown := Value{Environment: r.role(arg.name) == "environment"}
		shown.Variables = slices.DeleteFunc(slices.Clone(arg.Variables), func(name string) bool { return !strings.Contains(arg.Text, "$"+name) })
		if shown.Environment || len(shown.Variables) > 0 {
			r.did(Print, c.method, value{Value: shown})
		}
	}
	return true
}
