package old

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

// call is a command with its arguments sorted into flags and operands.
type call struct {
	*shell.Command
	name    string           // the program, without its folder
	program *catalog.Program // never nil
	known   bool             // the program is in the catalog

	flags    []flag
	operands []operand
	meaning  catalog.Meaning
	used     int // how many operands name the subcommand
}

type flag struct {
	name   string
	value  shell.Word
	valued bool
}

type operand struct {
	shell.Word
	at int // its index in Args
}

func (c *call) parse() {
	c.flags, c.operands = nil, nil
	for i := 1; i < len(c.Args); i++ {
		word := c.Args[i]
		if word.Text == "--" {
			for i++; i < len(c.Args); i++ {
				c.operands = append(c.operands, operand{c.Args[i], i})
			}
			return
		}
		if len(word.Text) < 2 || word.Text[0] != '-' {
			c.operands = append(c.operands, operand{word, i})
			continue
		}
		f := flag{name: word.Text}
		if name, value, joined := strings.Cut(word.Text, "="); joined && len(name) > 2 && (c.takesValue(name) || !c.takesValue(name[:2])) {
			word.Text = value
			f = flag{name, word, true}
		} else if at := c.valueInCluster(word.Text); at > 0 && at < len(word.Text) {
			c.flags = append(c.flags, flag{name: word.Text[:at]})
			f = flag{"-" + word.Text[at-1:at], word, true}
			f.value.Text = word.Text[at:]
		} else if i+1 < len(c.Args) && (at > 0 || c.valueFollows(word.Text, c.Args[i+1].Text)) {
			if at > 2 {
				c.flags, f.name = append(c.flags, f), "-"+word.Text[at-1:]
			}
			i++
			f.value, f.valued = c.Args[i], true
		}
		c.flags = append(c.flags, f)
	}
}

func (c *call) takesValue(name string) bool {
	return slices.Contains(c.program.Values, name) || slices.Contains(c.program.Scope, name)
}

// valueInCluster returns where the value starts in a cluster of short flags such as -xzf, or 0 if none takes one.
func (c *call) valueInCluster(text string) int {
	if text[1] == '-' || len(text) > 2 && (c.takesValue(text) || slices.Contains(c.program.Switches, text)) {
		return 0
	}
	for i := 1; i < len(text); i++ {
		if c.takesValue("-" + text[i:i+1]) {
			return i + 1
		}
	}
	return 0
}

// valueFollows guesses whether the word after a flag is its value.
func (c *call) valueFollows(name, next string) bool {
	switch {
	case c.takesValue(name):
		return true
	case strings.HasPrefix(next, "-"), strings.HasPrefix(name, "--no-"), strings.HasPrefix(name, "--skip-"), slices.Contains(c.program.Switches, name):
		return false
	case c.meaning.Handler == "remove": // guessing wrong would hide a file
		return false
	case !strings.HasPrefix(name, "--"):
		return len(c.program.Values) == 0 && c.meaning.Handler == "" && catalog.List("valued-switch").Has(name) && !isVerb(next)
	}
	return !catalog.List("switch").Has(name) && (len(c.operands) > 0 || !isVerb(next) && catalog.Lookup(next) == nil)
}

func isVerb(word string) bool {
	_, strong := catalog.Reading(word)
	return strong
}

// has reports whether the command has one of the flags. A name may hold wildcards, or a value after "=";
// a single letter is found in a cluster too.
func (c *call) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		name, value, tests := strings.Cut(name, "=")
		return slices.ContainsFunc(c.flags, func(f flag) bool {
			clustered := len(name) == 2 && f.name[1] != '-' && len(f.name) < 7 && !c.takesValue(f.name) && strings.Contains(f.name[1:], name[1:])
			return (clustered || catalog.Fits(name, f.name)) && (!tests || catalog.Fits(value, f.value.Text))
		})
	})
}

// values returns the values given to any of the flags.
func (c *call) values(names ...string) (values []shell.Word) {
	for _, f := range c.flags {
		if f.valued && slices.Contains(names, f.name) {
			values = append(values, f.value)
		}
	}
	return values
}

// value returns the text of the last value given to any of the flags.
func (c *call) value(names ...string) string {
	if values := c.values(names...); len(values) > 0 {
		return values[len(values)-1].Text
	}
	return ""
}

// words returns the operands after the subcommand.
func (c *call) words() []shell.Word {
	words := make([]shell.Word, 0, len(c.operands))
	for _, o := range c.operands[min(c.used, len(c.operands)):] {
		words = append(words, o.Word)
	}
	return words
}

// operand returns the text of an operand after the subcommand, or the empty string.
func (c *call) operand(i int) string {
	if i += c.used; i < len(c.operands) {
		return c.operands[i].Text
	}
	return ""
}

// from returns all the arguments from an operand after the subcommand on.
func (c *call) from(i int) []shell.Word {
	if i += c.used; i < len(c.operands) {
		return c.Args[c.operands[i].at:]
	}
	return nil
}

// before returns the command cut short at an operand, so that the flags of a wrapped command are not its own.
func (c *call) before(i int) *call {
	own := *c
	own.Command = c.with(c.Args[:len(c.Args)-len(c.from(i))])
	own.parse()
	return &own
}

// subcommand returns the operands that name the subcommand.
func (c *call) subcommand() (words []string) {
	for _, o := range c.operands[:c.used] {
		words = append(words, o.Text)
	}
	return words
}

// with returns the command with other arguments.
func (c *call) with(args []shell.Word) *shell.Command {
	inner := *c.Command
	inner.Args = args
	return &inner
}

// marks returns the marks of everything that goes into the command.
func (c *call) marks() []shell.Mark {
	var all shell.Word
	for _, arg := range c.Args {
		all = all.Plus(shell.Word{Marks: arg.Marks})
	}
	if c.Stdin != nil {
		all = all.Plus(shell.Word{Marks: c.Stdin.Marks})
	}
	return slices.DeleteFunc(slices.Clone(all.Marks), func(m shell.Mark) bool { return m.Kind == markUnder && !c.known })
}

// joined returns words as one, with spaces between them.
func joined(words []shell.Word) (text shell.Word) {
	for i, word := range words {
		if i > 0 {
			word.Text = " " + word.Text
		}
		text = text.Plus(word)
	}
	return text
}

// pieces cuts a name into lower-case words, at punctuation and at changes of case.
func pieces(name string) (parts []string) {
	start := -1
	for i, r := range name + " " {
		lower, upper := r >= 'a' && r <= 'z' || r >= '0' && r <= '9', r >= 'A' && r <= 'Z'
		if start >= 0 && (!lower && !upper || upper && name[i-1] >= 'a') {
			parts, start = append(parts, strings.ToLower(name[start:i])), -1
		}
		if start < 0 && (lower || upper) {
			start = i
		}
	}
	return parts
}

func anyIn(list catalog.List, words []string) bool { return slices.ContainsFunc(words, list.Has) }

// endsIn reports whether the last word of a name is in a list.
func endsIn(list catalog.List, name string) bool {
	words := pieces(name)
	return len(words) > 0 && list.Has(words[len(words)-1])
}

func oneOf(word string, choices ...string) bool { return slices.Contains(choices, word) }
