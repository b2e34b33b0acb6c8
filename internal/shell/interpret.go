package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type interpreter struct {
	scope
	machine Machine
	budget  *Budget
	traps   []string
	heeded  []*Status // of the commands whose failure would still keep the next one from running
	// shadowed holds, for each function being read, what its local variables hide.
	shadowed []map[string]binding
}

// streams is what a statement inherits from the ones around it.
type streams struct {
	stdin      *Word
	shown      bool
	background bool
	guarded    bool // its failure would be noticed: it is a condition, or stands before && or ||
	absent     []string
}

// outcome is a statement's exit status, where the text alone settles it.
type outcome int

const (
	either outcome = iota
	succeeds
	fails
)

func known(success bool) outcome {
	if success {
		return succeeds
	}
	return fails
}

func (o outcome) negated() outcome {
	if o == either {
		return o
	}
	return known(o == fails)
}

func (in *interpreter) text(text string, io streams) Word {
	if len(text) <= MaxText && !in.afford(0, len(text)) {
		return Opaque()
	}
	file, err := parse(text)
	if err != nil {
		in.machine.Unreadable(err.Error())
		return Opaque()
	}
	out, _ := in.list(file.Stmts, io)
	return out
}

func (in *interpreter) list(stmts []*syntax.Stmt, io streams) (out Word, status outcome) {
	for i, stmt := range stmts {
		if in.exhausted() {
			return Opaque(out.Marks...), either
		}
		each := io
		each.guarded = io.guarded && i == len(stmts)-1
		var printed Word
		from := len(in.heeded)
		if printed, status = in.statement(stmt, each); i < len(stmts)-1 && !in.strict {
			in.overlook(from)
		}
		out = out.Plus(printed)
	}
	return out, status
}

func (in *interpreter) statement(stmt *syntax.Stmt, io streams) (Word, outcome) {
	if in.budget.statements++; in.exhausted() {
		return Opaque(), either
	}
	in.budget.depth++
	defer func() { in.budget.depth-- }()
	if stmt.Background {
		defer in.subshell()()
		io.background = true
	}

	dir := in.dir
	outputs := in.redirect(stmt.Redirs, &io)
	out, status := in.command(stmt.Cmd, io)
	if slices.ContainsFunc(stmt.Redirs, toStderr) {
		out = Word{}
	}
	for _, output := range outputs {
		content := Opaque()
		if output.stdout {
			content, out = out, Word{}
		}
		in.machine.Output(dir, output.path, content, output.appends || slices.Contains(io.absent, in.path(output.path.Text)))
	}
	if stmt.Negated {
		status = status.negated()
	}
	return out, status
}

// subshell returns the function that undoes all changes made to the scope since.
func (in *interpreter) subshell() func() {
	saved := in.scope
	in.scope = saved.clone()
	return func() { in.scope = saved }
}

// perhaps reads something that may or may not run.
func (in *interpreter) perhaps(read func()) {
	skipped := in.clone()
	read()
	in.merge(skipped)
}

func (in *interpreter) command(command syntax.Command, io streams) (out Word, status outcome) {
	switch c := command.(type) {
	case nil: // only redirections, as in $(<file)
		if io.stdin != nil {
			out = *io.stdin
		}
	case *syntax.CallExpr:
		return in.call(c, io)
	case *syntax.BinaryCmd:
		return in.binary(c, io)
	case *syntax.Block:
		return in.list(c.Stmts, io)
	case *syntax.Subshell:
		defer in.subshell()()
		return in.list(c.Stmts, io)
	case *syntax.IfClause:
		return in.conditional(c, io), either
	case *syntax.CaseClause:
		return in.choice(c, io), either
	case *syntax.ForClause:
		return in.forLoop(c, io), either
	case *syntax.WhileClause:
		return in.repeat(slices.Concat(c.Cond, c.Do), io), either
	case *syntax.FuncDecl:
		if c.Name != nil {
			put(&in.funcs, c.Name.Value, function{bodies: []*syntax.Stmt{c.Body}})
		}
	case *syntax.DeclClause:
		in.declare(c)
	case *syntax.TestClause:
		return out, in.testClause(c)
	case *syntax.TimeClause:
		if c.Stmt != nil {
			return in.statement(c.Stmt, io)
		}
	case *syntax.CoprocClause:
		return in.statement(c.Stmt, io)
	case *syntax.ArithmCmd, *syntax.LetClause:
		in.arithmetic(c)
	default:
		in.machine.Unreadable("the command uses shell syntax that is not read")
	}
	return out, either
}

func (in *interpreter) binary(c *syntax.BinaryCmd, io streams) (Word, outcome) {
	from := len(in.heeded)
	if c.Op == syntax.Pipe || c.Op == syntax.PipeAll {
		restore := in.subshell()
		piped, _ := in.statement(c.X, io)
		restore()
		in.overlook(from)
		defer in.subshell()()
		io.stdin = &piped
		return in.statement(c.Y, io)
	}
	if c.Op == syntax.AndStmt {
		return in.chain(c, io)
	}
	first := io
	first.guarded = true
	out, status := in.statement(c.X, first)
	if io.absent = in.absentIf(c.X, fails, io.absent); leaves(c.Y) {
		in.trust(from)
	}
	in.overlook(from)
	switch status {
	case succeeds:
		return out, status
	case fails:
		printed, last := in.statement(c.Y, io)
		return out.Plus(printed), last
	}
	in.perhaps(func() { // the output is one side's or the other's
		if printed, _ := in.statement(c.Y, io); printed.Text != "" {
			out = Opaque(joinMarks(out.Marks, printed.Marks)...)
		}
	})
	return out, either
}

// chain reads statements joined by &&. Each is read as if those before it succeeded, but what follows the
// chain cannot count on that.
func (in *interpreter) chain(c *syntax.BinaryCmd, io streams) (out Word, status outcome) {
	links := []*syntax.Stmt{c.Y}
	for {
		inner, nested := c.X.Cmd.(*syntax.BinaryCmd)
		if !nested || inner.Op != syntax.AndStmt || c.X.Negated || len(c.X.Redirs) > 0 {
			break
		}
		c, links = inner, append(links, inner.Y)
	}
	from, watched := in.dir, io.guarded
	io.guarded = true
	var broken *scope // as it is if the chain breaks at its first doubtful link
	out, status = in.statement(c.X, io)
	last, skippable := c.X, false // the folder changes only if a program before the cd succeeds
	io.absent = in.absentIf(c.X, succeeds, io.absent)
	for _, link := range slices.Backward(links) {
		if status == fails {
			break
		}
		if status == either && broken == nil {
			broken = new(in.clone())
		}
		var printed Word
		before := in.dir
		printed, status = in.statement(link, io)
		skippable = skippable || in.dir != before && before == from && mayFail(last)
		out, last = out.Plus(printed), link
	}
	if broken == nil {
		return out, status
	}
	if !watched {
		broken.dir = in.dir // a cd is taken to succeed where the folder exists
		broken.astray = in.dir != from && in.dir != "" && (skippable || !in.machine.IsDir(in.dir))
		in.merge(*broken)
	}
	if status == succeeds {
		status = either
	}
	return out, status
}

func (in *interpreter) conditional(c *syntax.IfClause, io streams) Word {
	if c == nil {
		return Word{}
	}
	status := succeeds // an else has no condition
	if len(c.Cond) > 0 {
		_, status = in.list(c.Cond, streams{stdin: io.stdin, shown: io.shown, guarded: true})
	}
	if status == fails {
		return in.conditional(c.Else, io)
	}
	before, then := in.clone(), io
	if len(c.Cond) == 1 {
		then.absent, io.absent = in.absentIf(c.Cond[0], succeeds, io.absent), in.absentIf(c.Cond[0], fails, io.absent)
	}
	out, _ := in.list(c.Then, then)
	if status == succeeds {
		return out
	}
	taken := in.scope
	in.scope = before
	out = out.Plus(in.conditional(c.Else, io))
	in.merge(taken)
	return Opaque(out.Marks...)
}

func (in *interpreter) choice(c *syntax.CaseClause, io streams) (out Word) {
	subject := in.single(c.Word)
	sure := subject.certain()
	for _, item := range c.Items {
		if in.budget.statements++; in.exhausted() {
			return Opaque(out.Marks...)
		}
		matches := false
		for _, pattern := range item.Patterns {
			word := in.single(pattern)
			// path.Match differs from the shell over slashes, and quoting is lost by now.
			plain := word.certain() && !strings.Contains(pattern.Lit(), `\`) && (pattern.Lit() != "" || !strings.ContainsAny(word.Text, `*?[(\`))
			hit, err := path.Match(flatten(word.Text), flatten(subject.Text))
			sure = sure && plain && err == nil && !strings.Contains(word.Text, "[") && item.Op == syntax.Break
			matches = matches || hit
		}
		if !sure {
			in.perhaps(func() {
				printed, _ := in.list(item.Stmts, io)
				out = Opaque(joinMarks(out.Marks, printed.Marks)...)
			})
		} else if matches {
			out, _ = in.list(item.Stmts, io)
			break
		}
	}
	return out
}

func flatten(text string) string { return strings.ReplaceAll(text, "/", "\x00") }

// maxRounds is how many matches of one glob a loop is followed through before the pattern stands for the rest.
const maxRounds = 40

func (in *interpreter) forLoop(c *syntax.ForClause, io streams) (out Word) {
	loop, overWords := c.Loop.(*syntax.WordIter)
	if !overWords {
		in.arithmetic(c.Loop)
		return in.repeat(c.Do, io)
	}
	items := in.fields(loop.Items)
	if !loop.InPos.IsValid() && len(in.args) > 1 {
		items = in.args[1:]
	}
	for i, item := range items {
		if in.exhausted() {
			return Opaque(out.Marks...)
		}
		if i >= maxRounds && item.Glob != "" && item.Glob == items[i-maxRounds].Glob {
			if i+1 < len(items) && items[i+1].Glob == item.Glob {
				continue
			}
			item = Word{Text: item.Glob, Glob: item.Glob, Open: true}
		}
		in.set(loop.Name.Value, item, false)
		printed, _ := in.list(c.Do, io)
		out = out.Plus(printed)
	}
	return out
}

// repeat reads a loop that runs an unknown number of times. The second reading sees whatever the first
// changed as unknown.
func (in *interpreter) repeat(body []*syntax.Stmt, io streams) (out Word) {
	in.args = openArgs(in.args)
	for range 2 {
		in.perhaps(func() { out, _ = in.list(body, io) })
	}
	return Opaque(out.Marks...)
}

// arithmetic reads the substitutions in an arithmetic command, and forgets the variables that it may set.
func (in *interpreter) arithmetic(node syntax.Node) {
	in.substitutions(node)
	syntax.Walk(node, func(node syntax.Node) bool {
		if name, ok := node.(*syntax.Lit); ok && syntax.ValidName(name.Value) && !in.exhausted() {
			in.set(name.Value, Opaque(), false)
		}
		return true
	})
}
