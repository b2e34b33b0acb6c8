package sql

import (
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
)

// script cuts SQL into statements, and takes the client's own commands out of it.
type script struct {
	scanner
	statements []Statement
	pending    clause
	blocks     int // that are open in the body of a routine, where a semicolon ends nothing
}

func readSQL(dialect Dialect, text string) []Statement {
	s := &script{scanner: scanner{dialect, text}}
	for s.skip(); s.rest != ""; s.skip() {
		if s.clientCommand() {
			continue
		}
		switch t := s.next(); {
		case t.kind == broken:
			s.finish()
			return append(s.statements, notUnderstood(""))
		case t.is(";") && s.blocks <= 0, t.is("go") && dialect == SQLServer:
			s.finish()
		default:
			s.add(t)
		}
	}
	s.finish()
	return s.statements
}

func (s *script) add(t token) {
	previous := s.pending.at(len(s.pending) - 1)
	s.pending = append(s.pending, t)
	switch {
	case previous.is("end"):
		if t.is("if", "loop", "while", "repeat") && s.definesRoutine() {
			s.blocks++ // that END closed no block
		}
	case t.is("begin", "case") && s.definesRoutine():
		s.blocks++
	}
	if t.is("end") && s.definesRoutine() {
		s.blocks--
	}
}

func (s *script) definesRoutine() bool {
	return s.pending[0].is("create") && s.pending[:min(len(s.pending), 4)].has("trigger", "procedure", "function")
}

func (s *script) finish() {
	c := s.pending
	if s.pending, s.blocks = nil, 0; len(c) == 0 {
		return
	}
	s.statements = append(s.statements, c.statements(s.dialect)...)
	if c[0].is("copy") && c.has("stdin") { // its rows follow
		_, s.rest, _ = strings.Cut(s.rest, "\n\\.")
	}
}

// clientCommand reads a command of the client's own, if one comes next.
func (s *script) clientCommand() bool {
	if s.dialect == MySQL && (strings.HasPrefix(s.rest, `\G`) || strings.HasPrefix(s.rest, `\g`)) {
		s.rest = s.rest[2:]
		s.finish()
		return true
	}
	if s.rest[0] != '\\' && len(s.pending) > 0 {
		return false
	}
	command := s.rest
	if at := strings.IndexAny(command, " \t\r\n;"); at >= 0 {
		command = command[:at]
	}
	if strings.HasPrefix(command, `\!`) {
		command = `\!`
	}
	entry, found := words.Find("client", strings.ToLower(command))
	if !found && s.rest[0] != '\\' && s.rest[0] != '.' {
		return false
	}
	if len(s.pending) > 0 { // finishing it may pass more of the script
		s.finish()
		return true
	}
	s.rest = s.rest[len(command):]
	argument := s.line()
	if entry.Field(0) == "read" || entry.Field(0) == "use" { // another command may follow on the line
		if at := strings.IndexAny(argument, `\;`); at >= 0 && command[0] == '\\' {
			argument, s.rest = argument[:at], argument[at:]+"\n"+s.rest
		}
	}
	s.statements = append(s.statements, clientStatements(entry.Field(0), strings.TrimLeft(command, `\.`), argument)...)
	return true
}

func clientStatements(role, command, argument string) []Statement {
	s, fields := reads(), strings.Fields(strings.TrimSuffix(argument, ";"))
	last := ""
	if len(fields) > 0 {
		last = strings.Trim(fields[len(fields)-1], `'"`)
	}
	piped, pipes := strings.CutPrefix(strings.Trim(argument, `'"`), "|")
	switch {
	case role == "", role == "shell" && argument == "", role == "use" && len(fields) > 1, role == "include" && pipes:
		s = notUnderstood(command)
	case role == "shell":
		s.Client.Shell = argument
	case role == "output" && pipes:
		s.Client.Shell = piped
	case role == "output" && last != "stdout" && last != "off":
		s.Client.Output = last
	case role == "include":
		s.Client.Include = last
	case role == "use":
		s.Client.Use = last
	case role == "copy":
		return readSQL(Postgres, "copy "+argument)
	case role == "change", role == "delete":
		s = Statement{Act: effect.Act(role), Operation: command, Certainty: effect.Known}
	}
	return []Statement{s}
}
