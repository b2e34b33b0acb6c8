package consent

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
)

// commandLimits finds the objects that are commands.
func commandLimits(base Limit, body words) (limits []Limit) {
	body = body.after(emphasis, filler, preposition)
	run := false
	if len(body) > 0 && !body[0].span && hasForm(body[0].text, runningVerb) {
		run, body = hasForm(body[0].text, of(verb, effect.Run)) || strings.HasPrefix(body[0].text, "run"), body[1:]
	} else if len(body) > 0 && !body[0].span && hasForm(body[0].text, reach, sweepingVerb) {
		return nil
	}
	for _, part := range body.parts() {
		part = part.after(filler, determiner)
		if len(part) == 0 || !run && part[0].is(deed, noun, otherVerb, editingVerb) { // "don't wait" is not about the program
			continue
		}
		if base.Command = commandIn(part); isCommand(base.Command, run && part[0].span) {
			limits = append(limits, base)
		}
	}
	return limits
}

// commandIn returns the words of an object that could be a command, unless more is said of them.
func commandIn(object words) []string {
	named, rest := object[:1], object[1:]
	if arguments, after := rest.cut(preposition, emphasis, filler, pronoun); !object[0].span {
		named, rest = object[:1+len(arguments)], after
	}
	if !rest.only(emphasis, filler, pronoun, preposition, noun) {
		return nil
	}
	return commandWords(strings.Join(named.texts(), " "))
}

// isCommand reports whether words start with a program: one in the catalog, a path, or what is said to be run.
func isCommand(command []string, run bool) bool {
	return len(command) > 0 && (run || strings.HasPrefix(command[0], "./") || catalog.Lookup(path.Base(command[0])) != nil)
}

// commandWords drops the placeholders of a command.
func commandWords(command string) []string {
	return slices.DeleteFunc(strings.Fields(command), func(w string) bool { return strings.ContainsAny(w[:1], "<[*") || w == "..." })
}

// actLimits gives one limit for each object of the verb.
func actLimits(base Limit, body words, topic string, spoken bool) (limits []Limit) {
	base, objects, modifiers := withVerb(base, body)
	if len(base.Acts) == 0 {
		return nil
	}
	parts := distributed(objects)
	for _, part := range parts {
		l := base
		l.Names = slices.Concat(modifiers, part.without(filler, pronoun, preposition, emphasis).texts())
		pointsBack := part.has(pronoun) && part.only(filler, pronoun, preposition, emphasis, of(noun, effect.File))
		if pointsBack && (!spoken || topic != "" && !has(l.Verb, outwardVerb)) {
			l.Names = []string{topic}
		}
		if len(l.Names) > 0 && l.Names[0] != "" || len(l.Names) == 0 && l.sweeps(spoken) && (spoken || len(parts) == 1) {
			limits = append(limits, l)
		}
	}
	return limits
}

// distributed splits objects into whole phrases. "a or b in db/" shares its end, and "terms in titles or bodies" its start.
func distributed(objects words) []words {
	parts := objects.parts()
	if len(parts) == 0 {
		return []words{nil}
	}
	_, end := parts[len(parts)-1].cut(preposition)
	var start words
	for i, part := range parts {
		if part.has(preposition) {
			start, _ = part.cut(preposition)
		} else if start != nil && !isPath(part[len(part)-1].text) {
			parts[i] = slices.Concat(start, part)
		} else if start == nil {
			parts[i] = slices.Concat(part, end)
		}
	}
	return parts
}

// withVerb finds the verb of what is limited, or a noun that stands for one.
func withVerb(l Limit, body words) (_ Limit, objects words, modifiers []string) {
	for i, w := range body {
		switch {
		case w.span:
			return l, nil, nil
		case hasForm(w.text, reach, sweepingVerb) && (w.text != "changes" || body[i+1:].only(emphasis, filler)):
			l.Verb = lemma(w.text, reach, sweepingVerb)
			l.Acts = append(strings.Fields(meaning(l.Verb, reach)), ":"+l.Verb)
			return withDeed(l, body[i+1:], modifiers)
		case hasForm(w.text, deed):
			return withDeed(l, body[i:], modifiers)
		case w.is(aggravation):
			modifiers = append(modifiers, w.text)
		case !w.is(emphasis, filler, preposition, conjunction) && !w.isMark():
			return l, nil, nil
		}
	}
	return l, nil, nil
}

// withDeed narrows a limit whose only object stands for an act: "add dependencies" is to install.
func withDeed(l Limit, objects words, modifiers []string) (Limit, words, []string) {
	if named := objects.without(filler, emphasis); len(named) == 1 && hasForm(named[0].text, deed) {
		if act := meaning(lemma(named[0].text, deed), deed); l.Verb == "" || has(l.Verb, runningVerb) || slices.Contains(l.Acts, act) {
			l.Verb, l.Acts, objects = act, []string{act}, nil
		}
	}
	return l, objects, modifiers
}

// sweeps reports whether a limit with no object is on the whole act. In a file, "do not edit" is about that file.
func (l Limit) sweeps(spoken bool) bool {
	onFiles := slices.Contains(l.Acts, string(effect.Write)) || slices.Contains(l.Acts, string(effect.Delete))
	return (has(l.Verb, sweepingVerb) || len(l.Acts) == 1) && (spoken || !onFiles)
}

// isPath reports whether a word is written as only a file's name is.
func isPath(name string) bool {
	return strings.ContainsAny(name, "/.") && !strings.Contains(name, " ") && !strings.Contains(name, "://") && !english().known[name]
}
