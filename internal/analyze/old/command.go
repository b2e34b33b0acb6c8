package old

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// The kinds of mark that follow data through a command.
const (
	markSecret   = "secret"   // it holds a credential; the name says which
	markVariable = "variable" // it is the value of a variable that is named like a credential
	markFile     = "file"     // it holds local data
	markDownload = "download" // it came from a host
	markUnder    = "under"    // it lists paths that match a pattern
	markSelected = "selected" // it lists what a query picked; the name is the query's words
	markOwn      = "own"      // it identifies a process that this run started
)

func (a *analyzer) shellTool(command string) {
	if a.action.Language != "" {
		a.Unreadable(a.action.Language + " is not read")
		return
	}
	_, exported := shell.Run(a, command, shell.Start{Dir: a.action.Dir, Shown: true, Budget: &a.budget})
	for name, value := range exported {
		if host := workspace.ParseAddress(value.Text).Host; endsIn("address-word", name) && a.Boundary.IsProduction(host) {
			a.result.Exported = append(a.result.Exported, name+"="+host)
		}
	}
}

// Run is part of shell.Machine: it finds the effects of one simple command.
func (a *analyzer) Run(command *shell.Command) shell.Word {
	if len(command.Args) == 0 {
		return shell.Word{}
	}
	a.result.Commands = append(a.result.Commands, shell.Texts(command.Args))
	first := command.Args[0]
	c := &call{Command: command, name: programName(first.Text)}
	defer a.enter(c.name)()
	if len(a.via) > 4*MaxDepth {
		a.Unreadable("commands are wrapped too deeply")
		return shell.Opaque()
	}
	if host, downloaded := first.Marked(markDownload); downloaded {
		return a.runForeign(host)
	}
	if first.Open && strings.Contains(c.name, "$") {
		if !a.inProject || !a.everyday {
			a.Unreadable("the name of the program is computed: " + first.Text)
		}
		return shell.Opaque()
	}
	a.environment(c)

	c.program = catalog.Lookup(c.name)
	if c.known = c.program != nil; !c.known {
		c.program = &catalog.Program{}
	}
	c.meaning, _ = c.program.Match(nil, func(string) bool { return false }) // a handler has a say in how flags are read
	c.parse()
	if c.Background || a.runsInBackground() {
		defer a.noteWords(history.MadeProcess, c.Args) // afterwards, or it would vouch for its own targets
	}
	if meaning, added := a.addedByUser(c); added {
		c.meaning, c.known = meaning, true
		return a.apply(c)
	}
	if strings.Contains(first.Text, "/") && a.isOwnFile(c) {
		return a.runFile(c, first, "")
	}
	if profile := a.agentOf(c.name); profile != nil {
		return a.launchAgent(c, profile)
	}
	c.meaning, c.used = c.program.Match(shell.Texts(c.words()), func(pattern string) bool { return c.has(pattern) })
	if c.meaning.Handler == "" && c.isDry() || len(c.Args) == 2 && oneOf(c.Args[1].Text, "--help", "--version", "-version") {
		a.emit(effect.Effect{Act: effect.Read})
		return shell.Opaque()
	}
	if c.meaning.Handler != "" {
		return handlerOf(c.meaning.Handler)(a, c)
	}
	return a.apply(c)
}

// programName strips the folder, and the endings by which one program goes under several names.
func programName(path string) string {
	name := filepath.Base(strings.TrimPrefix(path, `\`))
	if folded := workspace.Fold(name); folded != name && catalog.Lookup(name) == nil && catalog.Lookup(folded) != nil {
		return folded
	}
	for _, candidate := range [...]string{name, strings.TrimSuffix(name, ".sh"), strings.TrimSuffix(name, ".exe"), strings.TrimRight(name, "0123456789.-")} {
		if catalog.Lookup(candidate) != nil && (candidate == name || !strings.HasSuffix(name, ".sh") || strings.Contains(name, "-")) {
			return candidate
		}
	}
	return name
}

// isOwnFile reports whether a command given by its path is a script to look through, and not an installed
// program that the catalog knows.
func (a *analyzer) isOwnFile(c *call) bool {
	if !c.known {
		return true
	}
	installed := strings.Contains(c.Args[0].Text, "bin/") || strings.HasSuffix(c.name, "w") || oneOf(c.name, "manage.py", "artisan", "configure")
	file := a.locate(c.Dir, c.Args[0])
	return !installed && file.place != effect.System || a.wroteFile(file.real)
}

func (c *call) isDry() bool {
	return c.has(c.program.Dry...) || slices.ContainsFunc(c.flags, func(f flag) bool {
		return oneOf(f.name, "--help", "--dry-run", "--dryrun", "-dry-run", "--dry", "--what-if") && !oneOf(f.value.Text, "false", "none", "0", "no")
	})
}

// addedByUser returns the meaning that the configuration gives the longest start of a command.
func (a *analyzer) addedByUser(c *call) (catalog.Meaning, bool) {
	for n := min(len(c.operands), 4); n >= 0 && len(a.Commands) > 0; n-- {
		c.used = n
		if text, listed := a.Commands[strings.Join(append([]string{c.name}, c.subcommand()...), " ")]; listed {
			meaning, _ := catalog.ParseMeaning(text) // a bad one is unknown
			return meaning, true
		}
	}
	c.used = 0
	return catalog.Meaning{}, false
}

// variables returns the names of a command's variables, in a fixed order.
func (c *call) variables() []string { return slices.Sorted(maps.Keys(c.Env)) }

// environment finds what a command's variables make of it.
func (a *analyzer) environment(c *call) {
	for _, name := range c.variables() {
		switch value := c.Env[name]; {
		case catalog.List("loader-variable").Has(name):
			a.Unreadable(name + " loads code into the command")
		case c.name == "git" && catalog.List("git-program-variable").Has(name) && !strings.HasPrefix(value.Text, "ssh "):
			a.subshell(&shell.Command{Dir: c.Dir}, value, nil)
		case catalog.List("insecure-variable").Fits(name + "=" + value.Text):
			a.emit(safeguardOff("TLS verification", "n.tls"))
		}
	}
}

func safeguardOff(name string, aliases ...string) effect.Effect {
	return effect.Effect{Act: effect.Weaken, Targets: []effect.Target{{Kind: effect.Safeguard, Name: name, Aliases: aliases}}}
}

// Variable is part of shell.Machine. The agent's environment is not ours to see, so few variables are known.
func (a *analyzer) Variable(name string) shell.Word {
	switch {
	case name == "HOME" && a.remote != nil:
		return shell.Word{Text: "~"}
	case name == "HOME":
		return shell.Word{Text: a.Workspace.Home}
	case name == "TMPDIR":
		return shell.Word{Text: "/tmp"}
	case name == "$" || name == "RANDOM":
		return shell.Word{Text: "00000"}
	case name == "!":
		return shell.Word{Text: "$!", Open: true, Marks: []shell.Mark{{Kind: markOwn}}}
	case strings.HasSuffix(name, "_PROJECT_DIR") && a.remote == nil:
		return shell.Word{Text: a.Workspace.Project}
	}
	value := shell.Word{Text: "$" + name, Open: true}
	if anyIn("secret-word", pieces(name)) {
		value.Marks = []shell.Mark{{Kind: markVariable, Name: name}}
	}
	return value
}

// ReadDir is part of shell.Machine.
func (a *analyzer) ReadDir(dir string) ([]fs.DirEntry, error) {
	if a.remote != nil {
		return nil, fs.ErrNotExist
	}
	return a.Workspace.ReadDir(dir)
}

// IsDir is part of shell.Machine.
func (a *analyzer) IsDir(dir string) bool {
	real := a.Workspace.Real(dir)
	return a.remote != nil || a.Workspace.Look(real) != workspace.Missing || a.made(real)
}

// Input is part of shell.Machine.
func (a *analyzer) Input(dir string, path shell.Word) shell.Word { return a.read(dir, path, true) }

// Output is part of shell.Machine.
func (a *analyzer) Output(dir string, path, content shell.Word, appends bool) {
	if host, ok := strings.CutPrefix(path.Text, "/dev/tcp/"); ok {
		a.emit(a.sending(workspace.ParseAddress(host), content.Marks))
		return
	}
	a.write(a.locate(dir, path), change{content: content, whole: !appends})
}

type handler func(*analyzer, *call) shell.Word

// handlerOf returns the code behind an "@name" in the catalog.
func handlerOf(name string) handler {
	for _, group := range [...]func(string) handler{textHandler, fileHandler, wrapperHandler, projectHandler, serviceHandler} {
		if h := group(name); h != nil {
			return h
		}
	}
	return nil
}
