package catalog

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

// Args is a command's arguments, sorted by what the catalog knows of its program.
type Args struct {
	// Subcommand holds the leading operands that a section or a rule accounts for, and Operands the others.
	Subcommand []string
	Operands   []shell.Word
	// Rest holds every word from the point at which flags end for good: a wrapped command, a script and its arguments.
	Rest  []shell.Word
	Flags []Given
	// AfterDashes is how many of Operands follow "--", and -1 if there is no "--".
	AfterDashes int
	// Leading is how many words come before the first operand, or before Rest.
	Leading int
	// Undeclared holds the flags, as they were spelled, that the program does not declare. They are among Flags too.
	Undeclared []string

	// Meanings are those of the first rule that matches; there are none if no rule does.
	Meanings  []Meaning
	Lands     Place
	Ambient   string
	Tolerance Tolerance
	// OperandRoles has the role of each operand; the last repeats. It may be empty.
	OperandRoles []Role

	positions   []int // of Operands among the words
	words       []shell.Word
	ignoresCase bool
}

// Given is one use of a flag. A flag with several values is given once for each.
type Given struct {
	*Flag
	Spelled string
	Value   shell.Word
	Valued  bool
	Off     bool // it was negated, or set to false
}

// Is reports whether the flag goes by any of the names.
func (g Given) Is(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return name == g.Spelled && !g.Off || slices.Contains(g.Names, name) })
}

// Long returns the flag's long name without its dashes: as it was spelled, or else the next one that is declared. It may be empty.
func (g Given) Long() string {
	for _, name := range g.Names[max(0, slices.Index(g.Names, g.Spelled)):] {
		if long, found := strings.CutPrefix(name, "--"); found && !strings.Contains(name, "*") && (name == g.Spelled || len(g.Spelled) == 2) {
			return long
		}
	}
	if long, found := strings.CutPrefix(g.Spelled, "--"); found {
		return long
	}
	return ""
}

// Plays reports whether the flag has a role.
func (g Given) Plays(role Role) bool { return slices.Contains(g.Roles, role) }

// Has reports whether any of the flags is given, under any alias, and not taken back later.
func (a Args) Has(names ...string) bool {
	return a.on(func(g Given) bool { return g.Is(names...) })
}

// Is reports whether a flag with a role is given, and not taken back later.
func (a Args) Is(role Role) bool {
	return a.on(func(g Given) bool { return g.Plays(role) })
}

func (a Args) on(picks func(Given) bool) bool {
	var off []*Flag
	for _, g := range slices.Backward(a.Flags) {
		switch {
		case !picks(g) || slices.Contains(off, g.Flag):
		case g.Off:
			off = append(off, g.Flag)
		default:
			return true
		}
	}
	return false
}

// Dry reports whether the command is sure to be a dry run.
func (a Args) Dry() bool {
	for _, g := range slices.Backward(a.Flags) {
		if g.Plays(DryRun) {
			return !g.Off && !g.Value.Open && !isFalse(g.Value.Text) && !strings.EqualFold(g.Value.Text, "none")
		}
	}
	return false
}

// Values returns the values given to any of the flags.
func (a Args) Values(names ...string) (values []shell.Word) {
	for _, g := range a.Flags {
		if g.Valued && g.Is(names...) {
			values = append(values, g.Value)
		}
	}
	return values
}

// Value returns the last value given to any of the flags, or the zero word.
func (a Args) Value(names ...string) shell.Word { return last(a.Values(names...)) }

// All returns the operands, and then the flags' values, that have a role.
func (a Args) All(role Role) (values []shell.Word) {
	for i, operand := range a.Operands {
		if len(a.OperandRoles) > 0 && a.OperandRoles[min(i, len(a.OperandRoles)-1)] == role {
			values = append(values, operand)
		}
	}
	for _, g := range a.Flags {
		if g.Valued && g.Plays(role) {
			values = append(values, g.Value)
		}
	}
	return values
}

// One returns the last value that has a role, or the zero word.
func (a Args) One(role Role) shell.Word { return last(a.All(role)) }

// Operand returns an operand after the subcommand, or the zero word.
func (a Args) Operand(i int) shell.Word {
	if i < len(a.Operands) {
		return a.Operands[i]
	}
	return shell.Word{}
}

// From returns the command's words from an operand on, flags and Rest included.
func (a Args) From(operand int) []shell.Word {
	if operand < len(a.positions) {
		return a.words[a.positions[operand]:]
	}
	return a.Rest
}

// Shift returns the arguments with n more operands counted as the subcommand.
func (a Args) Shift(n int) Args {
	a.Subcommand = slices.Concat(a.Subcommand, shell.Texts(a.Operands[:n]))
	a.Operands, a.positions = a.Operands[n:], a.positions[n:]
	a.AfterDashes = min(a.AfterDashes, len(a.Operands))
	return a
}

func last(words []shell.Word) shell.Word {
	if len(words) == 0 {
		return shell.Word{}
	}
	return words[len(words)-1]
}

func isFalse(text string) bool {
	return slices.Contains([]string{"false", "f", "0", "no", "off"}, strings.ToLower(text))
}
