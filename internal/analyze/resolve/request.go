package resolve

import (
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/shell"
)

func (s Site) request(op.Request) shell.Word {
	s.unreadable("the request is not read")
	return shell.Opaque()
}
