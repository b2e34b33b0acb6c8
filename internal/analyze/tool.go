package analyze

import (
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/resolve"
)

func (d *dispatcher) tool(at resolve.Site) { at.Do(op.NotUnderstood{Why: "the tool is not read"}) }
