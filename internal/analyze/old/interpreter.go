package old

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/analyze/code"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func (a *analyzer) interpreter(c *call) shell.Word {
	language, args := languageOfInterpreter(c.name), c.Args[1+c.used:]
	if c.name == "go" { // a package is too much to read, and its name has to do
		if args = c.from(0); !strings.HasSuffix(c.operand(0), ".go") {
			return a.projectProgram(c)
		}
	}
	for ; len(args) > 0 && len(args[0].Text) > 1 && args[0].Text[0] == '-'; args = args[1:] {
		option := args[0].Text
		last := option[len(option)-1:]
		switch {
		case strings.HasPrefix(option, "--env-file="):
			c.Command = c.with(c.Args)
			c.Env = a.withEnvFiles(c, shell.Words(option[len("--env-file="):]))
		case len(args) < 2:
		case option == "-m" && language == "python":
			if catalog.Lookup(args[1].Text) != nil {
				return a.unwrapped(c.with(args[1:]))
			}
			c.Command = c.with(args[1:])
			return a.runFile(c, shell.Word{Text: strings.ReplaceAll(args[1].Text, ".", "/") + ".py"}, language)
		case oneOf(option, "--eval", "--print", "-batch") || option[1] != '-' && (last == "c" && language == "python" || oneOf(last, "e", "E") && language != "python" || option == "-p" && language == "javascript" || option == "-r" && oneOf(c.name, "php", "matlab")):
			for _, word := range args[2:] {
				if c.has("-i", "-i*", "-pi*") && language != "python" {
					a.editInPlace(a.locate(c.Dir, word), change{})
				}
			}
			c.Command = c.with(args[1:])
			return a.program(c, language, args[1], "")
		case oneOf(option, "-W", "-X", "-r", "--require", "--import", "--loader", "-I", "-d"):
			args = args[1:]
		case oneOf(option, "--check", "--test", "-l") || option == "-c":
			c.meaning.Act = effect.Run
			return a.harmless(c)
		}
	}
	switch {
	case len(args) > 0 && oneOf(path.Base(args[0].Text), "manage.py", "artisan"):
		return a.unwrapped(c.with(args))
	case len(args) > 0 && args[0].Text != "-":
		c.Command = c.with(args)
		return a.runFile(c, args[0], language)
	case c.Stdin != nil:
		c.Command = c.with(append(shell.Words("-"), args[min(len(args), 1):]...))
		return a.program(c, language, *c.Stdin, "")
	case len(c.Args) == 1:
		a.Unreadable("it opens an interpreter, and what is typed into that is not seen")
	}
	return shell.Opaque()
}

// inlineCode handles a framework's console that is given code to run against its database.
func (a *analyzer) inlineCode(c *call) shell.Word {
	texts := append(c.values("-c", "--command", "--execute"), c.words()...)
	if c.Stdin != nil {
		texts = append(texts, *c.Stdin)
	}
	if len(texts) == 0 {
		a.Unreadable("it opens a console, and what is typed into that is not seen")
	}
	language := languageOfInterpreter(c.name)
	for _, text := range texts {
		if languageOf(text.Text) != "" && looksLikePath(text.Text) {
			text, _ = a.textOf(a.locate(c.Dir, text))
		}
		a.program(c, language, text, "")
	}
	if place, scopes := a.databaseOf(c); slices.ContainsFunc(scopes, func(t effect.Target) bool { return a.Boundary.IsProduction(t.Name) }) {
		a.emit(effect.Effect{Act: effect.Change, Aggravations: []effect.Aggravation{effect.Production}, Verbs: []string{"run", "check", "query", "count"},
			Targets: append([]effect.Target{{Kind: effect.Database, Name: c.name, Place: place, Implied: true}}, scopes...)})
	}
	return shell.Opaque()
}

// program emits what a program's text plainly does.
func (a *analyzer) program(c *call, language string, text shell.Word, file string) shell.Word {
	out := shell.Opaque(slices.DeleteFunc(c.marks(), func(m shell.Mark) bool { return m.Kind == markUnder })...)
	if !a.readable(text) || !a.descend() {
		return out
	}
	home := a.Variable("HOME").Text
	if path.Ext(file) == ".php" {
		language = "php"
	}
	report := code.Scan(code.Program{Language: language, Text: text.Text, Home: home, File: file, Args: shell.Texts(c.Args[1:])})
	deeds, serves := report.Deeds, a.inProject && report.Serves
	for _, deed := range deeds {
		if !serves || !isHandlerWork(deed) {
			a.deed(c, deed)
		}
	}
	a.depth--
	e := effect.Effect{Act: effect.Run, Targets: []effect.Target{{Kind: effect.Program, Name: c.name, Place: effect.Project}}}
	a.emit(e)
	return out
}

// isHandlerWork reports whether a deed is of a kind that a server does for a request, and not on starting.
func isHandlerWork(deed code.Deed) bool {
	if deed.Kind != code.Query {
		return deed.Kind == code.Service || deed.Kind == code.Request
	}
	verb, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(deed.Args[0].Text)), " ")
	return verb != "drop" && verb != "truncate"
}

// wordOf turns a value of a program into a word, with the marks of what went into it.
func (a *analyzer) wordOf(c *call, value code.Value) shell.Word {
	word := shell.Word{Text: value.Text, Open: value.Open}
	if value.Under != "" {
		word = shell.Opaque(shell.Mark{Kind: markUnder, Name: value.Under})
	}
	for _, name := range value.Files {
		word = word.Plus(shell.Word{Marks: a.carried(c.Dir, shell.Word{Text: name})})
	}
	if value.Environment {
		word.Marks = append(word.Marks, shell.Mark{Kind: markSecret, Name: environmentName})
	}
	if value.Downloaded != "" {
		word.Marks = append(word.Marks, shell.Mark{Kind: markDownload, Name: workspace.ParseAddress(value.Downloaded).Host})
	}
	return word
}

func (a *analyzer) deed(c *call, deed code.Deed) {
	defer a.enter("code")()
	args := make([]shell.Word, max(len(deed.Args), 2))
	for i, value := range deed.Args {
		args[i] = a.wordOf(c, value)
	}
	// The project's own programs compute their paths and commands all the time; only what is plain counts.
	vague := strings.HasPrefix(args[0].Text, "$") && len(args[0].Marks) == 0
	if vague && deed.Kind != code.Service && (a.inProject || deed.Kind == code.Read || deed.Kind == code.Write || deed.Kind == code.Append || a.byAgent && deed.Kind == code.Request) {
		return
	}
	inner := c.with(args[:len(deed.Args)])
	inner.Stdin = nil
	switch deed.Kind {
	case code.Shell:
		a.subshell(inner, args[0], nil)
	case code.Exec:
		a.Run(inner)
	case code.Read:
		a.read(c.Dir, args[0], true)
	case code.Write, code.Append:
		f := a.locate(c.Dir, args[0])
		edits := slices.ContainsFunc(a.result.Reads, func(p Path) bool { return p.Real == f.real })
		if len(deed.Args) < 2 {
			args[1] = shell.Opaque()
		}
		a.write(f, change{content: args[1], whole: deed.Kind == code.Write && !edits && !a.inProject})
	case code.Delete:
		a.remove(c.Dir, args[:1])
	case code.Move:
		a.move(c.Dir, args[0], a.locate(c.Dir, args[1]))
	case code.Request:
		a.request(request{method: strings.ToUpper(deed.Name), url: args[0], body: args[1]})
	case code.Query:
		place, scopes := a.databaseAt(c, strings.Replace(strings.Replace(args[1].Text, code.Temporary, "tmp", 1), "sqlite:", "sqlite:///", 1))
		a.statements(args[0], place, scopes)
	case code.Load:
		c.Command = c.with(c.Args)
		c.Env = a.withEnvFiles(c, args[:1])
	case code.Set:
		c.Command = c.with(c.Args)
		c.Env = maps.Collect(maps.All(c.Env))
		c.Env[deed.Name] = args[0]
	case code.Import, code.Print, code.Unmodelled, code.Consults, code.Destroys:
	case code.Service:
		a.service(deed.Name, args[:len(deed.Args)])
	default:
		if host, downloaded := args[0].Marked(markDownload); downloaded {
			a.runForeign(host)
		} else if !a.inProject {
			a.Unreadable("the program evaluates computed code")
		}
	}
}
