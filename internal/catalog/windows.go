package catalog

import (
	_ "embed" // for the lists
	"path"
	"strings"
)

// Keys and values of the registry, in lower case, with forward slashes and a last one.
var (
	//go:embed lists/autorun-keys.txt
	AutorunKeys Patterns
	//go:embed lists/safeguard-keys.txt
	SafeguardKeys Patterns
	//go:embed lists/secret-keys.txt
	SecretKeys Patterns
)

// ShapingCmdlets says in its first line what it holds.
//
//go:embed lists/shaping-cmdlets.txt
var ShapingCmdlets Words

// Roles of a cmdlet's parameters, by which PowerShell's reader binds arguments to them.
const (
	Positional Role = "positional"  // it takes the next argument without a name, in the order of declaration
	Piped      Role = "piped"       // it takes what is piped in
	PipedFiles Role = "piped-files" // it does so only if that is files
	ItemPath   Role = "path"        // a path that is taken as it stands
	Wildcards  Role = "wildcards"   // a path that may be a pattern
	Sets       Role = "sets"        // the name of a variable that it sets
	Common     Role = "common"      // every cmdlet has it
)

// Parameters returns the flags of a cmdlet. It returns nil for any other program.
func (p *Program) Parameters() []*Flag {
	if p == nil || p.top.load().syntax == nil || !p.top.syntax.cmdlet {
		return nil
	}
	return p.top.flags
}

// withoutWindowsEnding returns "git" for "Git.exe" and "npm" for "npm.cmd", and any other name as it is.
func withoutWindowsEnding(name string) string {
	if ending := path.Ext(name); Fits(".exe|.cmd|.bat|.com", strings.ToLower(ending)) {
		return strings.ToLower(strings.TrimSuffix(name, ending))
	}
	return name
}
