package catalog

// Roles of interpreters.
const (
	Module  Role = "module"  // a module that it runs as the program
	Preload Role = "preload" // a module that it loads first
	Filters Role = "filters" // it runs the program over each line of the files that follow
)

// Roles of task runners.
const (
	Task       Role = "task"        // the names of tasks, parted by commas
	TaskFile   Role = "task-file"   // the file that defines them
	Member     Role = "member"      // picks packages of a workspace
	AllMembers Role = "all-members" // picks every package of a workspace
	Variable   Role = "variable"    // a name and a value, for the task file
	Count      Role = "count"       // a switch that takes the next word if that is a number
	IfPresent  Role = "if-present"  // a task that is not there is no error
	NoHooks    Role = "no-hooks"    // it runs none of the package's scripts
)

// Roles of database clients.
const (
	Query     Role = "query"      // statements
	QueryFile Role = "query-file" // a file of statements
	Store     Role = "store"      // the file that is the database
	ReadOnly  Role = "read-only"  // it opens the database so that nothing can change
	Lists     Role = "lists"      // it lists or measures something, and takes no statements
)

// Roles of HTTP clients.
const (
	Address    Role = "address"     // a URL that it requests
	Method     Role = "method"      // the method; on a switch, the name of the flag is the method
	Header     Role = "header"      // a header, or @FILE
	Data       Role = "data"        // a part of the body: text, @FILE, NAME=@FILE or NAME=<FILE
	Item       Role = "item"        // HTTPie's NAME=value, NAME==value, NAME:value or NAME@FILE
	InURL      Role = "in-url"      // it puts the body in the URL
	RemoteName Role = "remote-name" // it saves the response under the URL's last name
	Discards   Role = "discards"    // it saves no response
	Proxy      Role = "proxy"       // a host that gets the request in the place of the URL's
)
