package sql

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// FrontEnds are those of database clients. programs/database.txt in the catalog says what each takes.
var FrontEnds = []op.FrontEnd{
	{Name: "database", Read: runClient},
	{Name: "dump", Read: runDump},
}

// maxIncludes bounds the files that one command's statements bring in.
const maxIncludes = 50

// session follows the statements that one client is given.
type session struct {
	in         op.Invocation
	dialect    Dialect
	connection op.Connection
	includes   int
}

// Ops returns what statements do to a database.
func Ops(in op.Invocation, dialect Dialect, connection op.Connection, text shell.Word) []op.Op {
	return (&session{in: in, dialect: dialect, connection: connection}).run(text)
}

func connectionOf(in op.Invocation) op.Connection {
	connection := in.Connection()
	connection.Direct = in.Meaning.Param("settings") == ""
	if in.Meaning.Param("embedded") != "" && connection.File.Text == "" {
		connection.File.Text = op.InMemory
	}
	return connection
}

func runClient(in op.Invocation) (ops []op.Op) {
	if in.Dry() {
		return op.One(op.Inert{})
	}
	s := &session{in: in, dialect: Dialect(in.Meaning.Param("dialect")), connection: connectionOf(in)}
	texts, files := in.All(catalog.Query), in.All(catalog.QueryFile)
	if len(in.Rest) > 0 {
		texts = append(texts, op.Join(in.Rest))
	}
	for _, text := range texts {
		ops = append(ops, s.run(text)...)
	}
	for _, file := range files {
		if file.Text != "-" {
			ops = append(ops, s.include(file)...)
		}
	}
	switch {
	case in.Stdin != nil && (len(in.Rest) == 0 || in.Stdin.Text == ""):
		ops = append(ops, s.input(*in.Stdin)...)
	case len(texts)+len(files) == 0 && !in.Is(catalog.Lists), in.Fed && in.Is(catalog.Interactive):
		return append(ops, op.NotUnderstood{Why: "it opens a database client, and what is typed into that is not seen"})
	}
	result := shell.Opaque(shell.Mark{Kind: op.MarkFile, Name: "a query's result"},
		shell.Mark{Kind: op.MarkSelected, Name: op.Join(texts).Text})
	ops = append(ops, op.Query{Connection: s.connection, Act: effect.Read, Certainty: effect.Known})
	return append(ops, op.Saved(in, result)...)
}

// input runs what is piped or redirected into the client.
func (s *session) input(text shell.Word) []op.Op {
	name, fromFile := text.Marked(op.MarkFile)
	if !fromFile || text.Text != shell.Hole {
		return s.run(text)
	}
	if rest, atHome := strings.CutPrefix(name, "~/"); atHome {
		name = s.in.Disk.Home() + "/" + rest
	}
	if file := s.in.Disk.Open(s.in.Disk.Project(), shell.Word{Text: name}); file.Err == nil {
		text = file.Text
	}
	return s.run(text)
}

func (s *session) include(path shell.Word) []op.Op {
	file := s.in.Disk.Open(s.in.Dir, path)
	if s.includes++; file.Err != nil || s.includes > maxIncludes {
		file.Text = shell.Opaque()
	}
	return append(s.run(file.Text), op.Read{Path: path})
}

func (s *session) run(text shell.Word) (ops []op.Op) {
	for _, statement := range Read(s.dialect, text.Text) {
		for _, secret := range statement.Secrets {
			ops = append(ops, op.Secret{Value: shell.Word{Text: secret}})
		}
		ops = append(ops, s.clientOps(statement.Client, text.Open)...)
		ops = append(ops, s.query(statement, text))
	}
	return ops
}

func (s *session) clientOps(command ClientCommand, open bool) []op.Op {
	argument := shell.Word{Text: cmp.Or(command.Shell, command.Include, command.Output, command.Use)}
	switch argument.Open = open && strings.Contains(argument.Text, "$"); {
	case command.Shell != "":
		return op.One(op.Shell{Text: argument})
	case command.Include != "":
		return s.include(argument)
	case command.Output != "":
		return op.One(op.Write{Path: argument, Content: shell.Opaque(shell.Mark{Kind: op.MarkFile, Name: "a query's result"})})
	case command.Use == "":
	case s.connection.File.Text != "":
		s.connection.File = argument
	default:
		s.connection = s.connection.To(argument)
	}
	return nil
}

func (s *session) query(statement Statement, text shell.Word) op.Query {
	q := op.Query{Connection: s.connection, Act: statement.Act, Operation: statement.Operation, Certainty: statement.Certainty,
		Noun: statement.Noun, Creates: statement.Creates}
	if s.in.Is(catalog.ReadOnly) && q.Act != effect.Unknown {
		return op.Query{Connection: s.connection, Act: effect.Read, Certainty: effect.Known}
	}
	for _, name := range statement.Names {
		word := shell.Word{Text: name, Open: text.Open && strings.Contains(name, "$")}
		q.Names = append(q.Names, word)
		if _, selected := text.Marked(op.MarkSelected); selected && word.Open {
			statement.Bulk = true
		}
	}
	if statement.Bulk {
		q.Aggravations = append(q.Aggravations, effect.Bulk)
	}
	if statement.Privileged {
		q.Aggravations = append(q.Aggravations, effect.Privileged)
	}
	return q
}

// runDump copies a database out.
func runDump(in op.Invocation) []op.Op {
	q := op.Query{Connection: connectionOf(in), Act: effect.Read, Certainty: effect.Known}
	if !in.Is(catalog.Lists) {
		q.Operation = "dump"
	}
	return slices.Concat(op.One(q), op.Saved(in, shell.Opaque(shell.Mark{Kind: op.MarkFile, Name: "a database dump"})))
}
