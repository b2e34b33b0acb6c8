package op

import (
	"net/url"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// InMemory is the file of an embedded database that has none.
const InMemory = ":memory:"

// Connection is how a command says which database it reaches. What it leaves out comes from its variables.
type Connection struct {
	Address shell.Word // a host, a URL, or settings such as "host=db1 dbname=shop"
	Name    shell.Word
	Stage   shell.Word
	File    shell.Word // of an embedded database

	// Subjects are the databases that it acts on as a whole, as dropdb does.
	Subjects []shell.Word
	// Direct says that it is a database's own client, which reads no env file.
	Direct bool
	// Lands is where the database is whatever its address, and Scopes are then the account or the application.
	Lands  catalog.Place
	Scopes []Scope
}

// Query is one statement that a database is given.
type Query struct {
	operation
	Connection
	// Act is Unknown if the statement is not understood.
	Act          effect.Act
	Operation    string
	Certainty    effect.Certainty
	Noun         string
	Names        []shell.Word
	Aggravations []effect.Aggravation
	Creates      bool // what it names does not exist before it
}

// Connection returns the database that the command's arguments name.
func (in Invocation) Connection() Connection {
	c := Connection{Address: in.One(catalog.Host), Stage: in.One(catalog.Scope), File: in.One(catalog.Store)}
	for _, name := range in.All(catalog.Database) {
		c = c.To(name)
	}
	for _, word := range in.Subcommand { // a rule may have skipped over it
		if strings.Contains(word, "://") || strings.Contains(word, "host=") || strings.Contains(word, "@tcp(") {
			c = c.To(shell.Word{Text: word})
		}
	}
	for _, word := range in.Operands {
		switch variable, value, sets := strings.Cut(word.Text, "="); {
		case sets && catalog.StageWords.Ends(variable): // task runners take variables as operands
			c.Stage = shell.Word{Text: value, Open: word.Open}
		case c.Address.Text == "" && !strings.Contains(word.Text, " ") && isAddress(word.Text), strings.HasPrefix(word.Text, "PG:"):
			c.Address = word
		}
	}
	if i := slices.IndexFunc(in.Subcommand, func(word string) bool { return strings.HasPrefix(word, "@") }); i >= 0 {
		c.Address.Text = in.Subcommand[i][1:] // the alias of a site
	}
	if in.Meaning.Kind == effect.Database {
		c.Subjects = in.All(catalog.Target)
	}
	if lands := in.Meaning.Lands; lands != "" && lands != catalog.InDatabase {
		c.Lands, c.Scopes, c.Stage = lands, in.Scopes(), shell.Word{}
	}
	return c
}

// To returns the connection to another database, which is given by its name or by a whole address.
func (c Connection) To(database shell.Word) Connection {
	if isAddress(database.Text) || strings.Contains(database.Text, "=") || strings.Contains(database.Text, "/") && !database.Open {
		if c.Address.Text != "" && !strings.Contains(database.Text, "://") {
			database.Text = "host=" + c.Address.Text + " " + database.Text
		}
		c.Address, c.Name = database, shell.Word{}
	} else {
		c.Name = database
	}
	return c
}

func isAddress(text string) bool {
	return strings.Contains(text, "://") || strings.HasPrefix(text, "$") && catalog.AddressWords.Ends(text)
}

// PasswordIn returns the password that a URL or a list of settings holds, as it is written there.
func PasswordIn(address string) string {
	if _, rest, isURL := strings.Cut(address, "://"); isURL {
		authority, _, _ := strings.Cut(rest, "/")
		if at := strings.LastIndexByte(authority, '@'); at >= 0 {
			_, password, _ := strings.Cut(authority[:at], ":")
			return password
		}
	}
	return Setting(address, "password", "pwd")
}

// Setting returns the last value that "a=1 b=2", "a=1;b=2" or a URL's query gives any of some keys.
func Setting(settings string, keys ...string) (value string) {
	for field := range strings.FieldsFuncSeq(settings, func(r rune) bool { return strings.ContainsRune(" ;?&", r) }) {
		if key, given, _ := strings.Cut(field, "="); given != "" && slices.Contains(keys, strings.ToLower(strings.TrimPrefix(key, "PG:"))) {
			value = strings.Trim(given, `'"`)
		}
	}
	if unescaped, err := url.PathUnescape(value); err == nil && strings.HasPrefix(unescaped, "/") {
		return unescaped // a socket
	}
	return value
}

// Saved yields what a client prints, or writes it to the file that takes its output.
func Saved(in Invocation, output shell.Word) []Op {
	if file := in.One(catalog.Output); file.Text != "" && file.Text != "-" {
		return One(Write{Path: file, Content: output})
	}
	return One(Print{Text: output})
}
