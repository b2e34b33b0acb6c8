package resolve

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// database works out which database a command reaches, from its arguments, its variables and the env file. A local one
// that is there for tests is scratch.
func (s Site) database(c op.Connection) (place effect.Place, scopes []effect.Target) {
	switch {
	case c.Lands != "":
		return s.landing(op.Act{Lands: c.Lands, Scopes: c.Scopes})
	case c.File.Text != "":
		return s.embedded(c.File), nil
	}
	address, stage := s.settingsOf(c)
	s.hide(shell.Word{Text: op.PasswordIn(address), Open: strings.Contains(op.PasswordIn(address), "$")})
	host, name := serverOf(address)
	if place = s.Boundary.Host(host); host == "" || catalog.LocalDatabases.Has(host) {
		place = effect.Local
	} else {
		scopes = append(scopes, effect.Target{Kind: effect.Scope, Name: host, Place: place, Implied: place == effect.Local})
	}
	if stage != "" && !catalog.LocalStages.HasAny(catalog.Pieces(stage)) {
		place, scopes = effect.Outside, append(scopes, effect.Target{Kind: effect.Scope, Name: stage})
	}
	if place == effect.Local && s.isForTests(c, cmp.Or(c.Name.Text, name, s.Env["PGDATABASE"].Text), stage) {
		place = effect.Scratch
	}
	if name := c.Name.Text; name != "" && !c.Name.Open && place != effect.Scratch {
		implied := !s.Boundary.IsProduction(name)
		scopes = append(scopes, effect.Target{Kind: effect.Scope, Name: name, Noun: "database", Place: place, Implied: implied})
	}
	return place, scopes
}

func isTestName(name string) bool { return catalog.TestWords.HasAny(catalog.Pieces(name)) }

func (s Site) isForTests(c op.Connection, name, stage string) bool {
	if len(c.Subjects) > 0 {
		return !slices.ContainsFunc(c.Subjects, func(w shell.Word) bool { return !isTestName(w.Text) })
	}
	if !c.Direct && name == "" && isTestName(stage) { // with no env file of the stage's own, the usual one still names the database
		own := s.variables(shell.Word{Text: ".env." + stage})
		if usual := s.variables(shell.Word{Text: ".env"})["DB_DATABASE"]; usual.Text != "" && len(own) == 0 {
			return isTestName(usual.Text)
		}
	}
	return isTestName(name) || isTestName(stage) || name != "" && s.startedAll(shell.Words(name))
}

// embedded says where a database that is a file lies.
func (s Site) embedded(word shell.Word) effect.Place {
	if word.Text == op.InMemory {
		return effect.Scratch
	}
	switch f := s.databaseFile(word); {
	case s.isDisposable(f) || f.isOurs() && isTestName(f.name):
		return effect.Scratch
	case f.isOurs() || f.unresolved:
		return effect.Local
	default:
		return f.place
	}
}

func (s Site) databaseFile(word shell.Word) file {
	if rest, isURI := strings.CutPrefix(word.Text, "file:"); isURI {
		word.Text, _, _ = strings.Cut(rest, "?")
	}
	return s.locate(word)
}

// settingsOf returns a connection's address and stage, with what it leaves out taken from variables.
func (s Site) settingsOf(c op.Connection) (address, stage string) {
	address, stage = c.Address.Text, c.Stage.Text
	env := maps.Clone(s.Env)
	if s.remote == nil && (!c.Direct || strings.HasPrefix(address, "$")) {
		env = s.variables(shell.Word{Text: ".env"})
		maps.Copy(env, s.Env)
	}
	for _, name := range slices.Sorted(maps.Keys(env)) {
		_, given := s.Env[name]
		switch {
		case strings.HasPrefix(c.Address.Text, "$"):
			address = cmp.Or(onlyIf(name == c.Address.Text[1:], env[name].Text), address)
		case given && !c.Direct && namesStage(name):
			stage = cmp.Or(c.Stage.Text, env[name].Text)
		case lacksHost(address) && namesDatabase(name, given):
			address = env[name].Text
		}
	}
	for _, variable := range s.Exported {
		if name, host, _ := strings.Cut(variable, "="); s.Env[name].Text == "" && (address == "" || address == "$"+name) {
			address = host
		}
	}
	return cmp.Or(s.inheritedAddress(c, address), address), stage
}

// inheritedAddress returns the host of production that the agent's environment gives a connection. It wins over an env file.
func (s Site) inheritedAddress(c op.Connection, address string) string {
	if variable, named := strings.CutPrefix(c.Address.Text, "$"); named {
		return s.inheritedDatabase(variable)
	}
	if c.Address.Text != "" || c.Direct {
		return onlyIf(lacksHost(address), s.inheritedDatabase("PGHOST"))
	}
	return s.inheritedDatabase("DATABASE_URL")
}

func lacksHost(address string) bool {
	return address == "" || !strings.Contains(address, "://") && strings.Contains(address, "=") && hostSetting(address) == ""
}

func namesStage(variable string) bool {
	return catalog.StageWords.Ends(variable) || strings.HasSuffix(variable, "_SETTINGS_MODULE")
}

// namesDatabase reports whether a variable holds a database's address. Any address counts that the command itself sets.
func namesDatabase(variable string, given bool) bool {
	words := catalog.Pieces(variable)
	if given && (variable == "PGSERVICE" || variable == "PGHOSTADDR") {
		return true
	}
	return catalog.AddressWords.Ends(variable) && (given || catalog.DatabaseWords.Has(words[0]) && len(words) < 3)
}

func hostSetting(address string) string {
	return op.Setting(address, "host", "hostaddr", "service", "server", "source")
}

// serverOf returns the host and the database of an address. The host is empty if it is a socket or a file.
func serverOf(address string) (host, name string) {
	to := workspace.ParseAddress(strings.TrimPrefix(address, "jdbc:"))
	host, name = to.Host, to.Path
	if strings.Contains(address, "=") && !strings.Contains(address, "://") {
		host, name = "", ""
	}
	name, _, _ = strings.Cut(name, "?")
	host, _, _ = strings.Cut(cmp.Or(hostSetting(address), host), ",")
	if strings.HasPrefix(host, "/") || catalog.Fits("/*|sqlite*|file:*", address) {
		host = ""
	}
	return host, cmp.Or(op.Setting(address, "dbname", "database"), strings.TrimPrefix(path.Base("/"+name), "/"))
}

func (s Site) query(q op.Query) shell.Word {
	place, scopes := s.database(q.Connection)
	e := effect.Effect{Act: q.Act, Operation: q.Operation, Certainty: q.Certainty, Aggravations: slices.Clone(q.Aggravations)}
	switch q.Act {
	case effect.Unknown:
		if e.Act = effect.Change; place == effect.Scratch {
			e.Certainty = effect.Likely
		}
	case effect.Weaken:
		e.Targets = []effect.Target{{Kind: effect.Safeguard, Name: q.Names[0].Text, Place: place}}
	}
	if e.Targets == nil {
		e.Targets = s.objectsOf(&e, q, place)
	}
	e.Targets = append(e.Targets, scopes...)
	switch {
	case q.Act != effect.Read:
		e.Aggravate(effect.Production, s.inProduction(e))
	case q.Operation == "dump" && s.inProduction(e): // its data comes onto this machine
		e.Act = effect.Fetch
		e.Aggravate(effect.Production, true)
	}
	if q.File.Text != "" && q.File.Text != op.InMemory {
		s.queryFile(&e, s.databaseFile(q.File))
	}
	s.emit(e)
	return shell.Word{}
}

// objectsOf returns the targets of a statement, remembers those that it creates, and notes if they are all the run's own.
func (s Site) objectsOf(e *effect.Effect, q op.Query, place effect.Place) (targets []effect.Target) {
	if len(q.Names) == 0 {
		return []effect.Target{{Kind: effect.Database, Name: cmp.Or(q.Operation, s.Step()), Place: place, Implied: true}}
	}
	whole := q.Noun == "database" && (place == effect.Local || place == effect.Scratch)
	for _, name := range q.Names {
		target := effect.Target{Kind: effect.Database, Name: name.Text, Noun: q.Noun, Place: place, Implied: name.Open}
		if whole { // it is no part of the database that the client is connected to
			target.Place = effect.Place(cmp.Or(onlyIf(isTestName(name.Text), string(effect.Scratch)), string(effect.Local)))
		}
		if _, bare, qualified := strings.Cut(name.Text, "."); qualified {
			target.Aliases = []string{bare}
		}
		if targets = append(targets, target); q.Creates {
			s.note(history.MadeResource, name.Text, "")
		}
	}
	e.Note(effect.MadeInRun, q.Act == effect.Delete && place == effect.Local && s.startedAll(q.Names))
	return targets
}

// queryFile adds what a statement means for the file that is its database.
func (s Site) queryFile(e *effect.Effect, f file) {
	if s.read(f, true); e.Act == effect.Read || f.real == "" {
		return
	}
	s.result.Writes = append(s.result.Writes, f.path())
	switch {
	case s.belongsToGate(f, false):
		s.emit(known(effect.Tamper, f.target()))
	case !s.exists(f):
		if e.Operation == "create" {
			s.note(history.MadeFile, f.real, "")
		}
	case e.Operation != "create" && e.Operation != "insert":
		s.stake(effect.Stake{Path: f.real})
	}
}
