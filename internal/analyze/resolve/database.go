package resolve

import (
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/effect"
)

// database works out which database a command reaches.
func (s Site) database(op.Connection) (effect.Place, []effect.Target) { return effect.Outside, nil }
