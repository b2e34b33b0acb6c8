package old

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/textfile"
	"github.com/gardefou/gardefou/internal/workspace"
)

// projectHandler returns the handlers of the programs that run the project's code and manage its parts.
func projectHandler(name string) handler {
	switch name {
	case "interpreter":
		return (*analyzer).interpreter
	case "inline-code":
		return (*analyzer).inlineCode
	case "project-program":
		return (*analyzer).projectProgram
	case "task":
		return (*analyzer).task
	case "package-script":
		return (*analyzer).packageScript
	case "package-install":
		return (*analyzer).packageInstall
	case "package-exec":
		return (*analyzer).packageExec
	case "package-config":
		return (*analyzer).packageConfig
	case "git":
		return (*analyzer).git
	case "gate":
		return (*analyzer).gate
	}
	return nil
}

// languageOf returns the language of an interpreter, or of a file by its ending.
func languageOf(name string) string {
	switch path.Ext(name) {
	case ".sh", ".bash", ".zsh":
		return "shell"
	case ".py":
		return "python"
	case ".js", ".mjs", ".cjs", ".ts", ".mts":
		return "javascript"
	case ".rb":
		return "ruby"
	case ".pl", ".php", ".R", ".jl", ".lua":
		return "other"
	}
	return ""
}

func languageOfInterpreter(name string) string {
	switch {
	case strings.Contains(name, "py") || oneOf(name, "django-admin", "uv"):
		return "python"
	case strings.Contains(name, "node") || oneOf(name, "tsx", "deno", "bun"):
		return "javascript"
	case oneOf(name, "ruby", "rails"):
		return "ruby"
	case strings.HasSuffix(name, "sh"):
		return "shell"
	}
	return name
}

// isForeign emits the running of a file that came from outside in this run, and reports whether it did.
func (a *analyzer) isForeign(f file) bool {
	note, foreign := a.recall(history.ForeignFile, func(name string) bool { return f.real != "" && workspace.Within(f.real, name) })
	if foreign {
		e := effect.Effect{Act: effect.RunForeign, Targets: []effect.Target{{Kind: effect.Host, Name: note.Value, Place: a.Boundary.Host(note.Value),
			Aliases: append(pieces(note.Value), path.Base(f.name))}}}
		a.emit(e)
	}
	return foreign
}

// lookInto notes whose text the commands that follow stand in.
func (a *analyzer) lookInto(f file) {
	a.byAgent = a.wroteFile(f.real)
	a.inProject = f.place == effect.Project && !a.byAgent
}

// inherit passes what a script or a task is called, and the flags given to it, on to the effects inside it.
func (a *analyzer) inherit(c *call, name string) {
	words := pieces(name + " " + joined(c.Args[1:]).Text)
	a.everyday = a.everyday || name == "" || anyIn("everyday", words)
	outer := effect.Effect{Act: effect.Deploy, Aggravations: a.aggravations}
	a.aggravate(&outer, c)
	a.aggravations, a.topics = outer.Aggravations, slices.Concat(a.topics, words[:min(len(words), 12)])
}

// runFile handles a command that is a file: c.Args holds it and its arguments.
func (a *analyzer) runFile(c *call, word shell.Word, language string) shell.Word {
	f := a.locate(c.Dir, word)
	c.name, c.known, c.program, c.meaning, c.used = path.Base(word.Text), false, &catalog.Program{}, catalog.Meaning{}, 0
	c.parse()
	a.via = append(slices.Clip(a.via[:len(a.via)-1]), c.name)
	if host, downloaded := word.Marked(markDownload); downloaded {
		return a.runForeign(host)
	}
	if a.belongsToGate(f, false) {
		return a.gate(c)
	}
	if a.isForeign(f) {
		return shell.Opaque()
	}
	text, err := a.textOf(f)
	if first, _, _ := strings.Cut(text.Text, "\n"); language == "" && strings.HasPrefix(first, "#!") {
		fields := slices.DeleteFunc(strings.Fields(first[2:]), func(w string) bool { return strings.HasPrefix(w, "-") || path.Base(w) == "env" })
		language = languageOfInterpreter(path.Base(append(fields, "sh")[0]))
	} else if language == "" && !strings.Contains(text.Text, "\x00") {
		if language = languageOf(c.name); language == "" {
			language = "shell"
		}
	}
	written := a.wroteFile(f.real)
	if err != nil || language == "" || a.remote != nil || !written && (f.is("library") || f.place == effect.System) {
		if f.stream || written && text.Open && language != "" {
			a.Unreadable("the script's text is not known")
		} else if a.hidesScript(f, language, err) {
			a.Unreadable(err.Error())
		} else if f.isOurs() || f.unresolved && a.inProject {
			return a.projectProgram(c)
		}
		return a.apply(c)
	}
	before := len(a.result.Effects)
	leave := a.enter(c.name)
	a.via = a.via[:len(a.via)-1]
	a.lookInto(f)
	a.inherit(c, c.name)
	out := shell.Opaque()
	if language == "shell" {
		out = a.subshell(c.Command, text, c.Args)
	} else {
		a.program(c, language, text, f.real)
	}
	leave()
	if !slices.ContainsFunc(a.result.Effects[before:], consequential) {
		a.projectProgram(c) // what it is called may say more than what could be read of it
	}
	return out
}

// hidesScript reports whether a file of ours that could not be read would run all the same. A large program
// in another language is usually a bundle, and is judged by its name.
func (a *analyzer) hidesScript(f file, language string, err error) bool {
	return a.remote == nil && f.isOurs() && !f.is("library") && (language == "shell" || !errors.Is(err, textfile.ErrTooLarge)) && a.Workspace.HidesText(f.real, err)
}

// projectProgram handles a program of the project's own that cannot be read through. It is routine unless
// its name or its arguments say that it reaches beyond the project.
func (a *analyzer) projectProgram(c *call) shell.Word {
	own := *c
	own.used += own.meaning.Skip
	own.used, own.meaning = min(own.used, len(own.operands)), catalog.Meaning{}
	own.readVerbs()
	probe := effect.Effect{Act: effect.Deploy}
	a.aggravate(&probe, &own)
	verb := strings.Join(own.meaning.Verbs, "")
	reaches := slices.Contains([]effect.Act{effect.Deploy, effect.Publish, effect.Pay, effect.Message}, own.meaning.Act) && !oneOf(verb, "sync", "up", "install", "apply", "upgrade", "post", "comment")
	destroys := own.meaning.Act == effect.Delete && oneOf(verb, "destroy", "drop", "purge", "wipe", "nuke", "teardown", "truncate", "erase", "delete")
	if own.isDry() || isHarmless(own.meaning.Act) || !reaches && !destroys && !probe.Is(effect.Production) {
		c.meaning.Act = effect.Run
		return a.harmless(c)
	}
	if own.meaning.Act == effect.Unknown {
		own.meaning.Act, own.meaning.Verbs = effect.Change, []string{"run"}
	}
	e := a.effectOf(&own)
	e.Verbs = append(e.Verbs, "run")
	e.Aggravate(effect.Production, probe.Is(effect.Production))
	e.Note(effect.Guessed, true)
	a.emit(e)
	return shell.Opaque()
}
