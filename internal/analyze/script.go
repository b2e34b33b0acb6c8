package analyze

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/argv"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/resolve"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

// script reads a command that is a file.
func (d *dispatcher) script(at resolve.Site, o op.Script) shell.Word {
	return d.scriptWith(at, o, d.code)
}

// scriptWith is script, with another reader for a file in any language but POSIX shell.
func (d *dispatcher) scriptWith(at resolve.Site, o op.Script, readCode func(resolve.Site, op.Code) shell.Word) shell.Word {
	if len(o.Words) == 0 {
		return notUnderstood(at, "the script is not named")
	}
	name, file := path.Base(o.Words[0].Text), at.Runnable(o.Words[0])
	at = at.Named(name)
	at.Args = o.Words
	if at.RunsDownload(o.Words[0]) {
		return shell.Opaque()
	}
	if file.Gate {
		return d.perform(at, d.invocation(at, "gardefou", catalog.Lookup("gardefou")))
	}
	inside, native := at.InScript(file)
	language := cmp.Or(o.Language, languageOf(name, file.Text.Text))
	_, built := file.Text.Marked(op.MarkBuilt)
	switch {
	case !native:
		return shell.Opaque()
	case built:
		return d.built(at, file.Text.Marks)
	case file.Err != nil || language == "" || file.Installed || isWindowsShell(language) && file.Built && !file.Written:
		return d.unreadScript(at, file, language)
	}
	before := at.Tally()
	inside = inside.Enter(op.Within{Called: slices.Concat(shell.Words(name), o.Words[1:])})
	var out shell.Word
	if language == "shell" {
		out = d.subshell(inside, op.Shell{Text: file.Text, Args: o.Words})
	} else {
		out = readCode(inside, op.Code{Language: language, Text: file.Text, File: file.Path, Args: o.Words[1:]})
	}
	if after := at.Tally(); after.Consequential == before.Consequential { // what it is called may say more than what could be read of it
		d.own(at, op.Own{Words: o.Words, Read: after.Doubtful == before.Doubtful})
	}
	return out
}

// built reads a program that the action has just compiled, by those of its sources that this run wrote.
func (d *dispatcher) built(at resolve.Site, marks []shell.Mark) shell.Word {
	for _, mark := range marks {
		if mark.Kind == op.MarkBuilt && mark.Name != "" {
			source := at.Runnable(shell.Word{Text: mark.Name})
			inside, _ := at.InScript(source)
			d.code(inside, op.Code{Language: languageOf(mark.Name, ""), Text: source.Text, File: source.Path, Args: at.Args[1:]})
		}
	}
	return d.own(at, op.Own{Words: at.Args})
}

// unreadScript judges a file whose text is not looked through.
func (d *dispatcher) unreadScript(at resolve.Site, file resolve.Runnable, language string) shell.Word {
	switch {
	case file.Stream || file.Written && file.Text.Open && language != "":
		return notUnderstood(at, "the script's text is not known")
	case file.Hidden && (language == "shell" || !file.TooLarge): // a large program in another language is usually a bundle
		return notUnderstood(at, file.Err.Error())
	case file.Ours:
		return d.own(at, op.Own{Words: at.Args})
	}
	in := d.invocation(at, at.Step(), nil)
	return output(at.Do(argv.Guess(in, false)...), in)
}

// languageOf returns the language of a script, by its first line or its name. It is empty for a binary.
func languageOf(name, text string) string {
	first, _, _ := strings.Cut(text, "\n")
	if line, found := strings.CutPrefix(first, "#!"); found {
		for word := range strings.FieldsSeq(line) {
			if interpreter := path.Base(word); word[0] != '-' && interpreter != "env" && !op.IsAssignment(word) {
				return cmp.Or(catalog.Language(strings.TrimRight(interpreter, "0123456789.")), interpreter)
			}
		}
	}
	if strings.Contains(text, "\x00") {
		return ""
	}
	return cmp.Or(catalog.Language(strings.ToLower(path.Ext(name))), "shell")
}
