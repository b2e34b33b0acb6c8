package action

// Form is the shape of a tool's arguments.
type Form int

// The forms, each with the keys of ToolSpec that it reads.
const (
	Reviewed      Form = iota // nothing: it is judged by its name and input, as an unknown tool is
	DoesNothing               // nothing
	Runs                      // the command in Text, in the folder Path, left running if Background is true
	Writes                    // New over the file Path
	Replaces                  // Old with New in the file Path, or each such pair in the list Edits
	Removes                   // the file Path
	Patches                   // the files that the patch in Text names
	Reads                     // the files Path
	Lists                     // the folders Path
	Globs                     // the names that match the patterns Text in the folders Path
	ReadsGlobs                // the files that match them
	Searches                  // for Text in the folders Path, in the files that match Glob
	Fetches                   // the URL Text
	SearchesWeb               // for Text
	HandsOff                  // all that is under the keys Text, to the agent Delegate
	ReadsResource             // from the MCP server Text
)

// Words is one name, or several with spaces between them. As the key of an argument, it lists the spellings.
type Words string

// ToolSpec says what calls of some of a host's own tools do, and where their arguments are.
type ToolSpec struct {
	Names Words
	// When narrows it to calls that give the argument "key", or in which "key=value". The first that fits counts.
	When string
	Form Form

	Text, Path, Old, New, Edits, Glob, Delegate, Background Words
	// About are the arguments in which the agent describes or justifies the call. No model is shown them.
	About Words

	OmitsEmpty bool   // Old and New may be left out when they are empty
	Language   string // as in Action
	Fed        bool   // as in Action
}
