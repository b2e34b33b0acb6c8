package analyze

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/resolve"
	"github.com/gardefou/gardefou/internal/analyze/tool"
	"github.com/gardefou/gardefou/internal/shell"
)

// tool finds the effects of an action that is not shell.
func (d *dispatcher) tool(at resolve.Site) {
	if d.action.Kind == action.Tool {
		at.Via, at.Words, at.Args = []string{d.action.Tool}, tool.Words(d.action), shell.Words(d.action.Tool)
	}
	at.ShowsSecret(at.Do(tool.Read(d.action, d.invocation(at, d.action.Tool, nil), at.Commands)...))
}

// handOff finds what the commands written in a prompt would do. They are tried apart from the action, which runs none of them.
func (d *dispatcher) handOff(at resolve.Site, o op.HandOff) shell.Word {
	at.Delegates(o.To)
	if at.Depth > 0 {
		return shell.Opaque()
	}
	apart := &dispatcher{action: action.Action{Kind: action.Shell}}
	trial := resolve.New(at.Surroundings, at.Dir, apart.nested)
	for _, command := range tool.CommandsIn(o.Prompt) {
		trial.Do(op.Shell{Text: shell.Word{Text: command}})
	}
	at.HandsOver(trial.Result().Effects)
	return shell.Opaque()
}
