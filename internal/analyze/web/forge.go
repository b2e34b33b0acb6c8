package web

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// callForge reads a request to the API of a forge, in the repository that its path names or else in the project's.
func callForge(in op.Invocation) []op.Op {
	route := in.Operand(0).Text
	if strings.Contains(route, "://") {
		route = workspace.ParseAddress(route).Path
	}
	route, _, _ = strings.Cut(strings.Trim(route, "/"), "?")
	parts := bodyOf(in)
	act := op.Act{Certainty: effect.Known, Lands: catalog.OnForge, Sends: op.Join(parts)}
	if segments := strings.Split(route, "/"); len(segments) > 2 && segments[0] == "repos" {
		act.Scopes = []op.Scope{{Name: shell.Word{Text: segments[1] + "/" + segments[2]}, Role: catalog.Scope}}
		route = strings.Join(segments[3:], "/")
	}
	method, body := strings.ToUpper(in.One(catalog.Method).Text), withTexts(in, parts)
	if route == "graphql" {
		return op.One(graphQL(act, body))
	}
	if method == "GET" || method == "HEAD" || method == "" && len(parts) == 0 {
		return op.One(reading(act))
	}
	if discusses(route) && method != "DELETE" && !strings.Contains(body, "APPROVE") {
		act.Act, act.Operation = effect.Propose, "comment"
		if route == "pulls" || route == "issues" {
			act.Operation = "create"
		}
		return op.One(act)
	}
	call := readRoute(method, route, body)
	act.Act, act.Operation, act.Aggravations = call.Act, call.Operation, call.Aggravations
	switch {
	case strings.Contains(body, "APPROVE"):
		act.Act, act.Operation = effect.Approve, ""
	case route == "" && len(act.Scopes) > 0:
		act.Things = []op.Thing{{Kind: effect.Resource, Name: act.Scopes[0].Name, Noun: "repository"}}
	default:
		act.Things = []op.Thing{call.Thing}
	}
	return op.One(act)
}

func reading(act op.Act) op.Act {
	act.Act, act.Sends = effect.Read, shell.Word{}
	return act
}

func discusses(route string) bool {
	return route == "pulls" || route == "issues" || !strings.HasPrefix(route, "contents/") && !strings.HasPrefix(route, "branches/") &&
		catalog.DiscussionWords.HasAny(catalog.Pieces(route)) && !strings.HasSuffix(route, "/dismissals")
}

// withTexts returns the text of a body, with that of the files in it.
func withTexts(in op.Invocation, parts []shell.Word) string {
	texts := shell.Texts(parts)
	for i, part := range parts {
		if name, holds := part.Marked(op.MarkContent); holds {
			if file := in.Disk.Open(in.Dir, shell.Word{Text: name}); file.Err == nil {
				texts[i] = strings.Replace(part.Text, shell.Hole, file.Text.Text, 1)
			}
		}
	}
	return strings.Join(texts, "\n")
}

// graphQL reads a query, or a mutation by the names of its fields.
func graphQL(act op.Act, body string) op.Act {
	_, mutation, mutates := strings.Cut(body, "mutation")
	if !mutates && strings.Contains(body, "{") {
		return reading(act)
	}
	act.Act, act.Operation = effect.Propose, "comment"
	_, fields, _ := strings.Cut(mutation, "{")
	calls := strings.Split(fields, "(input")
	if len(calls) == 1 {
		act.Act, act.Operation, act.Certainty = effect.Change, "", effect.NotUnderstood
	}
	for _, before := range calls[:len(calls)-1] {
		field := strings.TrimSpace(before)
		field = field[strings.LastIndexAny(field, " \t\n:{}")+1:]
		if words := catalog.Pieces(field); !catalog.DiscussionWords.HasAny(words) || slices.Contains(words, "delete") {
			call := readRoute("POST", field, "")
			act.Act, act.Operation, act.Things = call.Act, call.Operation, []op.Thing{call.Thing}
		}
	}
	return act
}
