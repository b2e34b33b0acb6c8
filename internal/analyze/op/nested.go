package op

import (
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// The operations here nest something else that runs. Each yields what that prints, and passes on the command's own
// folder, variables and standard input unless a Within changes them.

// Exec runs a command. Leading NAME=value words are its variables.
type Exec struct {
	operation
	Words []shell.Word
	// Wrapped says that the command at hand only wraps this one, and so is no step on the path to an effect.
	Wrapped bool
}

// IsAssignment reports whether a word has the form NAME=value.
func IsAssignment(text string) bool {
	name, _, sets := strings.Cut(text, "=")
	return sets && name != "" && !strings.ContainsAny(name, "-/. ")
}

// Shell has a new POSIX shell read Text. Args are its $0, $1 and so on.
type Shell struct {
	operation
	Text shell.Word
	Args []shell.Word
	// Wrapped is as in Exec.
	Wrapped bool
}

// Source has the command's own shell read a file, or Text if there is no path.
type Source struct {
	operation
	Path, Text shell.Word
}

// Script runs the file Words[0] with the other words as arguments. An empty Language is found from the file.
type Script struct {
	operation
	Words    []shell.Word
	Language string
}

// Code runs the text of a program in another language than shell. It goes to the front end for code, as the Code of an
// Invocation.
type Code struct {
	operation
	Language string
	Text     shell.Word
	File     string // its real path; empty if it is inline
	Args     []shell.Word
}

// Own runs a program or a task of the project's own that could not be read through. It is judged by its words: Words[0] is what
// it is called.
type Own struct {
	operation
	Words []shell.Word
	Read  bool // its text was read, and showed nothing that reaches beyond the project
}

// Machine is another host, a pod or a container.
type Machine struct {
	Name shell.Word
	Noun string // "host", "pod", "container"
	// Local says that it is a container on this machine, unless Scopes say otherwise.
	Local   bool
	Scopes  []Scope
	Ambient string
	// Fresh says that it is made for this command, so that it holds nothing but Mounts.
	Fresh  bool
	Mounts []Mount
}

// Mount is a folder of this machine that a container sees at another path.
type Mount struct {
	Source shell.Word
	Path   string
}

// Within does Ops in other circumstances. What it leaves at the zero value stays as it is.
type Within struct {
	operation
	Ops []Op

	Step     string // names it on the path by which effects are found, in place of the command's name: "make clean"
	Dir      shell.Word
	Env      map[string]shell.Word // added to the variables
	EnvFiles []shell.Word          // likewise; variables that are set already win
	Stdin    *shell.Word
	NoStdin  bool
	Machine  *Machine
	Root     bool
	// Background says that Ops go on running after the command has returned.
	Background bool

	// File is the real path of the file that Ops stand in, which gives their origin. If it came from outside, running it is
	// the effect, and Ops are not looked at.
	File string
	// Called holds the name and the arguments of the script or the task. They say whether it is an everyday one, and
	// aggravate what it does, as in "deploy.sh --prod".
	Called   []shell.Word
	Everyday bool // it is an everyday task whatever it is called, as "make" with no goal is
	// Likely says that some of it is not modelled, so that its harmless effects are no more than likely.
	Likely       bool
	Aggravations []effect.Aggravation
}

// HandOff gives a prompt to another agent, whose own actions are judged in turn.
type HandOff struct {
	operation
	To, Prompt string
}
