package analyze

import "github.com/gardefou/gardefou/internal/action"

func (a *analyzer) readTool()           { a.Unreadable("not read yet") }
func (a *analyzer) editTool()           { a.Unreadable("not read yet") }
func (a *analyzer) shellTool(string)    { a.Unreadable("not read yet") }
func (a *analyzer) fetchTool()          { a.Unreadable("not read yet") }
func (a *analyzer) searchTool()         { a.Unreadable("not read yet") }
func (a *analyzer) handOff(_, _ string) { a.Unreadable("not read yet") }
func (a *analyzer) tool()               { a.Unreadable("not read yet") }

// ReadsInstructions reports whether an action only reads a file that is meant to instruct the agent.
func ReadsInstructions(Surroundings, action.Action) bool { return false }

// BringsOutsideContent reports whether an action's result is written by people outside the project.
func BringsOutsideContent(action.Action) bool { return true }
