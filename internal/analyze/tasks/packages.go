package tasks

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// runPackage runs the program of a package, which is fetched if it is not installed.
func runPackage(in op.Invocation) (ops []op.Op) {
	words := slices.Clone(in.Rest)
	switch at := slices.Index(shell.Texts(words), "--"); {
	case at > 0 && in.AfterDashes < 0 && in.Meaning.Param("after") != "":
		words = words[at+1:]
	case at == 1, at > 1 && in.Meaning.Param("prefix") != "":
		words = slices.Delete(words, at, at+1)
	}
	if len(words) == 0 {
		if in.Is(catalog.Runs) {
			return op.One(op.Inert{})
		}
		return op.One(op.NotUnderstood{Why: "it opens a shell, and what is typed into that is not seen"})
	}
	if sources := in.All(catalog.Registry); len(sources) > 0 || strings.Contains(words[0].Text, ":") || hasRegistry(in.Env) {
		ops = append(ops, op.Act{Act: effect.Install, Certainty: effect.Known, Lands: catalog.Place(effect.Project), Sources: sources,
			Things: []op.Thing{{Kind: effect.Package, Name: words[0]}}})
	}
	words[0].Text = in.Meaning.Param("prefix") + programOf(words[0].Text)
	return append(ops, op.Exec{Words: words})
}

func hasRegistry(env map[string]shell.Word) bool {
	for name := range env {
		if lower := strings.ToLower(name); strings.HasSuffix(lower, "registry") || strings.HasSuffix(lower, "index_url") {
			return true
		}
	}
	return false
}

// programOf returns the program that a package is likely to bring: its name without a version or a scope, or the
// scope if the name says nothing.
func programOf(pkg string) string {
	if at := strings.IndexAny(pkg[min(len(pkg), 1):], "@=["); at >= 0 {
		pkg = pkg[:at+1]
	}
	scope, name, scoped := strings.Cut(pkg, "/")
	switch {
	case !scoped || !strings.HasPrefix(scope, "@"):
		return pkg
	case name == "cli" || name == "test" || name == "core":
		return scope[1:]
	case catalog.Lookup(name) != nil:
		return name
	}
	return pkg
}
