package op

import "github.com/gardefou/gardefou/internal/shell"

// Read reads a file or a folder. A relative path, here and below, starts in the command's folder, and may be a pattern.
type Read struct {
	operation
	Path  shell.Word
	Names bool // it learns only names and sizes
	Shows bool // it yields the content
	// Seeks is what it searches for in the text or the names of files.
	Seeks string
}

// List yields the paths under a folder whose names match a pattern, without saying which they are.
type List struct {
	operation
	Folder  shell.Word
	Pattern string
	Tracked bool // only files that git tracks
}

// Mode says what a write does to the text that is there.
type Mode int

// The modes.
const (
	Replace Mode = iota // Content becomes the whole file
	Append              // Content is added
	Edit                // Content takes the place of Old; the rest stays
	Touch               // the file or folder is made if it is missing, and no text changes
)

// Write writes a file.
type Write struct {
	operation
	Path    shell.Word
	Mode    Mode
	Content shell.Word // shell.Opaque if it is not known
	Old     string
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
	Keeps bool // it overwrites nothing
}

// Permit changes who may read, write or run files.
type Permit struct {
	operation
	Paths []shell.Word
	Mode  string // as chmod takes it; empty for a change of owner or of other attributes
}

// AtStake is a word that was given to a call which is not modelled. If it names something that could be lost or
// leaked, the call is not understood; otherwise it has no effect.
type AtStake struct {
	operation
	Call string
	Word shell.Word
}
