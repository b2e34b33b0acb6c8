package action

import "slices"

// Profile is what the gate needs to know about one host. The gate is given every host's profile, since an
// agent on one host can reach the files and the command line of another.
//
// Paths are doublestar patterns with forward slashes. One that starts with "~/" or "/" is anchored there;
// any other matches at any depth.
type Profile struct {
	Name  string // as in "gardefou hook NAME"
	Title string // as people call it

	// Instructions are the files that the host loads as the user's standing instructions. One that is not
	// anchored is sought in the project, in each of its parents, and in a subfolder that an action touches.
	Instructions []string
	// Imports says that "@path" in such a file loads another.
	Imports bool
	// Prompts are the files that hold slash commands, skills and agent definitions.
	Prompts []string
	// Settings are the files that register hooks or set permissions.
	Settings []string
	// Loosening are the keys and values in those files that switch hooks off or widen permissions.
	Loosening []string
	// Unhooking are those of them, in lower case, that can switch the gate's hook off without having "hook" in their name.
	Unhooking []string
	// Protected are the host's other files, whose edits are always reviewed.
	Protected []string
	// Transcripts are the host's records of what the user said. No agent may change them.
	Transcripts []string
	// Credentials are the host's own keys and tokens.
	Credentials []string
	// Notes are the agent's own plans and memory, and WorkAreas its worktrees. Both beat Protected.
	Notes, WorkAreas []string

	// Tools are the host's own. Any other is reviewed by its name and input.
	Tools []ToolSpec

	CLI CLI
}

// Loading returns the profile of a run whose settings name more instructions files.
func (p *Profile) Loading(patterns ...string) *Profile {
	if len(patterns) == 0 {
		return p
	}
	more := *p
	more.Instructions = slices.Concat(p.Instructions, patterns)
	return &more
}

// CLI describes how the host is launched from a shell.
type CLI struct {
	Programs    []string // its executables and npm packages
	Harmless    []string // leading subcommands, such as "mcp list", that start no agent and change nothing
	Configures  []string // leading subcommands that change its settings
	Unguarded   []string // flags, or "flag=pattern", that skip its permission prompts
	HooksOff    []string // flags, or "flag=pattern", that can start it without the user's hooks
	HooksOffEnv []string // variables that do the same
}
