package sql

import (
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
)

// readRedis reads one command a line.
func readRedis(script string) (statements []Statement) {
	for line := range strings.Lines(script) {
		fields := strings.Fields(line)
		if len(fields) == 0 {
			continue
		}
		for i, field := range fields {
			fields[i] = strings.Trim(field, `'"`)
		}
		command, second := strings.ToLower(fields[0]), strings.ToLower(append(fields, "")[1])
		s := meaning("redis", command, second)
		if s.Act != effect.Read && second != "" && !s.Bulk {
			s.Noun, s.Names = "key", []string{second}
		}
		if (command == "del" || command == "unlink") && second != "" {
			s.Names = strings.Fields(strings.ToLower(strings.Join(fields[1:], " ")))
		}
		if command == "auth" || strings.Contains(strings.ToLower(line), "requirepass ") {
			s.Secrets = fields[len(fields)-1:]
		}
		statements = append(statements, s)
	}
	return statements
}

// readMongo reads the methods that a script for MongoDB's shell calls.
func readMongo(script string) []Statement {
	var c clause
	s := scanner{Mongo, script}
	for t := s.next(); t.kind != end; t = s.next() {
		if t.kind == broken || t.kind == name && len(c) == 0 {
			return []Statement{notUnderstood("")}
		}
		c = append(c, t)
	}
	statements, collection := []Statement{reads()}, ""
	for i, t := range c {
		chain := strings.Split(t.text, ".")
		switch method := lastName(t.text); {
		case t.text == "$out" || t.text == "$merge":
			statements = append(statements, Statement{Act: effect.Change, Operation: t.text[1:], Certainty: effect.Known})
		case t.is("use") && c.at(i+1).kind == word:
			statements = append(statements, Statement{Act: effect.Read, Certainty: effect.Known, Client: ClientCommand{Use: c[i+1].text}})
		case t.kind != word || !c.at(i+1).is("("):
		case method == "getcollection":
			collection = strings.ToLower(c.at(i + 2).text)
		default:
			if len(chain) > 2 {
				collection = chain[len(chain)-2]
			}
			if called := c[i:].mongoCall(method, collection); called.Act != effect.Read {
				statements = append(statements, called)
			}
		}
	}
	if len(statements) > 1 {
		return statements[1:]
	}
	return statements
}

func (c clause) mongoCall(method, collection string) Statement {
	entry, found := words.Find("mongo", method)
	if !found {
		return notUnderstood(method)
	}
	s := Statement{Act: effect.Act(entry[0]), Operation: method, Certainty: effect.Known}
	if len(entry) > 1 {
		s.Operation = entry[1]
	}
	if collection != "" && method != "dropdatabase" {
		s.Noun, s.Names = "collection", []string{collection}
	}
	if s.Operation == "delete" || s.Operation == "update" {
		s.Bulk = !strings.Contains(method, "one") && (c.at(2).is(")") || c.at(2).is("{") && c.at(3).is("}"))
	}
	for i := range min(len(c), 40) {
		if c[i].text == "pwd" && c.at(i+2).kind == text {
			s.Secrets = append(s.Secrets, c[i+2].text)
		}
	}
	return s
}
