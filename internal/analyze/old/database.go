package old

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// databaseOf works out which database a command reaches, from its arguments, its variables and the env file.
func (a *analyzer) databaseOf(c *call) (effect.Place, []effect.Target) {
	address := c.value("-h", "--host", "--hostname", "-S", "--url", "--uri", "--database-url", "--db-url", "--target", "-url")
	for _, arg := range c.Args[1:] {
		_, value, _ := strings.Cut(arg.Text, "=")
		// The same text can be a variable's value, so it never brings a remote address home.
		if host := libpqHost(arg.Text); host != "" && (address == "" || workspace.IsLocal(address)) {
			address = host
		}
		for _, text := range [...]string{arg.Text, value} {
			if !strings.Contains(text, " ") && (strings.Contains(text, "://") || strings.HasPrefix(text, "$") && endsIn("address-word", text)) {
				address = text
			}
		}
	}
	if len(c.Args) > 1 && oneOf(c.name, "wp", "drush") && strings.HasPrefix(c.Args[1].Text, "@") { // the alias of a site
		address = c.Args[1].Text[1:]
	}
	if address == "" && slices.Contains(c.program.Scope, "-t") {
		address = c.value("-t")
	}
	if oneOf(address, "local", "duckdb", "test") { // the name of a profile
		address = "localhost"
	}
	place, scopes := a.databaseAt(c, address)
	if c.meaning.Place == "remote" {
		_, named := a.placeOf(c)
		place, scopes = effect.Outside, append(scopes, named...)
	}
	return place, scopes
}

// libpqHost returns the host or the service in a connection string such as "host=db1 dbname=shop".
func libpqHost(text string) (host string) {
	if text = strings.TrimPrefix(text, "PG:"); !isAssignment(text) {
		return ""
	}
	for field := range strings.FieldsSeq(text) {
		if key, name, _ := strings.Cut(field, "="); oneOf(key, "host", "service") && name != "" {
			host = name
		}
	}
	return host
}

func (a *analyzer) databaseAt(c *call, address string) (place effect.Place, scopes []effect.Target) {
	env, stage := c.Env, c.value("--env", "--environment", "-e")
	if c.meaning.Handler == "database" || c.name == "artisan" && !a.exists(a.locate(c.Dir, shell.Word{Text: ".env." + stage})) {
		stage = "" // not a stage, or one that falls back to the usual settings
	}
	if client := c.meaning.Handler == "database" && address == ""; a.remote == nil && !client {
		env = a.withEnvFiles(c, shell.Words(".env"))
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		_, given := c.Env[name]
		switch words := pieces(name); {
		case strings.HasPrefix(address, "$"):
			if name == address[1:] {
				address = env[name].Text
			}
		case given && (endsIn("stage-word", name) || name == "DJANGO_SETTINGS_MODULE"):
			stage = env[name].Text
		case address == "" && endsIn("address-word", name) && (anyIn("database-word", words[:1]) && len(words) < 3 || given):
			address = env[name].Text
		}
	}
	for _, word := range c.words() { // task runners take variables as operands
		if name, value, _ := strings.Cut(word.Text, "="); isAssignment(word.Text) && endsIn("stage-word", name) {
			stage = value
		}
	}
	for _, variable := range a.Exported {
		if name, host, _ := strings.Cut(variable, "="); c.Env[name].Text == "" && (address == "" || address == "$"+name) {
			address = host
		}
	}
	to := workspace.ParseAddress(strings.TrimPrefix(address, "jdbc:"))
	host, _, _ := strings.Cut(to.Host, ",")
	place = a.Boundary.Host(host)
	if host == "" || strings.HasPrefix(to.Scheme, "sqlite") || to.Scheme == "file" || oneOf(host, "db", "postgres", "mysql", "redis", "mongo", "dev", ".") {
		place = effect.Local
	} else {
		scopes = append(scopes, effect.Target{Kind: effect.Scope, Name: host, Place: place})
	}
	names := pieces(to.Path + " " + stage + " " + c.value("-d", "--dbname", "--database"))
	if stage != "" && !slices.ContainsFunc(pieces(stage), func(w string) bool { return oneOf(w, "test", "testing", "dev", "development", "local") }) {
		place, scopes = effect.Outside, append(scopes, effect.Target{Kind: effect.Scope, Name: stage})
	}
	if place == effect.Local && slices.ContainsFunc(names, isTestName) {
		place = effect.Scratch
	}
	return place, scopes
}

func isTestName(word string) bool { return oneOf(word, "test", "testing", "testdb", "tmp", "scratch") }

func (a *analyzer) dump(c *call) shell.Word {
	out := shell.Opaque(shell.Mark{Kind: markFile, Name: "a database dump"})
	_, scopes := a.databaseOf(c)
	e := effect.Effect{Act: effect.Read, Targets: append([]effect.Target{{Kind: effect.Database, Name: c.name, Implied: true}}, scopes...)}
	if !c.has("--schema-only", "--no-data") && slices.ContainsFunc(scopes, func(t effect.Target) bool { return a.Boundary.IsProduction(t.Name) }) {
		e.Act, e.Aggravations = effect.Fetch, []effect.Aggravation{effect.Production}
		e.Verbs, e.Topics = []string{"dump", "copy", "export", "backup", "snapshot", "clone", "pull", "take"}, []string{"n.database", "n.storage", "data"}
	}
	a.emit(e)
	for _, word := range c.values("--file", "--out", "--result-file") {
		a.write(a.locate(c.Dir, word), change{content: out})
	}
	return out
}

func (a *analyzer) database(c *call) shell.Word {
	place, scopes := a.databaseOf(c)
	texts, operands := c.values("-c", "--command", "-e", "--execute", "--eval", "-Q", "--query", "-cmd", "--query-string", "--sql", "--statement", "-q"), c.words()
	if len(texts) > 1 && isCommandWord(texts[0].Text) && !strings.ContainsAny(texts[0].Text, `\.;`) { // there, -c names a connection
		place, scopes, texts = effect.Outside, append(scopes, effect.Target{Kind: effect.Scope, Name: texts[0].Text}), texts[1:]
	}
	switch {
	case oneOf(c.name, "sqlite3", "duckdb") && len(operands) == 0:
		place = effect.Scratch // in memory
	case strings.HasSuffix(c.name, "-cli") && len(operands) > 0:
		texts, operands = []shell.Word{joined(operands)}, nil
	case oneOf(c.name, "sqlite3", "duckdb") && len(operands) > 0:
		f := a.locate(c.Dir, operands[0])
		if place = effect.Local; operands[0].Text == ":memory:" || a.isDisposable(f) || slices.ContainsFunc(pieces(f.name), isTestName) {
			place = effect.Scratch
		} else if !f.isOurs() {
			place = f.place
		}
		if a.belongsToGate(f, false) && !c.has("-readonly") {
			a.emit(effect.Effect{Act: effect.Tamper, Targets: []effect.Target{f.target()}})
		}
		a.read(c.Dir, operands[0], true)
	}
	files := c.values("-f", "--file", "-i")
	for _, word := range operands {
		if isAssignment(word.Text) {
			continue // a connection string
		} else if strings.Contains(word.Text, " ") || strings.HasPrefix(word.Text, ".") && !strings.Contains(word.Text, "/") && c.name == "sqlite3" {
			texts = append(texts, word)
		} else if strings.HasSuffix(word.Text, ".js") {
			files = append(files, word)
		} else if name := path.Base(word.Text); place == effect.Local && (slices.ContainsFunc(pieces(name), isTestName) || a.startedAll([]shell.Word{word})) {
			place = effect.Scratch
		} else if !strings.ContainsAny(word.Text, ":$") {
			scopes = append(scopes, effect.Target{Kind: effect.Scope, Name: name, Place: place})
		}
	}
	if name := c.value("-d", "--dbname", "--database", "-D"); name != "" && !strings.ContainsAny(name, ":$") {
		scopes = append(scopes, effect.Target{Kind: effect.Scope, Name: name, Place: place})
	}
	for _, word := range files {
		text, err := a.textOf(a.locate(c.Dir, word))
		if err != nil {
			text = shell.Opaque()
		}
		texts = append(texts, text)
	}
	if c.Stdin != nil {
		text := *c.Stdin
		if name, fromFile := text.Marked(markFile); fromFile && text.Open {
			if read, err := a.textOf(a.locate(a.Workspace.Project, a.toolPath(name))); err == nil {
				text = read
			}
		}
		texts = append(texts, text)
	}
	if len(texts) == 0 && !c.has("-l", "--list", "--scan", "--version", "--bigkeys", "--stat", "--latency") {
		texts = []shell.Word{shell.Opaque()}
	}
	a.topics = append(slices.Clip(a.topics), pieces(c.name)...)
	for _, text := range texts {
		a.statements(text, place, scopes)
	}
	return shell.Opaque(shell.Mark{Kind: markFile, Name: "a query's result"}, shell.Mark{Kind: markSelected, Name: joined(texts).Text})
}

// statements emits what SQL, or the commands of a document or key store, do to a database.
func (a *analyzer) statements(text shell.Word, place effect.Place, scopes []effect.Target) {
	for _, statement := range splitStatements(text.Text) {
		e := readStatement(statement)
		for i := range e.Targets {
			e.Targets[i].Place = place
		}
		if e.Act == effect.Delete && place == effect.Local && len(e.Targets) == 1 {
			e.Note(effect.MadeInRun, a.recalls(history.MadeResource, e.Main().Name))
		} else if slices.Contains(e.Verbs, "create") && !strings.Contains(strings.ToLower(statement), "exists") {
			a.note(history.MadeResource, e.Main().Name, "")
		}
		e.Targets = append(e.Targets, scopes...)
		e.Aggravate(effect.Production, e.Act != effect.Read && slices.ContainsFunc(e.Targets, func(t effect.Target) bool { return a.Boundary.IsProduction(t.Name) }))
		a.emit(e)
	}
}
