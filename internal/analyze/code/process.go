package code

import (
	"slices"
	"strings"
)

// start records a command, once for each value that one of its words may have.
func (r *reader) start(c call, kind Kind, words []value) bool {
	r.lastStart = len(r.Deeds)
	varying := max(slices.IndexFunc(words, func(v value) bool { return v.choices != nil }), 0)
	for _, choice := range words[varying].each() {
		r.did(kind, c.method, slices.Concat(words[:varying], []value{choice}, words[varying+1:])...)
	}
	if folder, given := c.pick("cwd|chdir|dir"); given {
		r.runIn(folder)
	}
	return true
}

// lastCommand returns the deeds of the command that was last started.
func (r *reader) lastCommand() []Deed {
	end := min(r.lastStart, len(r.Deeds))
	for end < len(r.Deeds) && (r.Deeds[end].Kind == Exec || r.Deeds[end].Kind == Shell) {
		end++
	}
	return r.Deeds[min(r.lastStart, end):end]
}

func (r *reader) runIn(folder value) {
	deeds := r.lastCommand()
	for i := range deeds {
		deeds[i].Dir = r.located(folder).Value
	}
}

func (r *reader) runsIn(c call) bool {
	folder, given := c.arg(0)
	r.runIn(folder)
	c.result.name = c.owner()
	return given
}

// runs reads a list of words, a program and a list of its arguments, or text for a shell.
func (r *reader) runs(c call) bool {
	first, given := c.arg(0)
	second, _ := c.pick("1|args")
	if len(second.items) > 0 && second.items[0].key == "" && first.items == nil {
		return r.start(c, Exec, append([]value{first}, second.items...))
	}
	if given && c.entry.Field(1) == "words" && len(c.positional) > 1 {
		return r.runsWords(c)
	}
	for i := 0; given && i < len(first.each()); i++ {
		if choice := first.each()[i]; len(choice.items) > 0 {
			r.start(c, Exec, choice.items)
		} else {
			r.start(c, Shell, []value{choice})
		}
	}
	return given
}

// flattened returns values with the items of each list in its place.
func flattened(values []value) (words []value) {
	for _, v := range values {
		if v.items == nil {
			words = append(words, v)
		}
		words = append(words, slices.DeleteFunc(slices.Clone(v.items), func(item value) bool { return item.key != "" })...)
	}
	return words
}

// runsWords reads a call whose arguments, from the one that the entry names, are a command's words.
func (r *reader) runsWords(c call) bool {
	words := c.positional
	if c.entry.Field(0) == "1" && len(words) > 0 {
		words = words[1:]
	}
	words = flattened(words)
	return len(words) > 0 && r.start(c, Exec, words)
}

// runsMethod reads a library in which each method is a subcommand of a program, or with no program named, a program.
func (r *reader) runsMethod(c call) bool {
	words := []value{literal(strings.Join(wordsOf(c.method), "-"))}
	if program := c.entry.Field(0); program != "" {
		words = append([]value{literal(program)}, words...)
	}
	for _, arg := range c.args {
		if arg.key != "" && strings.EqualFold(arg.name, "true") {
			words = append(words, literal("--"+strings.ReplaceAll(arg.key, "_", "-")))
		}
	}
	return r.start(c, Exec, append(words, flattened(c.positional)...))
}

// runsInFramework reads the call of a framework's command from within, where a test has the runner's own database.
func (r *reader) runsInFramework(c call) bool {
	words := []value{literal(c.entry.Field(0))}
	for _, word := range flattened(c.positional) {
		for field := range strings.FieldsSeq(word.Text) {
			words = append(words, value{Value: Value{Text: field, Open: word.Open}})
		}
	}
	r.Partial = true
	r.did(Launches, c.method, words...)
	return true
}

func (r *reader) moreWords(c call) bool {
	deeds := r.lastCommand()
	for i := range deeds {
		for _, word := range flattened(c.positional) {
			deeds[i].Args = append(slices.Clip(deeds[i].Args), word.Value)
		}
	}
	c.result.name = c.owner()
	return len(deeds) > 0
}

func (r *reader) evaluates(c call) bool {
	source, given := c.arg(0)
	if !given {
		return true
	}
	if source.Open || r.depth > maxNesting/10 {
		r.did(Evaluate, c.method, source)
		return true
	}
	tokens, fault := r.tokenize(source.Text)
	if r.read(tokens); fault != "" {
		r.Fault = fault
	}
	return true
}

func (r *reader) setenv(c call) bool {
	if len(c.positional) < 2 {
		return false
	}
	r.did(Set, c.positional[0].Text, c.positional[1])
	return true
}

func (r *reader) loadEnv(c call) bool {
	if file, _ := c.arg(0); !file.Open {
		r.did(Load, c.method, r.located(file))
	}
	return true
}

func (r *reader) serves(call) bool {
	r.Serves = true
	return true
}

func (r *reader) fakes(call) bool {
	r.Fakes = true
	return true
}
