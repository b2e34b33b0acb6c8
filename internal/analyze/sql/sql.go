// Package sql reads what a database is told: SQL, its clients' own commands, and the commands of Redis and MongoDB.
package sql

import (
	_ "embed"
	"reflect"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/lexicon"
	"github.com/gardefou/gardefou/internal/effect"
)

//go:embed words.txt
var wordsText string

var words = lexicon.Table{Text: wordsText}

// Dialect settles how text is quoted, and which commands there are.
type Dialect string

// The dialects. Any other value is read as AnySQL.
const (
	AnySQL    Dialect = ""
	Postgres  Dialect = "postgres"
	MySQL     Dialect = "mysql"
	SQLite    Dialect = "sqlite"
	SQLServer Dialect = "sqlserver"
	Oracle    Dialect = "oracle"
	Redis     Dialect = "redis"
	Mongo     Dialect = "mongo"
)

// DialectOf returns the dialect that a word names, or AnySQL.
func DialectOf(word string) Dialect {
	for _, dialect := range [...]Dialect{Postgres, MySQL, SQLite, SQLServer, Oracle, Redis, Mongo} {
		if strings.HasPrefix(word, string(dialect)) {
			return dialect
		}
	}
	return AnySQL
}

// RedisReads reports whether a word is a command of Redis that only reads.
func RedisReads(command string) bool {
	statements := Read(Redis, command)
	return len(statements) == 1 && statements[0].Act == effect.Read
}

// Statement is one thing that a database or its client is told to do.
type Statement struct {
	// Act is Read, Change, Delete, Grant, Stop or Weaken, or Unknown for text that is not understood.
	Act       effect.Act
	Operation string
	Certainty effect.Certainty
	Noun      string   // what Names are the names of, if the statement says
	Names     []string // in lower case; one that begins with "$" is not known

	Bulk       bool // it reaches every row, or all that match a pattern
	Privileged bool
	Creates    bool // what it names does not exist before it

	Secrets []string
	Client  ClientCommand
}

// ClientCommand is what a statement has the client do. At most one of its fields is set.
type ClientCommand struct {
	Shell   string // a command that it runs
	Include string // a file whose statements it runs
	Output  string // a file that it writes
	Use     string // the database that later statements go to
}

// Read returns the statements of a script. SQL of no known dialect is read with both kinds of quoting, since a
// statement that one of them takes for part of a string may run.
func Read(dialect Dialect, text string) []Statement {
	switch dialect {
	case Redis:
		return readRedis(text)
	case Mongo:
		return readMongo(text)
	case Postgres, MySQL, SQLite, SQLServer, Oracle:
		return readSQL(dialect, text)
	}
	statements := readSQL(Postgres, text)
	if !strings.ContainsAny(text, "\\#`") {
		return statements
	}
	for _, other := range readSQL(MySQL, text) {
		if other.Act != effect.Unknown && !slices.ContainsFunc(statements, func(s Statement) bool { return reflect.DeepEqual(s, other) }) {
			statements = append(statements, other)
		}
	}
	return statements
}

// Begins reports whether text starts as an SQL statement does.
func Begins(text string) bool {
	s := scanner{dialect: Postgres, rest: text}
	first := s.next()
	return first.kind == word && words.Has("statement", first.text)
}

func reads() Statement { return Statement{Act: effect.Read, Certainty: effect.Known} }

func notUnderstood(operation string) Statement {
	return Statement{Act: effect.Unknown, Operation: operation}
}

// meaning returns what a section says of a command's first two words, or else of its first.
func meaning(section, first, second string) Statement {
	entry, found := words.Find(section, first)
	if pair := words.Exact(section, first+"_"+second); pair != nil {
		entry, found = pair[0], true
	}
	if !found {
		return notUnderstood(first)
	}
	if entry[0] == string(effect.Read) {
		return reads()
	}
	return Statement{Act: effect.Act(entry[0]), Operation: first, Certainty: effect.Known, Bulk: entry.Field(1) == "bulk"}
}
