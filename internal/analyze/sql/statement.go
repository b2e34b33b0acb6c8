package sql

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
)

// statements says what one statement does, with those inside it.
func (c clause) statements(dialect Dialect) []Statement {
	for c.at(0).is("(") {
		c = c[1:]
	}
	switch first := c.at(0); {
	case first.is("do") && c.at(len(c)-1).kind == text:
		return block(dialect, c[len(c)-1].text)
	case first.is("explain") && !slices.ContainsFunc(c, func(t token) bool { return t.is("analyze", "analyse") }):
		return []Statement{reads()}
	case first.kind != word:
		return []Statement{notUnderstood("")}
	}
	own := c.statement()
	own.Secrets = c.secrets()
	if own.Act != effect.Read {
		return []Statement{own}
	}
	if inner := c.inner(); len(inner) > 0 {
		return inner
	}
	if c.callsUnmodelled() {
		own.Certainty = effect.Likely
	}
	return []Statement{own}
}

// block reads the body of a DO, whose own grammar is not modelled: only what it plainly changes is found.
func block(dialect Dialect, body string) []Statement {
	statements := []Statement{{Act: effect.Change, Operation: "do", Certainty: effect.Likely}}
	s, c := scanner{dialect, body}, clause{{word, "begin"}}
	for t := s.next(); len(c) > 1 || t.kind != end; t = s.next() {
		if c = append(c, t); t.is(";") || t.kind == end {
			statements, c = append(statements, c.inner()...), c[:1]
		}
	}
	if len(statements) > 1 {
		return statements[1:]
	}
	return statements
}

// statement reads a statement by its verb.
func (c clause) statement() Statement {
	s := meaning("statement", c[0].text, c.at(1).text)
	switch c[0].text {
	case "use":
		s.Client.Use = c.at(1).text
	case "copy":
		return c.copying(s)
	case "pragma":
		if words.Has("pragma", c.at(1).text) && len(c) > 2 {
			s = Statement{Act: effect.Change, Operation: "pragma", Certainty: effect.Known}
		}
	}
	if s.Act == effect.Read || s.Act == effect.Unknown {
		return s
	}
	s.Noun, s.Names = c[1:].objects()
	switch c[0].text {
	case "delete", "update":
		c.narrow(&s)
	case "insert", "merge", "replace", "truncate":
		s.Noun = "table"
	case "create":
		s.Creates = !c.has("exists", "replace")
		c.replacing(&s)
	case "alter":
		c.altering(&s)
	case "dbcc":
		if slices.ContainsFunc(c, func(t token) bool { return t.is("repair_allow_data_loss") }) {
			s.Act, s.Operation = effect.Delete, "repair"
		}
	case "grant", "revoke":
		s.Noun, s.Names = "", c.granted()
	}
	s.Privileged = s.Act == effect.Grant && !c[0].is("revoke") && (c.has("superuser", "sysadmin", "dba") || c.at(1).is("all"))
	return s
}

// objects returns the names that follow a verb.
func (c clause) objects() (noun string, names []string) {
	i := 0
	for ; c.at(i).kind == word; i++ {
		if noun == "" && words.Has("noun", c[i].text) && c.at(i+1).kind != end && !c.at(i+1).is("set", "where", "(") {
			noun = c[i].text
		} else if noun == "index" && c[i].text == "on" { // it has no name of its own
			noun = "table"
		} else if !words.Has("filler", c[i].text) {
			break
		}
	}
	for ; c.at(i).kind == word || c.at(i).kind == name || c.at(i).kind == text; i += 2 {
		if names = append(names, strings.ToLower(c[i].text)); !c.at(i + 1).is(",") {
			break
		}
	}
	return noun, names
}

// narrow says how many rows a DELETE or an UPDATE reaches.
func (c clause) narrow(s *Statement) {
	s.Noun, s.Bulk = "table", true
	if at := c.index("where"); at >= 0 {
		condition := c[at+1:]
		s.Bulk = condition.holdsAlways() || s.Act == effect.Delete && condition.has("like", "ilike")
	}
}

func (c clause) holdsAlways() bool {
	if or := c.index("or"); or >= 0 {
		return c[:or].holdsAlways() || c[or+1:].holdsAlways()
	}
	return len(c) == 1 && c[0].is("true", "1") || len(c) == 3 && c[1].is("=") && c[0] == c[2] && !strings.HasPrefix(c[0].text, "$")
}

// replacing reads CREATE OR REPLACE TABLE, which drops the table that was there.
func (c clause) replacing(s *Statement) {
	if c.at(2).is("replace") && slices.Contains([]string{"table", "database", "schema"}, s.Noun) {
		s.Act, s.Operation = effect.Delete, "replace"
	}
}

func (c clause) altering(s *Statement) {
	switch at := c.index("drop", "truncate", "delete"); {
	case c.has("disable") && c.has("security"):
		s.Act, s.Operation, s.Noun, s.Names = effect.Weaken, "disable", "", []string{"row level security"}
	case at < 0 || c.at(at-1).is("on") || c.at(at+1).is("not", "default", "identity", "expression"):
	default:
		s.Act, s.Operation = effect.Delete, c[at].text
		part := c[at+1:]
		if part.at(0).is("column", "constraint", "partition") {
			part = part[1:]
		}
		if _, names := part.objects(); len(names) > 0 && !c[at].is("delete") {
			s.Noun, s.Names = "", append(names[:1], s.Names...)
		}
	}
}

// granted returns what a GRANT is about, and whom it is for.
func (c clause) granted() (names []string) {
	for _, keywords := range [][]string{{"on"}, {"to", "from"}} {
		if at := c.index(keywords...); at >= 0 && !c.at(at+1).is("all") {
			_, found := c[at+1:].objects()
			names = append(names, found...)
		}
	}
	return names
}

func (c clause) copying(s Statement) Statement {
	at := c.index("to")
	switch {
	case c.has("program"):
		return notUnderstood("copy")
	case at < 0:
		_, s.Names = c[1:].objects()
		s.Noun = "table"
		return s
	}
	s = reads()
	if c.at(at+1).kind == text {
		s.Client.Output = c[at+1].text
	}
	return s
}

// inner returns the changes inside a statement that begins as a read.
func (c clause) inner() (statements []Statement) {
	for i := 1; i < len(c) && len(statements) < 100; i++ {
		t, called := c[i], c.at(i+1).is("(")
		switch {
		case t.kind != word || words.Has("mentions", c[i-1].text) && !c[0].is("prepare"):
		case called:
			if s, changes := c[i:].call(); changes {
				statements = append(statements, s)
			}
		case words.Has("inner", t.text) && !c[i-1].is("do"):
			statements = append(statements, c[i:].statement())
		case t.is("into") && len(statements) == 0 && c[0].is("select", "with") && !strings.HasPrefix(c.at(i+1).text, "@"):
			_, names := c[i:].objects()
			statements = append(statements, Statement{Act: effect.Change, Operation: "create", Certainty: effect.Known, Noun: "table", Names: names})
		}
	}
	return statements
}

func lastName(qualified string) string { return qualified[strings.LastIndexByte(qualified, '.')+1:] }

// call reads the call of a function that changes something.
func (c clause) call() (s Statement, changes bool) {
	function := lastName(c[0].text)
	entry, found := words.Find("function", function)
	if !found || entry[0] == string(effect.Read) {
		return s, false
	}
	if entry[0] == string(effect.Unknown) {
		return notUnderstood(function), true
	}
	s = Statement{Act: effect.Act(entry[0]), Operation: function, Certainty: effect.Known, Names: []string{c[0].text}}
	if s.Act != effect.Change {
		s.Operation = map[effect.Act]string{effect.Delete: "drop", effect.Stop: "kill"}[s.Act]
	}
	if c.at(2).kind == text {
		s.Names[0] = c[2].text
	}
	return s, true
}

func (c clause) callsUnmodelled() bool {
	for i, t := range c {
		if t.kind == word && c.at(i+1).is("(") && i > 0 && !c[0].is("pragma") && !words.Has("function", lastName(t.text)) {
			return true
		}
	}
	return false
}

// secrets returns the passwords and keys that a statement spells out.
func (c clause) secrets() (secrets []string) {
	for i, t := range c {
		before := c.at(i - 1)
		if before.is("=", "(", "e", "n") {
			before = c.at(i - 2)
		}
		if t.kind == text && t.text != "" && before.kind == word && words.Has("before-secret", before.text) && !c[0].is("select", "delete") {
			secrets = append(secrets, t.text)
		}
	}
	return secrets
}
