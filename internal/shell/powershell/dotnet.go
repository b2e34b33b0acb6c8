package powershell

import (
	_ "embed" // for the models
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

//go:embed dotnet.txt
var models string

// The bodies of models that are not PowerShell.
const (
	computes = "computes"
	alters   = "alters"
)

// model returns what a member of .NET does, or the empty string. dotnet.txt describes the names and the bodies.
func model(name string) string { return entry(models, name) }

// entry looks a name up in lines of the form "name name… = body".
func entry(table, name string) string {
	if strings.ContainsAny(name, " \n") {
		return ""
	}
	for rest := table; ; {
		at := strings.Index(rest, name+" ")
		if at < 0 || name == "" {
			return ""
		}
		offset := len(table) - len(rest) + at
		before := table[strings.LastIndexByte(table[:offset], '\n')+1 : offset]
		if rest = rest[at+len(name):]; (before == "" || before[0] != '#' && before[len(before)-1] == ' ') && !strings.Contains(before, " = ") {
			line, _, _ := strings.Cut(rest, "\n")
			_, body, _ := strings.Cut(line, " = ")
			return body
		}
	}
}

func object(from ...value) value {
	v := unknown(from...)
	v.shape = objectShape
	return v
}

// modelled reads a model's body in the place of a call.
func (in *interpreter) modelled(body string, this value, args []value, io streams) value {
	if body == computes || body == alters {
		return unknown(append(args, this)...)
	}
	defer in.child()()
	defer func(dir string) { in.dir = dir }(in.dir)
	if this.shape == nullShape {
		in.dir = in.began
	}
	in.set("this", this)
	in.set("args", list(args...))
	for i, name := range [...]string{"a", "b", "c"} {
		if in.set(name, value{}); i < len(args) {
			in.set(name, args[i])
		}
	}
	return in.read(shell.Word{Text: body}, in.file, func(script *node) value { return in.eval(script.parts[1], io) }).doubted()
}

// static reads a call to a type's own method, or to its constructor.
func (in *interpreter) static(typeName, name string, args []value, io streams) value {
	generic, _, _ := strings.Cut(typeName, "[")
	generic, _, _ = strings.Cut(generic, "`")
	body := model(generic + "::" + name)
	if body == "" {
		body = model(generic + "::*")
	}
	switch {
	case body == "" && name == "new" && strings.HasSuffix(typeName, "[]"), body == computes && name == "new":
		if strings.HasPrefix(typeName, "collections.") && len(args) == 0 {
			return holding(choiceShape, nil).doubted()
		}
		return object(args...)
	case body == "":
		in.machine.Unreadable("what [" + typeName + "]::" + name + " does is not read")
		return unknown(args...)
	case body == computes && strings.HasPrefix(typeName, "diagnostics."):
		return object(args...)
	}
	return in.modelled(body, value{}, args, io)
}

func (in *interpreter) call(n *node, io streams) value {
	owner, name := in.value(n.parts[0], io), in.value(n.parts[1], io)
	args, method := in.values(n.parts[2:], io), strings.ToLower(name.Text)
	if !name.certain() || n.text == "::" && n.parts[0].form != typeForm {
		in.machine.Unreadable("the name of a method or of its type is computed")
		return unknown(args...)
	}
	var results []value
	for _, arg := range args {
		if arg.shape == blockShape && !listed(" invoke add ", method) { // a callback
			results = append(results, in.eachItem(arg.node, &owner, nil, io.captured()))
		}
	}
	switch {
	case n.text == "::":
		return in.static(n.parts[0].text, method, args, io)
	case method == "foreach" && len(results) > 0:
		return stream(results...)
	case method == "foreach" && len(args) > 0:
		return in.memberOrMethod(owner, args[0], args[1:], io)
	case method == "where":
		return oneOf(owner)
	case model("."+method) == alters:
		in.change(n.parts[0], func(old value) value { return altered(old, method, args) })
	}
	return in.method(owner, method, args, io)
}

// altered is a collection after a method such as Add.
func altered(old value, method string, args []value) value {
	switch {
	case old.shape == tableShape && method == "add" && len(args) == 2:
		return old.with(args[0], args[1])
	case old.shape == objectShape:
		return object(append(args, old)...)
	case old.shape == choiceShape && len(args) == 1:
		return holding(choiceShape, slices.Concat(old.items, args)).doubted()
	}
	return unknown(append(args, old)...)
}

// method reads a call to an object's method. Its type is seldom known, so a model goes by the method's name.
func (in *interpreter) method(owner value, name string, args []value, io streams) value {
	if owner.shape == blockShape && name == "invoke" {
		defer in.child()()
		return in.invoke(owner.node, positional(args), io)
	}
	body := model("." + name)
	if body == "" && owner.shape == objectShape {
		body = model("object." + name)
	}
	switch {
	case body == "":
		in.machine.Unreadable("what the method " + name + " does is not read")
		return unknown(append(args, owner)...)
	case body != computes:
		return in.modelled(body, owner, args, io)
	}
	return owner.mapped(func(item value) value { return computed(item, name, args) })
}

// computed is the result of a method that only computes. Those that leave a path as it is are worked out.
func computed(owner value, method string, args []value) value {
	known := owner.shape == textShape && !owner.Open && !slices.ContainsFunc(args, func(arg value) bool { return !arg.certain() })
	switch {
	case len(args) == 0 && (method == "getenumerator" && owner.shape != tableShape || method == "tostring" || method == "toarray"):
		return owner
	case method == "trim" && len(args) == 0 && owner.shape == textShape:
		owner.Text = strings.TrimSpace(owner.Text)
		return owner
	case method == "tostring" && known:
		return owner.doubted()
	case method == "trimend" && known && len(args) == 1:
		return literal(strings.TrimRight(owner.Text, args[0].Text)).doubted()
	case method == "tolower" && known:
		return literal(strings.ToLower(owner.Text))
	case method == "replace":
		return replaced(owner, args)
	}
	return unknown(append(args, owner)...)
}

// memberOrMethod reads a name that is a property or a method, whichever the object has, as ForEach-Object takes one.
func (in *interpreter) memberOrMethod(owner, name value, args []value, io streams) value {
	lower := strings.ToLower(name.Text)
	isData := owner.shape == objectShape || owner.shape == tableShape
	if len(args) == 0 && (model("property."+lower) != "" || isData && model("."+lower) == "") {
		return property(owner, lower)
	}
	return in.method(owner, lower, args, io)
}

func (in *interpreter) member(n *node, io streams) value {
	owner, name := in.value(n.parts[0], io), in.value(n.parts[1], io)
	lower := strings.ToLower(name.Text)
	if n.text != "::" {
		return property(owner, lower)
	}
	if body := model(n.parts[0].text + "::" + lower + "?"); body != "" {
		return in.modelled(body, value{}, nil, io)
	}
	if listed(" environment+specialfolder environmentvariabletarget io.fileaccess ", n.parts[0].text) { // the models ask for these by name
		return literal(lower)
	}
	return unknown()
}

// property returns a property of a value. Reading one changes nothing.
func property(owner value, name string) value {
	if owner.shape != tableShape && (name == "length" || name == "count") {
		return unknown()
	}
	return owner.mapped(func(v value) value {
		if item, found := v.at(name); found {
			return item
		}
		isPath := v.shape == textShape && !v.Open
		switch {
		case v.shape == tableShape && name == "keys":
			keys := make([]value, len(v.keys))
			for i, key := range v.keys {
				keys[i] = literal(key)
			}
			return oneOf(keys...)
		case v.shape == tableShape && name == "values":
			return oneOf(v.items...)
		case (isPath || v.shape == filesShape) && listed(" fullname path pspath providerpath mycommand definition guid ", name):
			return v
		case isPath && strings.Contains(name, "user") && strings.HasSuffix(v.Text, "profile.ps1"):
			return v
		case isPath && listed(" parent directory directoryname ", name):
			return literal(path.Dir(strings.ReplaceAll(v.Text, `\`, "/"))).doubted()
		case v.shape == objectShape:
			return v
		}
		return unknown(v)
	})
}
