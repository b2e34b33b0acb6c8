package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/sql"
	"github.com/gardefou/gardefou/internal/analyze/web"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// Each method here reads a kind of tool that only carries what another front end can read, and returns nothing for any other tool.

func (c call) inBrowser() (ops []op.Op) {
	grave := slices.Contains([]effect.Act{effect.Delete, effect.Publish, effect.Pay, effect.ReadSecret}, c.act)
	if !catalog.BrowserWords.HasAny(c.words) || grave {
		return nil
	}
	if catalog.BrowserHazards.HasAny(c.words) {
		return op.One(op.Act{Act: effect.Unknown, Things: []op.Thing{{Kind: effect.Program, Name: shell.Word{Text: c.tool}}}})
	}
	for _, address := range c.all("url") {
		if strings.Contains(address.Text, "://") {
			ops = append(ops, web.Routed(op.Request{Method: strings.ToUpper(c.one("method").Text), URL: address, Body: c.one("body")}))
		}
	}
	return append(ops, op.Runs(cmp.Or(c.server, c.tool), "", effect.Likely))
}

func (c call) onDatabase() (ops []op.Op) {
	texts, dialect := c.all("sql|statement|statements|sql_*"), sql.AnySQL
	query := c.one("query").Text
	if catalog.DatabaseWords.HasAny(c.words) && (c.says("query|sql|migration") || c.isVague()) || c.says("query") && sql.Begins(query) {
		texts = append(texts, c.all("query|queries|command")...)
	}
	for _, word := range c.words {
		dialect = cmp.Or(dialect, sql.DialectOf(word))
	}
	connection := op.Connection{Direct: true, Address: c.one("connection_string|dsn|database_url"), File: c.one("db_path|database_path")}
	if connection.Address.Text+connection.File.Text == "" {
		connection.Lands, connection.Scopes = catalog.Outside, []op.Scope{{Name: shell.Word{Text: cmp.Or(c.server, c.tool)}, Role: catalog.Scope}}
		for _, name := range c.all("database|environment|branch") {
			connection.Scopes = append(connection.Scopes, op.Scope{Name: name, Role: catalog.Scope})
		}
	}
	for _, text := range texts {
		ops = append(ops, sql.Ops(c.in, dialect, connection, text)...)
	}
	return ops
}

// inShell reads a tool that runs commands. One that is only named as reading or as acting on a service is not taken for one.
func (c call) inShell() []op.Op {
	commands := c.all("command|commands|cmd|cli_command|command_line|shell_command")
	if c.says("shell|bash|sh|terminal|ssh") {
		commands = append(commands, c.all("script|code|input")...)
	}
	runs := c.act == effect.Unknown || c.isVague() || c.verb == "start" || c.says("shell|bash|terminal|exec|execute|run|command|cmd|cli")
	if len(commands) == 0 || !runs {
		return nil
	}
	within := op.Within{Dir: op.ToolPath(c.one("cwd|dir|directory|workdir|working_dir*").Text, c.in.Disk.Home()), Machine: c.machine()}
	if args := c.all("args|arguments"); len(args) > 0 && len(commands) == 1 {
		within.Ops = op.One(op.Exec{Words: append(shell.Words(strings.Fields(commands[0].Text)...), args...)})
		return op.One(within)
	}
	// A list is of commands or of one command's words, and nothing says which.
	if len(commands) > 1 && len(c.all("commands")) == 0 {
		within.Ops = op.One(op.Exec{Words: commands})
		return op.One(within)
	}
	within.Ops = op.One(op.Shell{Text: shell.Word{Text: strings.Join(shell.Texts(commands), "\n")}})
	return op.One(within)
}

// machine returns where a tool runs its commands, or nil if nothing says that it is not here.
func (c call) machine() *op.Machine {
	var scopes []op.Scope
	for _, name := range c.all("namespace|context|cluster|environment") {
		scopes = append(scopes, op.Scope{Name: name, Role: catalog.Scope})
	}
	switch host, container := c.one("host|hostname|host_alias|server|connection*|instance*"), c.one("container*"); {
	case c.says("pod|pods") || c.one("pod*").Text != "":
		return &op.Machine{Name: c.one("pod*|name"), Noun: "pod", Scopes: scopes, Ambient: "kubernetes"}
	case host.Text != "" || c.says("ssh|remote"):
		return &op.Machine{Name: shell.Word{Text: cmp.Or(host.Text, c.server, c.tool)}, Noun: "host"}
	case container.Text != "":
		return &op.Machine{Name: container, Noun: "container", Local: true}
	}
	return nil
}

func (c call) asCode() []op.Op {
	text, language := c.one("code|script|source"), catalog.Language(strings.ToLower(c.one("language|lang").Text))
	for _, word := range c.words {
		language = cmp.Or(language, catalog.Language(word))
	}
	if language == "" && c.says("ide|jupyter|notebook|kernel") {
		language = "python"
	}
	switch {
	case text.Text == "" || language == "" || !c.isVague() && !c.says("eval|evaluate|repl"):
		return nil
	case language == "shell":
		return op.One(op.Shell{Text: text})
	}
	return op.One(op.Code{Language: language, Text: text})
}

func (c call) overHTTP() []op.Op {
	address, method := c.one("url|endpoint"), strings.ToUpper(c.one("method").Text)
	if method == "" && c.says("http|rest|curl|request") {
		method = strings.ToUpper(c.verb)
	}
	if !strings.Contains(address.Text, "://") || !catalog.Fits("GET|HEAD|OPTIONS|POST|PUT|PATCH|DELETE", method) {
		return nil
	}
	body := slices.DeleteFunc(c.texts(), func(w shell.Word) bool { return w.Text == address.Text || strings.EqualFold(w.Text, method) })
	return op.One(web.Routed(op.Request{Method: method, URL: address, Body: op.Join(body)}))
}

// inGit reads a tool that is named after one of git's subcommands and is given a repository's folder.
func (c call) inGit() []op.Op {
	name, folder := catalog.Pieces(c.name), c.one("repo_path")
	if len(name) < 2 || name[0] != "git" || folder.Text == "" {
		return nil
	}
	words := shell.Words("git", "-C", folder.Text, name[1])
	if name[1] == "create" {
		words[3].Text = name[len(name)-1]
	}
	for _, arg := range c.arguments {
		switch {
		case arg.key == "mode":
			words = append(words, shell.Word{Text: "--" + arg.text})
		case arg.key == "message":
			words = append(words, shell.Word{Text: "--message=" + arg.text})
		case arg.text == "true":
			words = append(words, shell.Word{Text: "--" + strings.ReplaceAll(arg.key, "_", "-")})
		}
	}
	return op.One(op.Exec{Words: slices.Concat(words, c.all("remote"), c.all("branch|branch_name|target|revision|ref"), c.all("files"))})
}

// onFiles reads a tool that works on this machine's files: by a whole path, or by any if it is an editor's or the file system's.
func (c call) onFiles() (ops []op.Op) {
	local := c.says("filesystem|fs") || c.isEditor()
	named := catalog.FileWords.HasAny(c.words) || c.one("old_string|old_text").Text != ""
	if !local && (!named || c.one("owner|repo|bucket|host").Text != "" || c.says("dropbox|drive|box|s3|ftp|sftp|ssh")) {
		return nil
	}
	for _, path := range c.all("path|paths|file_path|filename|source|relative_path|path_in_project") {
		if !local && !catalog.Fits("/*|~/*", path.Text) {
			return nil
		}
		ops = append(ops, c.onFile(op.ToolPath(path.Text, c.in.Disk.Home()))...)
	}
	return ops
}

func (c call) isEditor() bool { return catalog.EditorWords.HasAny(catalog.Pieces(c.server)) }

// inEditor reads any other tool of an editor or a language server, which works on the project.
func (c call) inEditor() []op.Op {
	if !c.isEditor() || c.act != effect.Change && c.act != effect.Unknown || c.one("command|code|script").Text != "" {
		return nil
	}
	return op.One(op.Runs(c.tool, "", effect.Likely))
}

func (c call) onFile(path shell.Word) []op.Op {
	to := op.ToolPath(c.one("destination|new_path").Text, c.in.Disk.Home())
	switch content, old := c.one("content|contents|text"), op.Join(c.all("old_*|needle")).Text; {
	case isHarmless(c.act) || c.act == effect.ReadSecret:
		return op.One(op.Read{Path: path, Names: c.says("list|tree|info"), Seeks: c.one("*pattern|query").Text})
	case c.act == effect.Delete && !c.says("lines|symbol"):
		return op.One(op.Remove{Paths: []shell.Word{path}})
	case c.act != effect.Change && c.act != effect.Delete:
		return nil
	case to.Text != "":
		return op.One(op.Copy{From: []shell.Word{path}, To: to, Moves: !c.says("copy")})
	case c.says("directory|folder"):
		return op.One(op.Write{Path: path, Mode: op.Touch})
	case c.verb == "append":
		return op.One(op.Write{Path: path, Mode: op.Append, Content: content})
	case c.verb == "write" || c.verb == "create":
		return op.One(op.Write{Path: path, Content: content})
	default:
		return op.One(op.Write{Path: path, Mode: op.Rewrite, Old: old, Content: op.Join(c.all("new_*|body|content|repl"))})
	}
}
