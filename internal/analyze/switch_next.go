//go:build next

package analyze

import "github.com/gardefou/gardefou/internal/action"

// Action returns the effects of an action.
func Action(s Surroundings, act action.Action) Result { return Next(s, act) }
