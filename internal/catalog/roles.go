package catalog

// Role is what a flag or an operand is for. The data may use any constant of this type in the package.
type Role string

// Roles that shape parsing.
const (
	Value   Role = "value"   // an operand that changes nothing about what is done
	Command Role = "command" // the operand that starts a command, which the program runs; flags end here
	Rest    Role = "rest"    // the operand from which on the words belong to something else; flags end here
	Last    Role = "last"    // a flag after which the words belong to something else, as "python -m"
)

// Roles that have their effect in any program, so that no front end need handle them.
const (
	Help     Role = "help"     // it prints help or its version, and does nothing else
	Dir      Role = "dir"      // it works in this folder
	EnvFile  Role = "env-file" // it loads variables from this file
	Env      Role = "env"      // NAME=value, set for what it runs
	Reads    Role = "reads"    // it reads this file
	Writes   Role = "writes"   // it replaces this file
	Edits    Role = "edits"    // it changes this file or folder, or adds to it
	Removes  Role = "removes"  // it deletes or empties this file or folder
	Empties  Role = "empties"  // it first empties the folder that it edits
	Runs     Role = "runs"     // it hands this text to a shell
	Secret   Role = "secret"   // a password or a token; on a switch, standard input is one
	Key      Role = "key"      // a file of credentials that it signs in with
	Identity Role = "identity" // whom it acts as
	Insecure Role = "insecure" // it does not verify TLS
	Unread   Role = "unread"   // it does something that is not modelled
)

// Roles that a rule's act is built from.
const (
	DryRun     Role = "dry-run"  // it changes nothing, unless the value is off, none or not known
	Target     Role = "target"   // what it acts on
	Noun       Role = "noun"     // what the targets are, alone ("pod") or with a name ("pod/web")
	Selector   Role = "selector" // picks any number of targets
	Name       Role = "name"     // the name of what it starts or creates
	Scope      Role = "scope"    // the namespace, stage, project or repository that it acts in
	Context    Role = "context"  // a scope that takes the place of the ambient one
	Host       Role = "host"     // the address of the server or the database that it acts on
	Database   Role = "database" // the name of a database on that host
	Sends      Role = "sends"    // a file whose content goes to the target
	Text       Role = "text"     // text that goes to the target
	Registry   Role = "registry" // where packages come from
	Script     Role = "script"   // a file that it runs
	Listens    Role = "listens"  // the address that it listens on
	Forced     Role = "forced"
	Unchecked  Role = "unchecked"
	Bulk       Role = "bulk"
	Public     Role = "public"
	Production Role = "production"
	Privileged Role = "privileged"
)

// Roles that only front ends give a meaning to.
const (
	Pattern     Role = "pattern"     // what it searches for
	InPlace     Role = "in-place"    // it rewrites the files that it reads
	Into        Role = "into"        // the folder that it copies or unpacks into
	Output      Role = "output"      // the file that gets what it would print
	Mirror      Role = "mirror"      // it deletes from the destination what the source lacks
	Moves       Role = "moves"       // it deletes its sources
	Exclude     Role = "exclude"     // what it leaves out
	Mount       Role = "mount"       // SOURCE:PATH, shared with a container
	Stage       Role = "stage"       // the environment whose settings it fetches for a command
	Interactive Role = "interactive" // it goes on to read commands from a terminal
	Code        Role = "code"        // the text of a program
)
