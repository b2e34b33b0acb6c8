package web

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/argv"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// Routed returns a request with what its method and its path say that it does.
func Routed(r op.Request) op.Request {
	route, _, _ := strings.Cut(workspace.ParseAddress(r.URL.Text).Path, "?")
	r.Route = readRoute(r.Method, route, r.Body.Text)
	return r
}

// readRoute reads a request to an API whose paths are nouns, names and verbs.
func readRoute(method, route, body string) op.Route {
	segments := strings.Split(strings.Trim(route, "/"), "/")
	words := catalog.Pieces(strings.Join(segments[max(len(segments)-3, 0):], " "))
	r := op.Route{Act: effect.Change, Operation: "update"}
	if method == "POST" || method == "" {
		r.Operation = "create"
	}
	for _, word := range words {
		if act, strong := catalog.Verb(word); strong && act != effect.Read && act != effect.Run && act != effect.Fetch {
			r.Act, r.Operation = act, word
		}
	}
	if method == "DELETE" {
		r.Act, r.Operation = effect.Delete, "delete"
	}
	if refined, _ := argv.ReadName(r.Operation + " " + strings.Join(words, " ")); refined != effect.Unknown {
		r.Act = refined
	}
	if r.Operation == string(r.Act) {
		r.Operation = ""
	}
	if r.Act == effect.Grant && slices.ContainsFunc(catalog.Pieces(body[:min(len(body), 300)]), catalog.PrivilegedWords.Has) {
		r.Aggravations = []effect.Aggravation{effect.Privileged}
	}
	leaf := segments[len(segments)-1]
	r.Thing = op.Thing{Kind: effect.Resource, Name: shell.Word{Text: leaf, Open: strings.Contains(leaf, "$")}}
	if len(segments) > 1 {
		r.Thing.Aliases = []string{strings.Join(segments[len(segments)-2:], "/")}
	}
	return r
}
