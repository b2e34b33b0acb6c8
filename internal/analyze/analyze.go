// Package analyze turns an action into effects. It never runs the action or any part of it.
//
// It dispatches: the shell interpreter gives it simple commands, the catalog says which front end reads each, the front end
// answers with operations, and package resolve turns those into effects. What an operation nests comes back here, within
// one budget.
package analyze

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/resolve"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
)

// MaxDepth is how many scripts, tasks and nested shells are looked through, one inside the other.
const MaxDepth = 8

// What an action is analysed in, and what comes of it.
type (
	Surroundings = resolve.Surroundings
	Result       = resolve.Result
)

// dispatcher holds one action's budget.
type dispatcher struct {
	action   action.Action
	budget   shell.Budget
	commands int
}

// Action returns the effects of an action.
func Action(s Surroundings, act action.Action) Result {
	d := &dispatcher{action: act}
	at := resolve.New(s, cmp.Or(act.Dir, s.Workspace.Project), d.nested)
	switch act.Kind {
	case action.Inert:
	case action.Shell:
		d.shellTool(at)
	default:
		d.tool(at)
	}
	return at.Result()
}

func (d *dispatcher) shellTool(at resolve.Site) {
	at.Words = []string{d.action.Command} // for the effects that belong to no simple command
	var output shell.Word
	var exported map[string]shell.Word
	switch language := d.action.Language; {
	case language == "":
		output, exported = shell.Run(&machine{d, at}, d.action.Command, shell.Start{Dir: at.Dir, Shown: true, Budget: &d.budget})
	case isWindowsShell(language):
		output, exported = d.windowsShell(at, op.Code{Language: language, Text: shell.Word{Text: d.action.Command}})
	default:
		at.Do(op.NotUnderstood{Why: language + " is not read"})
	}
	at.Export(exported)
	at.ShowsSecret(output)
}

// Started returns notes on the ids in the output of a call that started something. A long output is about more than that,
// and yields none.
func Started(output string) (notes []history.Note) {
	const brief = 400
	if len(output) > brief {
		return nil
	}
	for word := range strings.FieldsSeq(output) {
		if word = strings.Trim(word, `.,:;"'[]<>()`); len(word) > 2 && strings.ContainsAny(word, "0123456789") {
			notes = append(notes, history.Note{Kind: history.MadeResource, Name: word})
		}
	}
	return notes
}

// ReadsInstructions reports whether an action only reads a file that is meant to instruct the agent.
func ReadsInstructions(s Surroundings, act action.Action) bool {
	if act.Kind != action.Read || len(act.Paths) != 1 || act.Pattern != "" || !strings.HasSuffix(act.Paths[0], ".md") {
		return false
	}
	return resolve.New(s, act.Dir, nil).Instructs(op.ToolPath(act.Paths[0], s.Workspace.Home))
}

// BringsOutsideContent reports whether an action's result is written by people outside the project.
func BringsOutsideContent(act action.Action) bool {
	if act.Kind != action.Shell {
		return act.Kind == action.Fetch || act.Kind == action.WebSearch || act.Kind == action.Tool
	}
	words := strings.FieldsFunc(strings.ToLower(act.Command), func(r rune) bool { return strings.ContainsRune(" \t\n(;|=", r) })
	return slices.ContainsFunc(words, func(word string) bool {
		return catalog.Fits("curl|wget|gh|glab|jira|iwr|irm|invoke-webrequest|invoke-restmethod", strings.TrimSuffix(word, ".exe"))
	})
}
