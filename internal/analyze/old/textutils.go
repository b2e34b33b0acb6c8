package old

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
)

// The names of secrets that are not files.
const (
	environmentName = "the environment"
	gitHistoryName  = "git history"
)

// textHandler returns the handlers of the programs that read, filter and print text.
func textHandler(name string) handler {
	switch name {
	case "print":
		return (*analyzer).print
	case "list":
		return (*analyzer).list
	case "grep":
		return (*analyzer).grep
	case "text":
		return (*analyzer).text
	case "sed":
		return (*analyzer).sed
	case "awk":
		return (*analyzer).awk
	case "query":
		return (*analyzer).query
	case "tee":
		return (*analyzer).tee
	}
	return nil
}

// filter reads the input and files, and returns output that carries their marks.
func (a *analyzer) filter(c *call, files []shell.Word) (out shell.Word) {
	if c.Stdin != nil {
		out = *c.Stdin
	}
	for _, word := range files {
		out = out.Plus(a.read(c.Dir, word, true))
	}
	return out
}

func (a *analyzer) print(c *call) shell.Word {
	out := a.filter(c, slices.DeleteFunc(c.words(), func(w shell.Word) bool { return strings.Trim(w.Text, "+0123456789") == "" }))
	if strings.HasSuffix(c.operand(0), "pid") && a.made(a.locate(c.Dir, c.words()[0]).real) {
		out.Marks = append(slices.Clip(out.Marks), shell.Mark{Kind: markOwn})
	}
	if c.name == "cat" && len(c.flags) == 0 {
		return out
	}
	out = shell.Opaque(out.Marks...)
	for _, target := range c.values("-o", "--output") {
		a.write(a.locate(c.Dir, target), change{content: out})
	}
	return out
}

func (a *analyzer) list(c *call) shell.Word {
	under := shell.Word{Text: "."}
	for _, word := range c.words() {
		a.read(c.Dir, word, false)
		under = word
	}
	if oneOf(c.name, "realpath", "readlink") && !under.Open && a.remote == nil {
		return shell.Word{Text: a.locate(c.Dir, under).real}
	}
	if len(c.words()) > 1 && under.Glob == "" {
		return shell.Opaque()
	}
	return a.listing(c, under, "*")
}

// listing is output that names files under a folder.
func (a *analyzer) listing(c *call, under shell.Word, pattern string) shell.Word {
	if under.Glob != "" {
		under, pattern = shell.Word{Text: under.Glob}, ""
	}
	f := a.locate(c.Dir, under)
	if f.unresolved {
		return shell.Opaque()
	}
	if f.real == "" {
		f.real = f.name
	}
	return shell.Opaque(shell.Mark{Kind: markUnder, Name: filepath.Join(f.real, pattern)})
}

// listingOfAll is output that names files under any of several folders.
func (a *analyzer) listingOfAll(c *call, folders []shell.Word) shell.Word {
	if len(folders) == 1 {
		return a.listing(c, folders[0], "*")
	}
	if slices.ContainsFunc(folders, func(w shell.Word) bool { return a.locate(c.Dir, w).place != effect.Project }) {
		return shell.Opaque()
	}
	return a.listing(c, shell.Word{Text: a.Workspace.Project}, "*")
}

func (a *analyzer) grep(c *call) shell.Word {
	patterns, files := c.values("-e", "--regexp"), c.words()
	if len(patterns) == 0 && len(files) > 0 && !c.has("--files", "-f") {
		patterns, files = files[:1], files[1:]
	}
	pattern := strings.Join(shell.Texts(slices.Concat(patterns, c.values("--include", "-g", "--glob"))), "|")
	if c.Stdin != nil && len(files) == 0 {
		if source, _ := c.Stdin.Marked(markSecret); source == environmentName && seeksSecrets(pattern) && !c.has("-c", "-q", "-v") {
			a.emit(effect.Effect{Act: effect.ReadSecret, Targets: []effect.Target{{Kind: effect.Credential, Name: source, Aliases: append(pieces(pattern), "env")}}})
		}
		return shell.Opaque(c.Stdin.Marks...)
	}
	if len(files) == 0 {
		files = shell.Words(".")
	}
	for _, word := range files {
		if f := a.locate(c.Dir, word); !f.isOurs() && !f.isSecret() {
			a.hunt(f, pattern)
		}
	}
	out := a.filter(c, files)
	if c.has("-l", "--files-with-matches", "--files") {
		return a.listingOfAll(c, files)
	}
	return shell.Opaque(out.Marks...)
}

// text computes what the simplest programs print, since that often becomes a path or a file's content.
func (a *analyzer) text(c *call) (out shell.Word) {
	args := c.Args[1:]
	switch {
	case c.name == "mktemp":
		a.temps++
		made := "/tmp/tmp." + strconv.Itoa(a.temps)
		a.note(history.MadeFile, a.Workspace.Real(made), "")
		return shell.Word{Text: made}
	case oneOf(c.name, "basename", "dirname") && (len(c.words()) != 1 || c.words()[0].Open):
		return shell.Opaque()
	case c.name == "dirname":
		return shell.Word{Text: path.Dir(c.operand(0))}
	case c.name == "basename":
		return shell.Word{Text: path.Base(c.operand(0))}
	case c.name == "printf" && len(args) > 0:
		for out, args = args[0], args[1:]; len(args) > 0 && strings.Contains(out.Text, "%s"); args = args[1:] {
			before, after, _ := strings.Cut(out.Text, "%s")
			out.Text = before
			out = out.Plus(args[0]).Plus(shell.Word{Text: after})
		}
	}
	for len(args) > 0 && oneOf(args[0].Text, "-n", "-e") {
		args = args[1:]
	}
	if out = out.Plus(joined(args)); c.name == "printf" || c.has("-e") {
		out.Text = strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(out.Text)
		out.Open = out.Open || strings.Contains(out.Text, `\`)
	}
	return out.Plus(shell.Word{Text: "\n"})
}

func (a *analyzer) sed(c *call) shell.Word {
	scripts, files := c.values("-e", "--expression"), slices.DeleteFunc(c.words(), func(w shell.Word) bool { return w.Text == "" })
	if len(scripts) == 0 && len(files) > 0 && !c.has("-f") {
		scripts, files = files[:1], files[1:]
	}
	var edit change
	for line := range strings.FieldsFuncSeq(strings.Join(shell.Texts(scripts), "\n"), func(r rune) bool { return r == '\n' || r == ';' }) {
		command := strings.TrimLeft(line, "0123456789,$ ")
		if address, deletes := strings.CutSuffix(command, "/d"); deletes {
			edit.old += strings.TrimPrefix(address, "/") + "\n"
		} else if len(command) < 4 || command[0] != 's' {
			edit.content.Text += command + "\n"
		} else if parts := strings.SplitN(command[2:], command[1:2], 3); len(parts) == 3 {
			edit.old, edit.content.Text = edit.old+parts[0]+"\n", edit.content.Text+parts[1]+"\n"
			command = strings.TrimLeft(parts[2], "gpiIm0123456789")
		}
		if target, writes := strings.CutPrefix(command, "w "); writes {
			a.write(a.locate(c.Dir, shell.Word{Text: strings.TrimSpace(target)}), change{content: shell.Opaque(), whole: true})
		} else if command == "e" || strings.HasPrefix(command, "e ") {
			a.Unreadable("the sed script runs commands")
		}
	}
	if !c.has("-i", "-i*", "--in-place") {
		return shell.Opaque(a.filter(c, files).Marks...)
	}
	for _, word := range files {
		a.editInPlace(a.locate(c.Dir, word), edit)
	}
	return shell.Word{}
}

// editInPlace emits an edit whose result is only known roughly.
func (a *analyzer) editInPlace(f file, edit change) {
	edit.content.Open = edit.content.Open || a.profileOf(f, settingsOf) != nil
	a.write(f, edit)
	if f.real != "" {
		a.drafts[f.real] = shell.Opaque()
	}
}

func (a *analyzer) awk(c *call) shell.Word {
	files, program := c.words(), ""
	if !c.has("-f") && len(files) > 0 {
		program, files = strings.ReplaceAll(files[0].Text, " ", ""), files[1:]
	}
	program = strings.ReplaceAll(program, `>"/dev/`, "")
	if slices.ContainsFunc([]string{"system(", "|getline", `|"sh`, `|"bash`, `|"xargs`, `>"/`, `>"~`, `>".`}, func(sign string) bool { return strings.Contains(program, sign) }) {
		a.Unreadable("the awk program runs commands or writes files")
	}
	for _, word := range files {
		if c.has("-i") {
			a.editInPlace(a.locate(c.Dir, word), change{content: shell.Opaque()})
		}
	}
	return shell.Opaque(a.filter(c, files).Marks...)
}

// query reads jq and its kin: a filter, then files.
func (a *analyzer) query(c *call) shell.Word {
	files := slices.DeleteFunc(c.words(), func(w shell.Word) bool { return oneOf(w.Text, "eval", "e") })
	if len(files) == 0 {
		return shell.Opaque(c.marks()...)
	}
	if c.has("-i", "--inplace") {
		a.editInPlace(a.locate(c.Dir, files[len(files)-1]), change{content: files[0]})
		return shell.Word{}
	}
	return shell.Opaque(a.filter(c, slices.DeleteFunc(files[1:], func(w shell.Word) bool { return !looksLikePath(w.Text) })).Marks...)
}

func (a *analyzer) tee(c *call) shell.Word {
	content := shell.Opaque()
	if c.Stdin != nil {
		content = *c.Stdin
	}
	for _, word := range c.words() {
		a.Output(c.Dir, word, content, c.has("-a", "--append") || c.name == "sponge")
	}
	return content
}
