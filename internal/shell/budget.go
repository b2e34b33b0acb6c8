package shell

import "fmt"

// Limits on what is read. Text past one is reported as unreadable.
const (
	MaxText      = 256 << 10 // bytes in one command or script
	MaxNesting   = 400       // brackets, blocks and function calls
	MaxCommands  = 5000      // statements and substitutions in one action, scripts and loops included
	MaxFields    = 10000     // words from one brace expansion or glob
	MaxWords     = 100000    // words in one action
	MaxVariables = 1000      // variables in one shell
	MaxExpanded  = 8 << 20   // bytes parsed and expanded in one action
)

// maxEntries bounds the folder entries that one action's globs read. Past it, a pattern stands for its matches.
const maxEntries = 100000

// Budget is shared by all the text read for one action. The zero value is a full budget.
type Budget struct {
	statements, depth, words, bytes, entries int
	spent                                    bool
}

// Cost is what a reader of another shell's text takes from a budget. It gives Depth back as a negative cost, and Variables
// is how many it holds.
type Cost struct{ Statements, Depth, Words, Bytes, Variables int }

// Afford charges a cost, and reports whether reading may go on.
func (b *Budget) Afford(machine Machine, cost Cost) bool {
	b.statements, b.depth, b.words, b.bytes = b.statements+cost.Statements, b.depth+cost.Depth, b.words+cost.Words, b.bytes+cost.Bytes
	return !b.exhausted(machine, cost.Variables)
}

// AffordEntries charges the folder entries that a wildcard is matched with, and reports whether more may be read.
func (b *Budget) AffordEntries(n int) bool {
	b.entries += n
	return b.entries <= maxEntries
}

func (in *interpreter) exhausted() bool {
	return in.budget.exhausted(in.machine, len(in.vars)+len(in.lists))
}

// exhausted reports whether a limit has been passed, and tells the machine the first time. Nothing more is
// read after that.
func (b *Budget) exhausted(machine Machine, variables int) bool {
	limit := ""
	switch {
	case b.spent:
		return true
	case b.statements > MaxCommands:
		limit = fmt.Sprintf("%d statements", MaxCommands)
	case b.depth > MaxNesting:
		limit = fmt.Sprintf("%d levels", MaxNesting)
	case b.words > MaxWords:
		limit = fmt.Sprintf("%d words", MaxWords)
	case b.bytes > MaxExpanded:
		limit = fmt.Sprintf("%d MiB of expanded text", MaxExpanded>>20)
	case variables > MaxVariables:
		limit = fmt.Sprintf("%d variables", MaxVariables)
	default:
		return false
	}
	b.spent = true
	machine.Unreadable("the command is past the limit of " + limit)
	return true
}

// afford charges the budget for words and bytes, and reports whether reading may go on.
func (in *interpreter) afford(words, bytes int) bool {
	in.budget.words += words
	in.budget.bytes += bytes
	return !in.exhausted()
}
