package code

import (
	"path"
	"slices"
	"strings"
)

// The names of functions and methods, by what they do.
var (
	shellOuts = []string{"system", "popen", "getoutput", "getstatusoutput", "execSync", "shell_exec", "passthru", "execa", "execaCommand"}
	spawns    = []string{"spawn", "spawnSync", "execFile", "execFileSync", "check_call", "check_output", "Popen", "capture2", "capture3", "execvp"}
	deletions = []string{"rmtree", "unlink", "unlinkSync", "rmSync", "rmdirSync", "rm_rf", "rm_r", "rm_f", "rimraf", "removeSync", "emptyDirSync", "remove_dir", "send2trash", "RemoveAll", "deleteDirectory", "cleanDirectory"}
	readings  = []string{"readFile", "readFileSync", "createReadStream", "read_csv", "read_json", "read_parquet", "file_get_contents", "readlines", "ReadFile"}
	writings  = []string{"writeFile", "writeFileSync", "file_put_contents", "appendFile", "appendFileSync", "WriteFile"}
)

func method(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func (r *reader) did(kind Kind, name string, args ...value) {
	if len(r.deeds) == maxDeeds {
		kind = Opaque
	}
	if len(r.deeds) > maxDeeds {
		return
	}
	if len(args) > 0 && args[0].name == "each" { // one deed for each item of a literal list
		for _, item := range args[0].items {
			item.name = ""
			r.did(kind, name, append([]value{item}, args[1:]...)...)
		}
		return
	}
	deed := Deed{Kind: kind, Name: name}
	for _, arg := range args {
		if rest, atHome := strings.CutPrefix(arg.Text, "~/"); atHome && !slices.Contains([]string{"python", "javascript", "go"}, r.Language) {
			arg.Text = r.Home + "/" + rest // R and its like expand it themselves
		}
		deed.Args = append(deed.Args, arg.Value)
	}
	r.deeds = append(r.deeds, deed)
}

// call records what a call does, and returns what it yields.
func (r *reader) call(callee value, args []value) value {
	name, owner := method(callee.name), strings.TrimSuffix(strings.TrimSuffix(callee.name, method(callee.name)), ".")
	if owner == "" && name != callee.name { // a method of something that has no name
		owner = "?"
	}
	positional := append(slices.DeleteFunc(slices.Clone(args), func(v value) bool { return v.key != "" }), unknown(), unknown())
	c := site{callee, name, owner, positional[0], positional[1], args, len(positional) - 2}
	if v, ok := r.computes(c); ok {
		return v
	}
	result := unknown().fedBy(callee).fedBy(args...)
	result.name, result.Under = callee.name, callee.Under
	if !r.configures(c) && !r.runs(c) && !r.touchesFiles(c, &result) && !r.reachesOut(c, &result) {
		r.follow(c)
	}
	return result
}

// site is one call.
type site struct {
	callee        value
	name, owner   string
	first, second value // positional
	args          []value
	count         int // of positional arguments
}

func (c site) is(names ...string) bool { return slices.Contains(names, c.name) }

func (c site) of(owners ...string) bool {
	return slices.Contains(owners, c.owner) || slices.Contains(owners, method(c.owner))
}

func (c site) keyword(keys ...string) (value, bool) {
	for _, v := range slices.Concat(c.args, c.first.items, c.second.items) {
		if slices.Contains(keys, v.key) {
			return v, true
		}
	}
	return unknown(), false
}

// computes evaluates the calls that build paths and strings.
func (r *reader) computes(c site) (value, bool) {
	subject := c.first
	if c.count == 0 {
		subject = c.callee
	}
	switch subject.name = ""; {
	case c.is("require", "__import__", "import_module") && !c.first.Open:
		module := unknown()
		module.name = strings.TrimSuffix(strings.TrimPrefix(c.first.Text, "node:"), "/promises")
		return module, true
	case c.is("join", "Join", "resolve") && c.of("path", "File", "filepath") && c.count > 0, c.is("Path", "PurePath") && c.count > 0:
		return joinPath(c.args...), true
	case c.is("joinpath"):
		return joinPath(append([]value{c.callee}, c.args...)...), true
	case c.is("expanduser", "expand_path", "expandvars"):
		if rest, ok := strings.CutPrefix(strings.Replace(subject.Text, "$HOME", "~", 1), "~"); ok {
			subject.Text = r.Home + rest
		}
		return subject, true
	case c.is("str", "String", "abspath", "realpath", "resolve", "absolute", "text", "dedent", "as_posix", "strip", "trim"), c.is("split") && c.of("shlex"):
		return subject, true
	case c.is("split") && !c.callee.Open && c.count == 0:
		return subject, true
	case c.is("base_path", "storage_path") && r.Language == "php":
		return joinPath(literal(map[string]string{"base_path": ".", "storage_path": "storage"}[c.name]), c.first), true
	case c.is("join") && c.owner == "Rails.root":
		return joinPath(c.args...), true
	case c.is("dirname") && !c.first.Open:
		return literal(path.Dir(c.first.Text)), true
	case c.is("home", "homedir"):
		return literal(r.Home), true
	case c.is("getcwd", "cwd"):
		return literal("."), true
	case c.is("mkdtemp", "mkdtempSync", "mkstemp", "mktmpdir", "MkdirTemp", "create_tmp", "TemporaryDirectory", "NamedTemporaryFile"):
		return literal("/tmp/tmp.code"), true
	case c.is("gettempdir", "tmpdir"):
		return literal("/tmp"), true
	case c.is("getenv", "Getenv"), c.is("get", "fetch") && isEnvironment(c.owner):
		return r.variable(c.first.Text), true
	case c.is("glob", "iglob", "rglob", "globSync", "listdir", "scandir", "walk", "readdirSync", "iterdir"):
		pattern := subject
		if c.is("glob", "rglob") && !c.callee.Open {
			pattern = joinPath(c.callee, c.first)
		} else if !strings.Contains(strings.ToLower(c.name), "glob") {
			pattern = joinPath(subject, literal("*"))
		}
		listing := unknown()
		if !pattern.Open {
			listing.Under = pattern.Text
		}
		return listing, true
	case c.is("sorted", "list", "enumerate", "reversed") && c.owner == "":
		return subject, true
	}
	return value{}, false
}

// runs records a call that starts a program or evaluates code.
func (r *reader) runs(c site) bool {
	process := c.of("subprocess", "child_process", "cp", "Open3", "Kernel", "Bun", "invoke", "Process") || c.owner == "" && r.Language != "python"
	switch {
	case c.is("eval", "Function") && c.owner == "", c.is("exec") && c.owner == "" && r.Language == "python":
		if c.first.Open {
			r.did(Opaque, c.name, c.first)
		} else if r.depth < maxNesting/2 {
			r.depth += 10
			r.read(tokenize(c.first.Text, r.Language))
			r.depth -= 10
		}
	case c.count > 0 && (c.is("Command") && c.of("exec") || c.is("run", "run_always", "run_install") && c.of("nox")), c.count > 1 && c.is("system", "exec") && r.Language == "ruby":
		r.did(Exec, c.name, slices.DeleteFunc(slices.Clone(c.args), func(v value) bool { return v.key != "" })...)
	case !c.is(shellOuts...) && !c.is(spawns...) && (!process || !c.is("run", "call", "exec")), c.is("run", "call") && c.owner == "", c.count == 0:
		return false
	case len(c.first.items) > 0 && c.first.name != "each":
		r.did(Exec, c.name, c.first.items...)
	case len(c.second.items) > 0 && c.second.items[0].key == "":
		r.did(Exec, c.name, append([]value{c.first}, c.second.items...)...)
	default:
		r.did(Shell, c.name, c.first)
	}
	return true
}

func (r *reader) touchesFiles(c site, result *value) bool {
	files := c.of("os", "fs", "promises", "shutil", "File", "FileUtils", "fse", "fs-extra", "Deno", "Storage")
	self := value{Value: c.callee.Value}
	reads := func(file value) {
		if r.did(Read, c.name, file); !file.Open {
			*result = result.fedBy(value{Value: Value{Files: []string{file.Text}}})
		}
	}
	switch mode, given := c.keyword("mode"); {
	case c.is("unlink") && c.count == 0:
		if c.callee.items != nil {
			self.name, self.items = "each", c.callee.items
		}
		r.did(Delete, c.name, self)
	case c.is(deletions...), files && c.is("remove", "Remove", "rm", "delete"), c.is("rm") && c.owner == "" && r.Language != "Rscript" && r.Language != "R", c.is("rmdir") && c.owner == "" && c.count > 1, c.is("remove") && c.of("file"):
		r.did(Delete, c.name, c.first)
	case c.is("rename", "replace") && r.Language == "python" && len(c.args) == 1 && c.count == 1 && (!self.Open || self.Under != ""):
		r.did(Move, c.name, self, c.first)
	case files && c.is("rename", "Rename", "renameSync", "replace", "move", "mv"):
		r.did(Move, c.name, c.first, c.second)
	case files && c.is("copy", "copy2", "copyfile", "copyFileSync", "cp"):
		reads(c.first)
		r.did(Write, c.name, c.second, *result)
	case c.is("open") && (c.owner == "" || files):
		if !given {
			mode = c.second
		}
		if mode.Open || !strings.ContainsAny(mode.Text, "wa") {
			reads(c.first)
		} else if strings.Contains(mode.Text, "a") {
			r.did(Append, c.name, c.first)
		} else {
			r.did(Write, c.name, c.first)
		}
	case c.is("read_text", "read_bytes"):
		reads(self)
	case c.is(readings...), files && c.is("read"):
		reads(c.first)
	case c.is("write_text", "write_bytes"):
		r.did(Write, c.name, self, c.first)
	case c.is(writings...) && strings.HasPrefix(c.name, "append"):
		r.did(Append, c.name, c.first, c.second)
	case c.is(writings...), c.is("write") && c.of("File"):
		r.did(Write, c.name, c.first, c.second)
	default:
		return false
	}
	return true
}

func (r *reader) reachesOut(c site, result *value) bool {
	address := c.first
	if given, ok := c.keyword("url", "connectionString", "host", "dsn", "connection", "datasourceUrl", "uri"); ok {
		address = given
	}
	if r.Language == "go" {
		c.name = strings.ToLower(c.name)
	}
	web := strings.HasPrefix(address.Text, "http://") || strings.HasPrefix(address.Text, "https://")
	switch {
	case web && c.is("get", "post", "put", "patch", "delete", "fetch", "urlopen", "Request", "urlretrieve", "post_form"):
		verb, body := c.name, unknown().fedBy(c.args...)
		if given, ok := c.keyword("method"); ok {
			verb = given.Text
		} else if _, sends := c.keyword("data", "body"); !c.is("post", "put", "patch", "delete") {
			if verb = "get"; sends || c.is("post_form") || c.is("urlopen", "Request") && c.count > 1 {
				verb = "post"
			}
		}
		r.did(Request, verb, address, body)
		result.Downloaded = address.Text
	default:
		return r.usesDatabase(c, address, result) || r.usesService(c)
	}
	return true
}

// configures records a call that sets the program's own variables, or starts a server.
func (r *reader) configures(c site) bool {
	switch file, named := c.keyword("path", "dotenv_path"); {
	case c.is("load_dotenv", "read_env"), c.is("config", "load", "Load", "overload") && c.of("dotenv", "Dotenv", "godotenv"):
		if !named {
			file = c.first
		}
		if !file.Open {
			r.did(Load, c.name, file)
		}
	case c.is("setdefault") && isEnvironment(c.owner), c.is("putenv", "Setenv") && c.count == 2:
		r.did(Set, c.first.Text, c.second)
	case c.is("listen", "ListenAndServe", "serve_forever", "run_polling"), c.is("run", "serve") && c.of("Flask", "uvicorn", "Bun", "Deno"):
		r.did(Serve, c.name)
	default:
		return false
	}
	return true
}

// follow reads the body of a function that inline Python calls in a module of the project.
func (r *reader) follow(c site) {
	if r.File != "" || r.Import == nil || r.Language != "python" || c.owner == "" {
		return
	}
	if _, followed := r.names[c.callee.name]; followed {
		return
	}
	r.names[c.callee.name] = unknown()
	text, found := r.Import(c.owner)
	_, body, defined := strings.Cut("\n"+text, "\ndef "+c.name+"(")
	if !found || !defined {
		return
	}
	for _, next := range [...]string{"\ndef ", "\nclass ", "\nif __name__"} {
		body, _, _ = strings.Cut(body, next)
	}
	inner := &reader{Program: Program{Language: r.Language, Home: r.Home}, shared: r.shared}
	inner.read(tokenize(body, r.Language))
}
