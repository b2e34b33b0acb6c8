package action

import (
	"path"
	"strings"
)

// Flag is a flag that an agent was started with.
type Flag struct {
	Name, Value string // Value is what is attached to it or follows it, which may be an operand
	ByValue     bool   // it is the value that matters
}

// FlagsIn returns the flags among the arguments that fit entries of a CLI, each "flag" or "flag=pattern".
func FlagsIn(args, entries []string) (found []Flag) {
	for i, arg := range args {
		if arg == "--" {
			break
		}
		name, value, attached := strings.Cut(arg, "=")
		if !attached && i+1 < len(args) {
			value = args[i+1]
		}
		for _, entry := range entries {
			wanted, pattern, byValue := strings.Cut(entry, "=")
			flag := Flag{name, value, byValue}
			if byValue && len(wanted) == 2 && len(name) > 2 && strings.HasPrefix(name, wanted) { // as in -cKEY=VALUE
				flag.Name, flag.Value = wanted, arg[2:]
			}
			fits, _ := path.Match(pattern, flag.Value) // the patterns are the profiles' own
			if flag.Name == wanted && (fits || !byValue) {
				found = append(found, flag)
			}
		}
	}
	return found
}
