package op

import "github.com/gardefou/gardefou/internal/shell"

// Read reads a file or a folder. A relative path, here and below, starts in the command's folder, and may be a pattern.
type Read struct {
	operation
	Path    shell.Word
	Names   bool // it learns only names and sizes
	Shows   bool // it yields the content
	Filters bool // what it yields is only made from the content
	// Seeks is what it searches for in the text or the names of files.
	Seeks string
}

// List yields the paths under a folder whose names match a pattern, without saying which they are.
type List struct {
	operation
	Folder  shell.Word
	Pattern string
	Tracked bool // only files that git tracks
	Bare    bool // a folder's entries come without its path
}

// Mode says what a write does to the text that is there.
type Mode int

// The modes.
const (
	Replace Mode = iota // Content becomes the whole file
	Append              // Content is added
	Edit                // Content takes the place of Old; the rest stays
	Rewrite             // the file is changed in place, and Old and Content are at most hints of how
	Touch               // the file or folder is made if it is missing, and no text changes
)

// Write writes a file.
type Write struct {
	operation
	Path    shell.Word
	Mode    Mode
	Content shell.Word // shell.Opaque if it is not known
	Old     string
	Result  string // the whole text after a Rewrite, if that is known
	// Excludes holds the patterns, joined by "|", of the files that are left out of folders in Content.
	Excludes string
}

// Remove deletes files and folders.
type Remove struct {
	operation
	Paths []shell.Word
}

// Copy copies, moves or links files. To is the folder that gets them if it is one, if it ends in a slash, or if there are several.
type Copy struct {
	operation
	From  []shell.Word
	To    shell.Word
	Moves bool
	Links bool
	Hard  bool // the links are hard ones
	Keeps bool // it overwrites nothing
	Onto  bool // To takes the place of the source, even if it is a folder
	// Host is the machine that the files come from, if not this one. From then holds only their names.
	Host string
}

// Permit changes who may read, write or run files.
type Permit struct {
	operation
	Paths     []shell.Word
	Mode      string // as chmod takes it; empty for a change of owner or of other attributes
	Recursive bool
}

// Unpack unpacks an archive into a folder.
type Unpack struct {
	operation
	Archive, Into shell.Word
}

// Temporary makes a temporary file or folder, and yields its path.
type Temporary struct{ operation }

// AtStake is a word that was given to a call which is not modelled. If it names something that could be lost or
// leaked, the call is not understood; otherwise it has no effect.
type AtStake struct {
	operation
	Call string
	Word shell.Word
}

// ToolPath reads a path as a host's file tools do.
func ToolPath(text, home string) shell.Word {
	if text == "~" || len(text) > 1 && text[:2] == "~/" {
		text = home + text[1:]
	}
	return shell.Word{Text: text}
}
