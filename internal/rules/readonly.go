package rules

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
)

// readOnly reports whether a command plainly changes nothing and looks only at the project, so that it needs no
// rule of its own, and whether it shows what files hold. It errs towards no, which only leaves the call to review.
func (a *approval) readOnly(w words) (ok, opensFiles bool) {
	if w.unquoted[0] == "cd" {
		return true, false
	}
	_, args := catalog.Read(w.unquoted)
	name := strings.Join(append(w.unquoted[:1:1], args.Subcommand...), " ")
	switch {
	case !catalog.LookingCommands.Has(name) || len(args.Subcommand) > 0 && args.Leading > 0 || doesMore(args):
		return false, false
	case args.ReadBy("echo"):
		return true, strings.Contains(strings.ReplaceAll(strings.Join(w.unquoted, " "), "$?", ""), "$")
	case args.Does(effect.Read):
		return true, false
	}
	return a.operandsStay(w), showsFiles(args)
}

// doesMore reports whether a program that looks is told to write, delete or run something as well.
func doesMore(args catalog.Args) bool {
	acting := []catalog.Role{catalog.Writes, catalog.Edits, catalog.Output, catalog.Removes, catalog.Runs, catalog.Unread, catalog.Last}
	return slices.ContainsFunc(acting, func(role catalog.Role) bool { return args.Is(role) || len(args.All(role)) > 0 }) ||
		args.ReadBy("find") && args.Has("-delete") || len(args.Undeclared) > 0 && args.Tolerance != catalog.StillKnown
}

func showsFiles(args catalog.Args) bool {
	if args.ReadBy("search") {
		return len(args.Operands) > 1 || len(args.Operands) > 0 && args.Is(catalog.Pattern) || args.Is(catalog.Reads) ||
			args.Has("-r", "-R", "-d", "--recursive", "--dereference-recursive", "--directories")
	}
	return args.Param("shows") == "files" || args.ReadBy("print") && args.Param("files") != "none" && len(args.Operands) > 0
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
