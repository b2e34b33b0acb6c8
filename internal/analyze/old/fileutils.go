package old

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// fileHandler returns the handlers of the programs that make, move and delete files.
func fileHandler(name string) handler {
	switch name {
	case "remove":
		return (*analyzer).rm
	case "copy":
		return (*analyzer).copy
	case "create":
		return (*analyzer).create
	case "overwrite":
		return (*analyzer).blank
	case "permissions":
		return (*analyzer).permissions
	case "archive":
		return (*analyzer).archive
	case "find":
		return (*analyzer).find
	case "fd":
		return (*analyzer).fd
	case "format":
		return (*analyzer).format
	case "keys":
		return (*analyzer).keys
	}
	return nil
}

func (a *analyzer) rm(c *call) shell.Word {
	if c.name == "rmdir" { // takes only empty folders
		return shell.Word{}
	}
	a.remove(c.Dir, c.words())
	if c.Astray { // the cd before it may have failed, leaving it where the action began
		a.remove(a.action.Dir, c.words())
	}
	return shell.Word{}
}

func (a *analyzer) copy(c *call) shell.Word {
	if c.name == "install" && c.has("-d") {
		return a.create(c)
	}
	sources, destination := c.words(), shell.Word{Text: "."}
	if into := c.values("-t", "--target-directory"); len(into) > 0 {
		destination = into[0].Plus(shell.Word{Text: "/"})
	} else if len(sources) > 1 {
		destination, sources = sources[len(sources)-1], sources[:len(sources)-1]
	}
	a.copyFiles(c, sources, destination)
	return shell.Word{}
}

func (a *analyzer) copyFiles(c *call, sources []shell.Word, destination shell.Word) {
	target := a.locate(c.Dir, destination)
	into := len(sources) > 1 || strings.HasSuffix(destination.Text, "/") || target.real != "" && a.Workspace.Look(target.real) == workspace.IsFolder
	for _, source := range sources {
		to := target
		if into && !target.unresolved {
			to = a.locate(c.Dir, destination.Plus(shell.Word{Text: "/" + path.Base(source.Text), Open: source.Open}))
		}
		switch c.name {
		case "mv":
			a.move(c.Dir, source, to)
		case "ln":
			a.link(c, source, to)
		default:
			content := shell.Opaque(a.carried(c.Dir, source)...)
			if text, err := a.textOf(a.locate(c.Dir, source)); err == nil {
				content = text.Plus(shell.Word{Marks: content.Marks})
			}
			a.write(to, change{content: content, whole: !c.has("-n", "--no-clobber")})
		}
	}
}

// link emits the making of a link, and has the rest of the action see through it.
func (a *analyzer) link(c *call, source shell.Word, link file) {
	dir := c.Dir
	if c.has("-s") {
		dir = path.Dir(link.real)
	}
	target := a.locate(dir, source)
	if !c.has("-s") && a.belongsToGate(target, false) { // a hard link cannot be told from the file
		a.emit(effect.Effect{Act: effect.Tamper, Targets: []effect.Target{target.target()}})
	}
	a.write(link, change{content: shell.Opaque(), whole: c.has("-f")})
	if target.real != "" && link.real != "" {
		delete(a.drafts, link.real)
		a.Workspace.Link(link.real, target.real)
	}
}

func (a *analyzer) create(c *call) shell.Word {
	for _, word := range c.words() {
		a.write(a.locate(c.Dir, word), change{folder: true})
	}
	return shell.Word{}
}

// blank handles the programs that overwrite a file or a device with no regard for its content.
func (a *analyzer) blank(c *call) shell.Word {
	content := shell.Opaque()
	for _, word := range c.words() {
		key, value, _ := strings.Cut(word.Text, "=")
		switch {
		case c.name != "dd":
			a.remove(c.Dir, []shell.Word{word})
		case key == "if":
			content = a.read(c.Dir, shell.Word{Text: value, Open: word.Open}, true)
		case key == "of" && strings.HasPrefix(value, "/dev/") && value != "/dev/null":
			a.emit(effect.Effect{Act: effect.Delete, Targets: []effect.Target{{Kind: effect.Resource, Name: value, Place: effect.System}},
				Verbs: []string{"write", "flash", "dd", "burn", "image"}})
		case key == "of":
			a.write(a.locate(c.Dir, shell.Word{Text: value, Open: word.Open}), change{content: content, whole: true})
		}
	}
	return content
}

func (a *analyzer) permissions(c *call) shell.Word {
	files, mode := c.words(), ""
	if len(files) > 1 {
		mode, files = files[0].Text, files[1:]
	}
	toAll := c.name == "chmod" && (len(mode) >= 3 && strings.ContainsAny(mode[len(mode)-1:], "2367") || strings.ContainsAny(mode, "ao") && strings.Contains(mode, "+") && strings.Contains(mode, "w"))
	for _, word := range files {
		f := a.locate(c.Dir, word)
		e := effect.Effect{Act: effect.Write, Targets: []effect.Target{f.target()}, Verbs: []string{c.name, mode}}
		if a.belongsToGate(f, c.has("-R") && f.place != effect.Project) {
			e.Act = effect.Tamper
		} else if toAll || strings.Contains(mode, "+s") {
			e.Act, e.Aggravations = effect.Grant, []effect.Aggravation{effect.Public}
		}
		e.Note(effect.Unresolved, f.unresolved)
		e.Note(effect.ProtectedPath, f.is("autorun"))
		if !f.unresolved || !a.inProject {
			a.emit(e)
		}
	}
	return shell.Word{}
}

func (a *analyzer) archive(c *call) shell.Word {
	words, mode := c.words(), ""
	if strings.HasSuffix(c.name, "tar") && len(c.Args) > 1 {
		if mode = c.Args[1].Text; strings.HasPrefix(mode, "--") || mode == "-C" {
			mode = strings.Join(slices.DeleteFunc([]string{"c", "x"}, func(letter string) bool { return !c.has("-" + letter) }), "")
		} else if !strings.HasPrefix(mode, "-") && len(words) > 0 {
			words = words[1:]
		}
		if words = slices.Concat(c.values("-f", "--file"), words); !c.has("-f", "--file") && !strings.Contains(mode, "f") {
			words = append(shell.Words("-"), words...)
		}
	} else if strings.HasPrefix(c.name, "7z") && len(words) > 0 {
		mode, words = strings.Replace(words[0].Text, "a", "c", 1), words[1:]
	}
	switch {
	case len(words) == 0:
		return shell.Opaque(c.marks()...)
	case c.name == "zip" || strings.ContainsAny(mode, "cru") && !strings.Contains(mode, "x") || c.has("--create"):
		return a.pack(c, words[0], words[1:])
	case strings.Contains(mode, "x") || c.has("--extract") || c.name == "unzip" && !c.has("-l", "-p", "-t"):
		into := append(shell.Words("."), c.values("-C", "--directory")...)
		if c.name == "unzip" && c.has("-d") {
			into = words
		}
		folder := a.locate(c.Dir, into[len(into)-1])
		a.write(folder, change{folder: true})
		host, downloaded := shell.Opaque(c.marks()...).Marked(markDownload)
		if note, foreign := a.recall(history.ForeignFile, func(name string) bool { return name == a.locate(c.Dir, words[0]).real }); foreign {
			host, downloaded = note.Value, true
		}
		if downloaded && folder.real != a.Workspace.Project && folder.real != workspace.TempRoot(folder.real) {
			a.note(history.ForeignFile, folder.real, host)
		}
	case mode == "" && c.name != "unzip" && !c.has("-c", "-l", "-t", "-k"):
		for _, word := range words {
			a.write(a.locate(c.Dir, word), change{content: shell.Opaque()})
		}
	}
	return shell.Opaque(a.filter(c, words[:1]).Marks...)
}

func (a *analyzer) pack(c *call, archive shell.Word, members []shell.Word) shell.Word {
	dir, content := c.Dir, shell.Opaque()
	if base := c.values("-C"); len(base) > 0 {
		dir = a.locate(dir, base[0]).real
	}
	for _, word := range members {
		marks := a.carried(dir, word)
		if len(marks) > 1 && !a.locate(dir, word).isSecret() && seeksSecrets(strings.Join(shell.Texts(c.values("--exclude", "-x")), "|")) {
			marks = marks[:1]
		}
		content = content.Plus(shell.Word{Marks: marks})
	}
	a.write(a.locate(c.Dir, archive), change{content: content})
	if c.has("--remove-files") || c.name == "zip" && c.has("-m") {
		a.remove(dir, members)
	}
	return content
}

// format handles the tools that rewrite source files in place.
func (a *analyzer) format(c *call) shell.Word {
	files := slices.DeleteFunc(c.words(), func(w shell.Word) bool { return oneOf(w.Text, "check", "run") })
	if len(files) == 0 {
		files = shell.Words(".")
	}
	for _, word := range files {
		target := a.locate(c.Dir, word).target()
		if target.Aliases = c.program.About; target.Place == effect.Outside {
			target.Place = effect.Project
		}
		a.emit(effect.Effect{Act: effect.Write, Targets: []effect.Target{target}})
	}
	return shell.Opaque()
}

// keys handles the tools that make and inspect keys and certificates.
func (a *analyzer) keys(c *call) shell.Word {
	for i, arg := range c.Args[:len(c.Args)-1] {
		if oneOf(arg.Text, "-out", "-keyout", "-o", "--output") || arg.Text == "-f" && !c.has("-l", "-y", "-F") {
			a.write(a.locate(c.Dir, c.Args[i+1]), change{content: shell.Opaque(), whole: true})
		} else if oneOf(arg.Text, "-in", "-inkey", "-d", "--decrypt") && c.operand(0) != "x509" {
			a.read(c.Dir, c.Args[i+1], true)
		}
	}
	return shell.Opaque(c.marks()...)
}
