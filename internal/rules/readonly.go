package rules

import (
	"slices"
	"strings"
)

// readOnly reports whether a command plainly changes nothing and looks only at the project, so that it needs no
// rule of its own, and whether it shows what files hold. It errs towards no, which only leaves the call to review.
func (a *approval) readOnly(w words) (ok, opensFiles bool) {
	program, args := w.unquoted[0], w.unquoted[1:]
	switch program {
	case "cd", "pwd", "true", "false", ":", "sleep":
		return true, false
	case "echo":
		return true, slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(strings.ReplaceAll(arg, "$?", ""), "$") })
	}
	if !a.operandsStay(w) {
		return false, false
	}
	var operands int
	for _, arg := range args {
		if !strings.HasPrefix(arg, "-") && !isNumber(arg) {
			operands++
		}
	}
	switch program {
	case "ls", "wc", "which", "stat", "du", "basename", "dirname", "tr":
		return true, false
	case "cat", "head", "tail", "diff", "cut", "nl":
		return true, operands > 0
	case "grep", "egrep", "fgrep":
		return true, operands > 1 || hasFlag(args, "rRfd", "--rec", "--deref", "--file", "--dir") || operands > 0 && hasFlag(args, "e", "--reg")
	case "sort":
		return !hasFlag(args, "oT", "--"), operands > 0
	case "uniq":
		return !slices.ContainsFunc(args, func(arg string) bool { return arg == "-" || arg == "--" || !strings.HasPrefix(arg, "-") }), false
	case "find":
		return !slices.ContainsFunc(args, findActs), false
	case "git":
		if len(args) == 0 || hasFlag(args, "", "--ou", "--ext", "--textconv") {
			return false, false
		}
		switch args[0] {
		case "status", "rev-parse", "ls-files":
			return true, false
		case "log", "diff", "show", "blame":
			return true, args[0] != "log"
		}
	}
	return false, false
}

// operandsStay reports whether every argument, were it a path, is known to be in the project.
func (a *approval) operandsStay(w words) bool {
	for i, arg := range w.unquoted[1:] {
		isFlag := strings.HasPrefix(arg, "-")
		if w.computed[i+1] || isFlag && (strings.ContainsAny(arg, "/~") || strings.Contains(arg, "..")) ||
			!isFlag && arg != "/dev/null" && !a.staysInProject(arg) {
			return false
		}
	}
	return true
}

// hasFlag looks for any of the letters among short flags, and for long flags by their beginnings.
func hasFlag(args []string, letters string, long ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		if strings.HasPrefix(arg, "--") {
			return slices.ContainsFunc(long, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
		}
		return strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, letters)
	})
}

func findActs(arg string) bool {
	switch arg {
	case "-exec", "-execdir", "-ok", "-okdir", "-delete", "-fls", "-fprint", "-fprint0", "-fprintf":
		return true
	}
	return false
}
