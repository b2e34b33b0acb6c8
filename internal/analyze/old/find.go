package old

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

func (a *analyzer) find(c *call) shell.Word {
	args := c.Args[1:]
	for len(args) > 0 && oneOf(args[0].Text, "-L", "-H", "-P", "-E") {
		args = args[1:]
	}
	n := slices.IndexFunc(args, func(w shell.Word) bool { return strings.HasPrefix(w.Text, "-") || oneOf(w.Text, "(", "!") })
	if n < 0 {
		n = len(args)
	}
	roots, expression := args[:n], args[n:]
	if n == 0 {
		roots = shell.Words(".")
	}
	var names []string
	for i, word := range expression {
		if oneOf(word.Text, "-name", "-iname") && i+1 < len(expression) && !oneOf(expression[max(i-1, 0)].Text, "-not", "!") {
			names = append(names, expression[i+1].Text)
		}
	}
	if texts := shell.Texts(expression); len(names) == 0 || strings.Contains(strings.Join(texts, " "), "-prune -o") {
		names = []string{"*"}
	}
	var found []shell.Word
	for _, root := range roots {
		a.read(c.Dir, root, false)
		a.hunt(a.locate(c.Dir, root), strings.Join(names, "|"))
		for _, name := range names {
			if !strings.HasPrefix(name, "*") {
				name = "*" + name // at any depth
			}
			found = append(found, a.listing(c, root, name))
		}
	}
	for i := 0; i < len(expression); i++ {
		switch expression[i].Text {
		case "-delete":
			if !slices.Contains(shell.Texts(expression), "-empty") {
				a.remove(c.Dir, found)
			}
		case "-fprint", "-fprintf", "-fls":
			a.write(a.locate(c.Dir, expression[min(i+1, len(expression)-1)]), change{content: shell.Opaque(), whole: true})
		case "-exec", "-execdir", "-ok", "-okdir":
			end := i + 1
			for end < len(expression) && !oneOf(expression[end].Text, ";", "+") {
				end++
			}
			for _, each := range found {
				a.Run(c.with(substituted(expression[i+1:end], "{}", each)))
			}
			i = end
		}
	}
	if len(found) > 1 {
		return a.listingOfAll(c, roots)
	}
	return found[0]
}

// substituted returns arguments with a placeholder filled in.
func substituted(args []shell.Word, placeholder string, value shell.Word) []shell.Word {
	args = slices.Clone(args)
	for i, arg := range args {
		if strings.Contains(arg.Text, placeholder) {
			args[i] = arg.Plus(shell.Word{Open: value.Open, Marks: value.Marks})
			args[i].Text = strings.ReplaceAll(arg.Text, placeholder, value.Text)
		}
	}
	return args
}

func (a *analyzer) fd(c *call) shell.Word {
	at := slices.IndexFunc(c.Args, func(w shell.Word) bool { return oneOf(w.Text, "-x", "-X", "--exec", "--exec-batch") })
	root := shell.Word{Text: "."}
	if len(c.operands) > 1 && (at < 0 || c.operands[1].at < at) {
		root = c.operands[1].Word
	}
	found := a.listing(c, root, "*")
	if at < 0 {
		return found
	}
	return a.Run(c.with(append(substituted(c.Args[at+1:], "{}", found), found)))
}

func (a *analyzer) xargs(c *call) shell.Word {
	command, own := c.from(0), c.before(0)
	if len(command) == 0 {
		return shell.Opaque(c.marks()...)
	}
	input := []shell.Word{shell.Opaque()}
	if at := slices.IndexFunc(command, func(w shell.Word) bool { return w.Text == ":::" }); at >= 0 {
		command, input = command[:at], command[at+1:]
	} else if c.Stdin != nil && !c.Stdin.Open {
		input = shell.Words(strings.Fields(c.Stdin.Text)...)
	} else if c.Stdin != nil {
		input[0].Marks = c.Stdin.Marks
	}
	placeholder := own.value("-I")
	if placeholder == "" && strings.Contains(joined(command).Text, "{}") {
		placeholder = "{}"
	}
	for _, item := range input {
		inner := c.with(append(slices.Clip(command), item))
		if placeholder != "" {
			inner.Args = substituted(command, placeholder, item)
		}
		if inner.Stdin = nil; c.name == "parallel" {
			a.subshell(inner, joined(inner.Args), nil)
		} else {
			a.Run(inner)
		}
	}
	return shell.Opaque(c.marks()...)
}
