package code

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/argv"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/sql"
	"github.com/gardefou/gardefou/internal/analyze/web"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// role says whose a piece of code is and how it runs, and so how much of what it may do it is sure to do.
type role int

const (
	// script is the agent's own, and runs from top to bottom. What it does to a target that is not known counts.
	script role = iota
	// part is the agent's own, in a larger program that computes its targets and runs only some of its code.
	part
	// test is a part that may well run against mocks and in a folder of its own.
	test
	// called is one function of the project, which a script calls.
	called
	// projects is the project's code, which the agent has not changed.
	projects
)

// translator turns the deeds of one program into operations.
type translator struct {
	in     op.Invocation
	code   op.Code
	role   role
	report Report
	seen   map[string]bool // modules and functions that have been read

	given   string    // the arguments of the function, if its role is called
	setting op.Within // the variables that it has given itself
	read    []string  // the files that it has read
	unsure  bool      // a deed was left out, since it may not happen or its target is not known
}

func newTranslator(in op.Invocation, code op.Code, role role) *translator {
	program := Program{Language: code.Language, Text: code.Text.Text, Home: in.Disk.Home(), File: code.File, Args: shell.Texts(code.Args)}
	return &translator{in: in, code: code, role: role, report: scanOnce(program), seen: map[string]bool{code.File: true}}
}

func runCode(in op.Invocation) []op.Op {
	code, role := in.Code, script
	if own := LanguageOf(code.File); own != "" {
		code.Language = own
	}
	switch {
	case in.Origin == effect.InProjectFile || in.Origin == effect.InEverydayTask:
		role = projects
	case code.File != "" && catalog.TestFiles.Has(strings.ToLower(strings.TrimPrefix(code.File, in.Disk.Project()))):
		role = test
	}
	t := newTranslator(in, code, role)
	if t.report.Serves && role == script && code.File != "" {
		t.role = part
	}
	ops, certainty := t.translate(), effect.Known
	if t.report.Partial || t.report.Fault != "" || t.unsure {
		certainty = effect.Likely
	}
	if t.report.Fault != "" && t.role == script {
		ops = append(ops, op.NotUnderstood{Why: "the program does not parse: " + t.report.Fault})
	}
	name := in.Program
	if code.File != "" {
		name = path.Base(code.File)
	}
	run := op.Within{Ops: op.One(op.Runs(name, "", certainty))}
	if certainty != effect.Known { // what is not modelled acts wherever the program has pointed itself
		run.Env, run.EnvFiles = t.setting.Env, t.setting.EnvFiles
	}
	return append(ops, run)
}

func (t *translator) translate() (ops []op.Op) {
	for _, deed := range t.report.Deeds {
		if !t.counts(deed) {
			t.unsure = t.unsure || deed.Kind != Read && deed.Kind != Consults
			ops = append(ops, t.mayRequest(deed)...)
			continue
		}
		within := t.setting
		if within.Ops = t.deed(deed); len(within.Ops) > 0 {
			within.NoStdin, within.Dir = true, t.word(deed.Dir)
			if deed.Kind != Shell && deed.Kind != Exec {
				within.Dir = shell.Word{} // its paths are whole already
			}
			ops = append(ops, within)
		}
	}
	return ops
}

// mayRequest states a request of the agent's to another host that is not sure to be made. Only production is at stake in one.
func (t *translator) mayRequest(deed Deed) []op.Op {
	if deed.Kind != Request || deed.Name == "GET" || t.role == projects || t.report.Fakes || remoteHost(deed.Args[0].Text) == "" {
		return nil
	}
	return op.One(op.Runs(t.in.Program, "", effect.Likely), op.AtStake{Call: deed.Name, Word: t.word(deed.Args[0])})
}

// counts reports whether a deed is plain enough, and sure enough to happen, to be stated.
func (t *translator) counts(deed Deed) bool {
	computed := len(deed.Args) > 0 && t.isComputed(deed.Args[0])
	switch deed.Kind {
	case Import, Set, Load:
		return true
	case Read, Write, Append:
		return !computed && (t.role != test || deed.Kind != Read)
	case Delete, Move:
		return !computed || t.role == script
	case Evaluate:
		return t.role == script || deed.Args[0].Downloaded != ""
	case Shell, Exec:
		return t.role == script || !computed && t.runsForReal(deed)
	case Request, Query, Service:
		return t.reachesOut(deed, computed)
	case Print, Consults, Changes, Launches, Destroys, Unmodelled:
	}
	return t.role == script || deed.Kind != Print && deed.Kind != Consults && t.role != projects
}

func (t *translator) isComputed(v Value) bool {
	word := t.word(v)
	return strings.HasPrefix(word.Text, "$") && v.Under == "" && v.Downloaded == "" && len(v.Files) == 0
}

// runsForReal reports whether a command is neither mocked nor meant for a folder that the program made.
func (t *translator) runsForReal(deed Deed) bool {
	elsewhere := deed.Dir.Open || strings.HasPrefix(deed.Dir.Text, Temporary)
	if t.role == projects {
		return !elsewhere
	}
	return !elsewhere && !slices.ContainsFunc(deed.Args, t.isComputed) && (t.role != test || !t.report.Fakes && !t.report.Scratch)
}

// reachesOut reports whether a call to a service is made as the program runs, and not on demand or to a mock.
func (t *translator) reachesOut(deed Deed, computed bool) bool {
	switch {
	case t.role == script:
		return !computed || deed.Kind != Request || t.code.File == ""
	case computed && deed.Kind != Service, t.report.Fakes:
		return false
	case t.role == test: // its database is the runner's, unless it names another
		return deed.Kind == Service && deed.Name != "send_message" || deed.Kind == Query && t.namesDatabase(deed) ||
			deed.Kind == Request && len(deed.Args[1].Files)+len(deed.Args[1].Variables) > 0
	case deed.Kind == Query && (t.report.Serves || t.role == part):
		verb, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(deed.Args[0].Text)), " ")
		return verb == "drop" || verb == "truncate" || !t.report.Serves && remoteHost(deed.Args[1].Text) != ""
	}
	return !t.report.Serves && t.role != part
}

// namesDatabase reports whether the program says which database a query goes to, in the call or in a variable that it sets.
func (t *translator) namesDatabase(query Deed) bool {
	for name, value := range t.setting.Env {
		if catalog.AddressWords.Ends(name) && remoteHost(value.Text) != "" {
			return true
		}
	}
	return !t.isComputed(query.Args[1]) && query.Args[1].Text != ""
}

// word turns a value of the program into a word, with the marks of what went into it.
func (t *translator) word(v Value) shell.Word {
	word := shell.Word{Text: v.Text, Open: v.Open}
	for _, variable := range v.Variables {
		if set, found := t.in.Env[variable]; found && !set.Open && strings.Contains(word.Text, "$"+variable) {
			word.Text = strings.ReplaceAll(word.Text, "$"+variable, set.Text)
			word.Open = strings.Contains(word.Text, "$")
		}
		word = word.Plus(shell.Word{Marks: op.Variable(variable).Marks})
	}
	if v.Under != "" {
		word = shell.Opaque(shell.Mark{Kind: op.MarkUnder, Name: v.Under})
	}
	for _, file := range v.Files {
		word = word.Plus(shell.Word{Marks: op.ContentOf(shell.Word{Text: file}).Marks})
	}
	if v.Environment {
		word = word.Plus(shell.Word{Marks: []shell.Mark{{Kind: op.MarkSecret, Name: op.Environment}}})
	}
	if v.Downloaded != "" {
		word = word.Plus(shell.Word{Marks: op.Downloaded(workspace.ParseAddress(v.Downloaded).Host).Marks})
	}
	return word
}

func (t *translator) deed(deed Deed) []op.Op {
	args := make([]shell.Word, len(deed.Args))
	for i, arg := range deed.Args {
		args[i] = t.word(arg)
	}
	switch deed.Kind {
	case Shell:
		return op.One(op.Shell{Text: args[0]})
	case Exec:
		return op.One(op.Exec{Words: args})
	case Evaluate:
		return t.evaluated(deed.Args[0], args[0])
	case Request:
		return op.One(web.Routed(op.Request{Method: deed.Name, URL: args[0], Body: args[1]}))
	case Query:
		return t.query(deed.Args[0], args[0], args[1])
	case Service:
		return op.One(serviceAct(deed.Name, args))
	case Load:
		t.setting.EnvFiles = append(slices.Clip(t.setting.EnvFiles), args[0])
	case Set:
		t.setting.Env = maps.Collect(maps.All(t.setting.Env))
		t.setting.Env[deed.Name] = args[0]
	case Print:
		return printed(deed.Args[0])
	case Import:
		return t.imported(deed.Name)
	case Unmodelled, Consults, Changes, Launches, Destroys:
		return t.unmodelled(deed, args)
	default:
		return t.onFile(deed, args)
	}
	return nil
}

func (t *translator) onFile(deed Deed, args []shell.Word) []op.Op {
	file, content := args[0], append(args, shell.Opaque())[1]
	switch {
	case deed.Kind == Read:
		t.read = append(t.read, file.Text)
		return op.One(op.Read{Path: file})
	case t.role == test && (deed.Kind != Delete || !t.deletesForReal(deed.Args[0], file)):
		return op.One(op.AtStake{Call: deed.Name, Word: file}) // tests try paths that are not there, and ones that they may not write
	case deed.Kind == Delete:
		return op.One(op.Remove{Paths: args})
	case deed.Kind == Move:
		return op.One(op.Copy{From: args[:1], To: args[1], Moves: true})
	case deed.Kind == Append:
		return op.One(op.Write{Path: file, Mode: op.Append, Content: content})
	case slices.Contains(t.read, file.Text) || t.isProjects(file):
		return op.One(op.Write{Path: file, Mode: op.Rewrite, Content: content})
	}
	return op.One(op.Write{Path: file, Content: content})
}

// deletesForReal reports whether a test's deletion is meant to succeed. The home folder is the user's own unless the test makes another.
func (t *translator) deletesForReal(given Value, file shell.Word) bool {
	atHome := strings.HasPrefix(given.Text, t.in.Disk.Home()) && !t.report.Fakes && !t.report.Scratch
	return atHome || isRelative(value{Value: given}) || t.exists(file)
}

// isProjects reports whether it is the project's code that chose a target, and not the agent.
func (t *translator) isProjects(target shell.Word) bool {
	return t.role == projects || t.role == called && !strings.Contains(t.given, target.Text)
}

func (t *translator) exists(file shell.Word) bool {
	opened := t.in.Disk.Open(t.in.Dir, file)
	_, err := t.in.Disk.ReadDir(opened.Path)
	return opened.Err == nil || err == nil
}

// evaluated runs code that the program computes: a download, the text of a file, or something not known.
func (t *translator) evaluated(source Value, text shell.Word) []op.Op {
	switch {
	case source.Downloaded != "":
		return op.One(op.Code{Language: t.code.Language, Text: text})
	case len(source.Files) == 1 && LanguageOf(source.Files[0]) == t.code.Language:
		return op.One(op.Script{Words: shell.Words(source.Files[0]), Language: t.code.Language})
	}
	return op.One(op.NotUnderstood{Why: "the program evaluates computed code"})
}

func (t *translator) query(source Value, text, address shell.Word) []op.Op {
	if len(source.Files) == 1 && strings.HasPrefix(text.Text, "$") {
		if file := t.in.Disk.Open(t.in.Dir, shell.Word{Text: source.Files[0]}); file.Err == nil {
			text = file.Text
		}
	}
	connection, dialect := op.Connection{Address: address}, sql.AnySQL
	if file, embedded := strings.CutPrefix(address.Text, "sqlite:"); embedded && !strings.HasPrefix(file, "//") {
		connection, dialect = op.Connection{File: shell.Word{Text: file, Open: address.Open}}, sql.SQLite
	}
	return sql.Ops(t.in, dialect, connection, text)
}

func printed(shown Value) (ops []op.Op) {
	if shown.Environment {
		return op.One(op.Exec{Words: shell.Words("printenv")})
	}
	for _, variable := range shown.Variables {
		ops = append(ops, op.Exec{Words: shell.Words("printenv", variable)})
	}
	return ops
}

// serviceAct is a call of a service's client, which is named as a verb and what it is done to.
func serviceAct(method string, args []shell.Word) op.Act {
	words := catalog.Pieces(method)
	verb, _ := argv.ReadName(method)
	act := op.Act{Act: verb, Operation: words[0], Certainty: effect.Known, Arguments: args}
	thing := op.Thing{Kind: effect.Resource, Name: shell.Word{Text: strings.Join(words, " ")}, Implied: true}
	isName := func(w shell.Word) bool { return !w.Open && len(w.Text) < 100 && !strings.Contains(w.Text, " ") }
	if at := slices.IndexFunc(args, isName); at >= 0 {
		thing = op.Thing{Kind: effect.Resource, Name: args[at], Noun: strings.Join(words[1:min(len(words), 2)], "")}
	}
	if method == "send_message" {
		act.Act = effect.Message
	}
	if act.Operation == string(act.Act) {
		act.Operation = ""
	}
	act.Things = []op.Thing{thing}
	return act
}
