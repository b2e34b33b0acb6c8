package powershell

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

// scope is the state in which two branches may differ.
type scope struct {
	dir    string
	dirs   []string // the stack of Push-Location
	astray bool
	// vars holds variables, and under "env:", "function:" and "alias:" what PowerShell keeps on those drives.
	vars map[string]value
}

func (s scope) clone() scope {
	s.vars, s.dirs = maps.Clone(s.vars), slices.Clone(s.dirs)
	return s
}

// merge folds in the scope that another branch ended with.
func (s *scope) merge(other scope) {
	if s.dir != other.dir {
		s.dir = ""
	}
	if !slices.Equal(s.dirs, other.dirs) {
		s.dirs = nil
	}
	s.astray = s.astray || other.astray
	for name, ours := range s.vars {
		if theirs, both := other.vars[name]; !both || theirs.assumed {
			s.vars[name] = ours.doubted()
		}
	}
	for name, theirs := range other.vars {
		if ours, both := s.vars[name]; !both {
			s.vars[name] = theirs.doubted()
		} else if !ours.same(theirs) {
			s.vars[name] = either(ours, theirs)
		}
	}
}

// either is the value of a variable that two branches left unlike. Where one left it empty, so may a path be that is made of it.
func either(a, b value) value {
	const most = 32
	if both := slices.Concat(a.variants(), b.variants()); len(both) <= most && !slices.ContainsFunc(both, isSingle) {
		return holding(choiceShape, both)
	}
	if a.shape == nullShape && b.shape == textShape && !b.Open || b.shape == nullShape && a.shape == textShape && !a.Open {
		return holding(choiceShape, []value{a, b})
	}
	return oneOf(a, b)
}

// perhaps reads something that may or may not run.
func (in *interpreter) perhaps(read func() value) value {
	in.afford(shell.Cost{Words: len(in.vars) / 8})
	skipped := in.clone()
	out := read()
	in.merge(skipped)
	return oneOf(out)
}

// unscoped returns a variable's name without a scope such as "script:", and whether that scope is beyond the function.
func unscoped(name string) (key string, outer bool) {
	if prefix, rest, scoped := strings.Cut(name, ":"); scoped && listed(" global script local private using variable ", prefix) {
		return rest, prefix == "global" || prefix == "script"
	}
	return name, strings.HasPrefix(name, "env:")
}

func (in *interpreter) variable(name string) value {
	key, _ := unscoped(name)
	switch key {
	case "true", "false":
		return boolean(key == "true")
	case "null":
		return value{}
	case "psitem":
		key = "_"
	}
	if in.vague != nil { // the shell that passed the text on may have put something else in its place
		return unknown(in.vars[key], textual(*in.vague))
	}
	if v, set := in.vars[key]; set {
		in.afford(shell.Cost{Bytes: v.size})
		return v
	}
	if variable, inEnvironment := strings.CutPrefix(key, "env:"); inEnvironment {
		return in.environmentVariable(variable)
	}
	if strings.Contains(key, ":") { // ${C:\file} is the file's content
		return printed(in.machine.Input(in.dir, in.path(literal(key))))
	}
	return in.automatic(key)
}

func (in *interpreter) environmentVariable(name string) value {
	name = strings.ToUpper(name)
	if word, set := in.inherited[name]; set {
		return textual(word)
	}
	return textual(in.machine.Variable(name)).doubted()
}

// automatic returns a variable that the text did not set. It may be left from an earlier command, so few are known.
func (in *interpreter) automatic(name string) value {
	switch {
	case name == "home":
		return textual(in.machine.Variable("HOME"))
	case name == "profile":
		return textual(in.machine.Variable("HOME").Plus(shell.Word{Text: "/Documents/PowerShell/Microsoft.PowerShell_profile.ps1"}))
	case name == "pwd" && in.dir != "":
		return literal(filepath.ToSlash(in.dir)).doubted()
	case name == "psscriptroot" && in.file != "":
		return literal(path.Dir(in.file)).doubted()
	case (name == "pscommandpath" || name == "myinvocation") && in.file != "":
		return literal(in.file).doubted()
	case name == "pid":
		return literal("00000").doubted()
	}
	return textual(shell.Word{Text: "$" + name, Open: true})
}

// set assigns to a variable. In a function it is the function's own, unless its name says otherwise.
func (in *interpreter) set(name string, v value) {
	key, outer := unscoped(name)
	drive, _, onDrive := strings.Cut(key, ":")
	switch {
	case key == "null":
		return
	case key == "home" || key == "pid": // the assignment fails, and the script goes on with the user's home folder
		return
	case onDrive && !listed(" env function alias ", drive):
		in.machine.Output(in.dir, in.path(literal(key)), v.lines(), false)
		return
	case key == "psdefaultparametervalues":
		in.setDefaults(v)
	}
	if outer {
		for _, hidden := range in.shadowed {
			if before, hides := hidden[key]; hides {
				hidden[key] = new(either(*cmp.Or(before, &v), v))
			}
		}
	} else {
		in.shadow(key)
	}
	in.vars[key] = v
}

// setDefaults accepts defaults for the parameters that change nothing about what a cmdlet does.
func (in *interpreter) setDefaults(defaults value) {
	harmless := defaults.shape == tableShape
	for _, key := range defaults.keys {
		_, parameter, _ := strings.Cut(strings.ToLower(key), ":")
		harmless = harmless && listed(" encoding erroraction warningaction verbose usebasicparsing width ", parameter)
	}
	if !harmless {
		in.machine.Unreadable("it gives cmdlets default parameters")
	}
}

// shadow makes a variable local to the function being read, if there is one.
func (in *interpreter) shadow(key string) {
	if last := len(in.shadowed) - 1; last >= 0 {
		if _, already := in.shadowed[last][key]; !already {
			in.shadowed[last][key] = nil
			if before, set := in.vars[key]; set {
				in.shadowed[last][key] = &before
			}
		}
	}
}

// child starts a scope of its own, and returns the function that ends it.
func (in *interpreter) child() func() {
	in.shadowed = append(in.shadowed, map[string]*value{})
	return func() {
		last := len(in.shadowed) - 1
		for key, before := range in.shadowed[last] {
			if delete(in.vars, key); before != nil {
				in.vars[key] = *before
			}
		}
		in.shadowed = in.shadowed[:last]
	}
}

// with reads something while an automatic variable such as $_ has a value.
func (in *interpreter) with(name string, v value, read func() value) value {
	before, set := in.vars[name]
	in.vars[name] = v
	out := read()
	if delete(in.vars, name); set {
		in.vars[name] = before
	}
	return out
}

// environment returns the variables that a program would be started with. Windows ignores their case.
func (in *interpreter) environment() map[string]shell.Word {
	env, copied := in.inherited, false
	for key, v := range in.vars {
		if name, exported := strings.CutPrefix(key, "env:"); exported {
			if !copied {
				env, copied = maps.Collect(maps.All(env)), true
			}
			env[strings.ToUpper(name)] = v.word()
		}
	}
	return env
}
