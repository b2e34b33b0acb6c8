package analyze

import (
	"github.com/gardefou/gardefou/internal/analyze/argv"
	"github.com/gardefou/gardefou/internal/analyze/code"
	"github.com/gardefou/gardefou/internal/analyze/git"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/sql"
	"github.com/gardefou/gardefou/internal/analyze/tasks"
	"github.com/gardefou/gardefou/internal/analyze/utility"
	"github.com/gardefou/gardefou/internal/analyze/web"
	"github.com/gardefou/gardefou/internal/analyze/windows"
)

// frontEnds returns every front end, by package.
func frontEnds() [][]op.FrontEnd {
	return [][]op.FrontEnd{
		argv.FrontEnds,
		code.FrontEnds,
		git.FrontEnds,
		sql.FrontEnds,
		tasks.FrontEnds,
		utility.FrontEnds,
		web.FrontEnds,
		windows.FrontEnds,
	}
}

// read has the front end of a name read a command. A command of which it says nothing is not understood.
func read(name string, in op.Invocation) (ops []op.Op) {
	for _, group := range frontEnds() {
		for _, frontEnd := range group {
			if frontEnd.Name == name {
				ops = frontEnd.Read(in)
			}
		}
	}
	if len(ops) == 0 {
		return op.One(argv.Unknown(in))
	}
	return ops
}
