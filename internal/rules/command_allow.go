package rules

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/workspace"
)

func (m *matcher) allowsCommand() (*Rule, bool) {
	command := strings.TrimSpace(m.Action.Command)
	if m.Action.Language != "" {
		return m.allowsPowerShell(command)
	}
	if !slices.ContainsFunc(m.set.allow, func(r Rule) bool { return r.family == bash }) {
		return nil, false
	}
	file := parseCommand(command)
	if file == nil {
		return nil, false
	}
	if whole, _ := m.best(func(r *Rule) (bool, bool) {
		return r.family == bash && r.spec != "" && firstStar(r.spec) < 0 && commandMatches(r.spec, command), true
	}); whole != nil {
		return whole, true
	}
	a := approval{matcher: m, command: command, dirs: []string{m.Action.Dir}}
	if !a.statements(file.Stmts, setting{}) {
		return nil, false
	}
	if a.covered.rule == nil {
		return a.spare, false
	}
	return a.covered.result()
}

// approval walks a command, and stops at the first thing that allow rules do not account for.
type approval struct {
	*matcher
	command string
	covered cover
	spare   *Rule    // a rule that matched a part which needed none
	dirs    []string // every folder that the shell may be in; nil once that is unknown
}

// setting is what surrounds a simple command.
type setting struct {
	fed         bool // something writes to its standard input
	substituted bool // its output becomes part of another command
}

func (a *approval) statements(list []*syntax.Stmt, in setting) bool {
	for _, stmt := range list {
		if !a.statement(stmt, in) {
			return false
		}
	}
	return true
}

func (a *approval) statement(stmt *syntax.Stmt, in setting) bool {
	for _, redirect := range stmt.Redirs {
		if !a.expansions(redirect) || !a.redirect(redirect, &in) {
			return false
		}
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		return a.expansions(cmd) && a.call(cmd, in)
	case *syntax.BinaryCmd:
		right := in
		right.fed = in.fed || cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
		return a.statement(cmd.X, in) && a.statement(cmd.Y, right)
	case *syntax.Subshell:
		return a.statements(cmd.Stmts, in)
	case *syntax.Block:
		return a.statements(cmd.Stmts, in)
	case *syntax.TimeClause:
		return cmd.Stmt != nil && a.statement(cmd.Stmt, in)
	case *syntax.IfClause:
		return a.branches(cmd, in)
	case *syntax.ForClause:
		return a.loop(cmd, in)
	case *syntax.DeclClause:
		return a.expansions(cmd) && a.covered.add(a.ruleFor([]string{sourceOf(a.command, cmd)}, true))
	}
	return false
}

func (a *approval) branches(clause *syntax.IfClause, in setting) bool {
	return clause == nil || a.statements(clause.Cond, in) && a.statements(clause.Then, in) && a.branches(clause.Else, in)
}

// loop refuses a variable in capitals, such as PATH, which may change what the commands in the loop do.
func (a *approval) loop(clause *syntax.ForClause, in setting) bool {
	loop, ok := clause.Loop.(*syntax.WordIter)
	a.covered.loose = true
	return ok && loop.Name.Value == strings.ToLower(loop.Name.Value) && a.expansions(loop) && a.statements(clause.Do, in)
}

// expansions checks what the shell would run or assign while expanding a node's words.
func (a *approval) expansions(node syntax.Node) bool {
	ok := true
	syntax.Walk(node, func(node syntax.Node) bool {
		if !ok {
			return false
		}
		switch node := node.(type) {
		case *syntax.CmdSubst:
			ok = a.statements(node.Stmts, setting{substituted: true})
			return false
		case *syntax.ProcSubst:
			ok = a.statements(node.Stmts, setting{substituted: true, fed: true})
			return false
		case *syntax.ParamExp:
			ok = node.Param != nil && (node.Short || sourceOf(a.command, node) == "${"+node.Param.Value+"}")
		case *syntax.Assign:
			ok = node.Index == nil && node.Array == nil
		case *syntax.ArithmExp, *syntax.ExtGlob:
			ok = false
		}
		return ok
	})
	return ok
}

func (a *approval) redirect(redirect *syntax.Redirect, in *setting) bool {
	if redirect.N != nil && !isNumber(redirect.N.Value) {
		return false // {NAME}>file assigns a variable
	}
	target, computed := unquote(a.command, redirect.Word.Parts, false)
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		in.fed = true
		return true
	case syntax.DplIn, syntax.DplOut:
		if target == "-" || isNumber(target) {
			return true
		}
	}
	if target == "/dev/null" || target == "/dev/stdout" || target == "/dev/stderr" {
		return true
	}
	in.fed = in.fed || redirect.Op == syntax.RdrIn || redirect.Op == syntax.RdrInOut
	a.covered.loose = true
	return !computed && a.staysInProject(target)
}

// staysInProject reports whether a path that the command names is in the project, wherever the shell may be.
func (a *approval) staysInProject(file string) bool {
	if strings.HasPrefix(file, "~") || a.dirs == nil {
		return false
	}
	for _, dir := range a.dirs {
		full := filepath.Join(dir, file)
		if workspace.IsRooted(file) {
			full = filepath.Clean(file)
		}
		leaves := func(p action.Path) bool { return p.Given == full && !a.inProject(p.Real) }
		if !a.inProject(full) || !a.inProject(a.resolve(full)) ||
			slices.ContainsFunc(a.Reads, leaves) || slices.ContainsFunc(a.Writes, leaves) {
			return false
		}
	}
	return true
}

func (a *approval) call(call *syntax.CallExpr, in setting) bool {
	w := wordsOf(a.command, call.Args)
	layers := unwrapped(w)
	inner := layers[len(layers)-1]
	if len(inner.unquoted) == 0 || inner.computed[0] {
		return false
	}
	program := path.Base(inner.unquoted[0])
	byXargs := slices.Contains(w.unquoted[:len(w.unquoted)-len(inner.unquoted)], "xargs")
	if in.fed && isInterpreter(program) || program == "tee" && (byXargs || !a.operandsStay(inner)) {
		return false
	}
	stays := !among("cd pushd popd", program) || a.changeDir(inner)

	var texts []string
	harmlessEnv := !slices.ContainsFunc(call.Assigns, func(assign *syntax.Assign) bool { return !harmlessVariable(assign.Name.Value) })
	if harmlessEnv {
		texts = spellingsOf(layers)
	}
	if len(call.Assigns) > 0 {
		texts = append(texts, sourceOf(a.command, call))
	}
	rule, exact := a.ruleFor(texts, !needsExactRule(inner))
	exact = exact && !in.fed && !byXargs

	if !exact && harmlessEnv && stays && !byXargs && !in.substituted && a.spares(inner, rule) {
		return true
	}
	return a.covered.add(rule, exact)
}

// spares lets a command that only looks at the project pass with no rule. The rule that matches it may be nil.
func (a *approval) spares(w words, rule *Rule) bool {
	ok, opensFiles := a.readOnly(w)
	if !ok || rule != nil && opensFiles {
		return false
	}
	a.covered.loose = a.covered.loose || opensFiles
	a.spare = cmp.Or(a.spare, rule)
	return true
}

// spellingsOf gives each layer as it is written, and without its quotes if they join no words.
func spellingsOf(layers []words) (texts []string) {
	for _, layer := range layers {
		texts = append(texts, strings.Join(layer.written, " "))
		if !slices.ContainsFunc(layer.unquoted, func(word string) bool { return word == "" || strings.ContainsAny(word, " \t\n") }) {
			texts = append(texts, strings.Join(layer.unquoted, " "))
		}
	}
	return texts
}

// unwrapped returns the command, then what is left as each transparent wrapper comes off.
func unwrapped(w words) []words {
	layers := []words{w}
	for len(w.unquoted) > 0 && len(layers) < deepestWrapping {
		start, transparent := unwrap(w.unquoted)
		if !transparent || slices.Contains(w.computed[:start], true) {
			break
		}
		w = w.from(start)
		layers = append(layers, w)
	}
	return layers
}

// ruleFor finds the rule that covers any of a simple command's spellings.
func (a *approval) ruleFor(texts []string, wildcards bool) (*Rule, bool) {
	return a.best(func(r *Rule) (bool, bool) {
		if r.family != bash || r.spec == "" {
			return false, false
		}
		star := firstStar(r.spec)
		return (star < 0 || wildcards) && slices.ContainsFunc(texts, func(text string) bool {
			// "ls*" covers lsof, but neither "ls=1 rm" nor "ls/../rm".
			first, _, _ := strings.Cut(text, " ")
			return commandMatches(r.spec, text) && (star < 0 || star >= len(first) || !strings.ContainsAny(first[star:], "=/"))
		}), star < 0
	})
}

// changeDir notes where the shell may go, and reports whether that is in the project.
func (a *approval) changeDir(w words) bool {
	const mostDirs = 16
	if len(w.unquoted) != 2 || w.computed[1] || strings.HasPrefix(w.unquoted[1], "-") || len(a.dirs) > mostDirs ||
		w.unquoted[0] != "cd" || !a.staysInProject(w.unquoted[1]) {
		a.dirs = nil
		return false
	}
	if target := w.unquoted[1]; workspace.IsRooted(target) {
		a.dirs = append(a.dirs, target)
	} else {
		for _, dir := range a.dirs {
			a.dirs = append(a.dirs, filepath.Join(dir, target))
		}
	}
	return true
}

// needsExactRule reports whether the command runs or deletes things that a rule about its program does not have in mind.
func needsExactRule(w words) bool {
	if among("watch setsid ionice flock", path.Base(w.unquoted[0])) { // as in Claude Code
		return true
	}
	_, args := catalog.Read(w.unquoted)
	return args.ReadBy("find") && (doesMore(args) || slices.Contains(w.computed, true))
}

// harmlessVariable reports whether a variable only tunes output or a build, and cannot choose code to run.
func harmlessVariable(name string) bool {
	switch name {
	case "NODE_ENV", "CI", "NO_COLOR", "FORCE_COLOR", "TERM", "COLUMNS", "LANG", "LC_ALL", "LC_CTYPE", "LC_COLLATE", "TZ",
		"GOOS", "GOARCH", "CGO_ENABLED", "GO111MODULE", "RUST_LOG", "RUST_BACKTRACE", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE":
		return true
	}
	return false
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
