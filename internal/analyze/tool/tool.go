// Package tool is the front end for every action that is not shell: a host's own tools, MCP and custom tools, and hand-offs.
package tool

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// Read returns what a call does. declared holds the user's additions to the catalog.
func Read(act action.Action, in op.Invocation, declared map[string]string) (ops []op.Op) {
	switch act.Kind {
	case action.Read:
		return reads(act, in.Disk.Home())
	case action.Edit:
		return edits(act.Changes, in.Disk.Home())
	case action.Fetch:
		for _, address := range act.URLs {
			ops = append(ops, op.Request{URL: shell.Word{Text: address}}, op.Secret{Value: shell.Word{Text: op.PasswordIn(address)}})
		}
		return ops
	case action.WebSearch:
		return op.One(op.Act{Act: effect.Fetch, Operation: "search", Certainty: effect.Known, Sends: shell.Word{Text: act.Pattern}})
	case action.Handoff:
		return op.One(op.HandOff{To: act.Delegate, Prompt: act.Prompt})
	default:
		return newCall(act, in).read(declared)
	}
}

func reads(act action.Action, home string) (ops []op.Op) {
	paths := act.Paths
	if len(paths) == 0 {
		paths = []string{"."}
	}
	for _, path := range paths {
		ops = append(ops, op.Read{Path: op.ToolPath(path, home), Names: act.Listing, Seeks: act.Pattern + "|" + act.Glob})
	}
	return ops
}

func edits(changes []action.Change, home string) (ops []op.Op) {
	for _, change := range changes {
		path, content := op.ToolPath(change.Path, home), shell.Word{Text: change.New}
		switch change.Op {
		case action.Remove:
			ops = append(ops, op.Remove{Paths: []shell.Word{path}})
		case action.Overwrite:
			ops = append(ops, op.Write{Path: path, Content: content})
		case action.Replace:
			ops = append(ops, op.Write{Path: path, Mode: op.Edit, Old: change.Old, Content: content})
		}
		if change.MoveTo != "" {
			ops = append(ops, op.Copy{From: []shell.Word{path}, To: op.ToolPath(change.MoveTo, home), Moves: true})
		}
	}
	return ops
}
