//go:build !next

package analyze

import (
	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/old"
)

// Action returns the effects of an action.
func Action(s Surroundings, act action.Action) Result { return old.Action(s, act) }
