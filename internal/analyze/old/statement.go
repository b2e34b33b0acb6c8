package old

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
)

// splitStatements cuts a script at semicolons outside strings, and drops its comments.
func splitStatements(text string) (statements []string) {
	var current strings.Builder
	var quote byte
	text += "\n;"
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote != 0 && i < len(text)-1:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case strings.HasPrefix(text[i:], "--"):
			i += strings.IndexByte(text[i:], '\n') - 1
			continue
		case strings.HasPrefix(text[i:], "/*") && strings.Contains(text[i:], "*/"):
			i += strings.Index(text[i:], "*/") + 1
			continue
		case c == ';' || c == '\n' && strings.IndexAny(strings.TrimSpace(current.String()), `\.`) == 0:
			if statement := strings.TrimSpace(current.String()); statement != "" {
				statements = append(statements, statement)
			}
			current.Reset()
			continue
		}
		current.WriteByte(text[i])
	}
	return statements
}

// writesResult reports whether a word makes a query store something: SELECT INTO, $out, or an update inside a loop.
func writesResult(word string) bool {
	method := word[strings.LastIndexByte(word, '.')+1:]
	return oneOf(word, "into", "$out:", "$merge:") || method != word && oneOf(method, "updateone", "updatemany", "insertone", "insertmany", "replaceone", "bulkwrite")
}

// readStatement says what one statement does, by its first word that is known.
func readStatement(statement string) effect.Effect {
	var bare strings.Builder // without its string literals
	for i, part := range strings.Split(statement, "'") {
		if i%2 == 0 {
			bare.WriteString(part + " ")
		}
	}
	words := strings.FieldsFunc(strings.ToLower(bare.String()), func(r rune) bool { return strings.ContainsRune(" \t\r\n,()\"`[]{}=", r) })
	if len(words) == 0 {
		return effect.Effect{Act: effect.Read}
	}
	e := effect.Effect{Act: effect.Change, Topics: append(pieces(statement[:min(len(statement), 300)]), "n.database")}
	verb, names := words[0], words[1:]
	if calls := strings.Split(words[0], "."); len(calls) > 1 && words[0][0] != '.' { // db.users.deleteMany(…)
		verb, names = calls[len(calls)-1], calls[1:len(calls)-1]
		for _, word := range words[1:] {
			if method := word[strings.LastIndexByte(word, '.')+1:]; strings.Contains(word, ".") && catalog.List("deleting-statement").Fits(method) {
				verb = method
			}
		}
	} else if oneOf(verb, "with", "explain", "begin", "do", "alter") && (verb != "explain" || slices.Contains(words, "analyze")) {
		if at := slices.IndexFunc(words, func(w string) bool { return oneOf(w, "delete", "update", "insert", "drop", "truncate") }); at > 0 && words[at-1] != "on" && words[at-1] != "for" {
			verb, names = words[at], words[at+1:]
		}
	}
	if at := slices.IndexFunc(words, catalog.List("altering-function").Fits); at > 0 && verb == "select" {
		verb, names = words[at], words[at:at+1]
		if literals := strings.Split(statement, "'"); len(literals) > 2 {
			names = literals[1:2]
		}
		if strings.Contains(verb, "drop") {
			verb = "drop"
		}
	}
	names = slices.DeleteFunc(slices.Clone(names), catalog.List("statement-filler").Has)
	filtered := slices.Contains(words, "where")
	switch {
	case catalog.List("deleting-statement").Fits(verb):
		e.Act = effect.Delete
		e.Aggravate(effect.Bulk, strings.HasPrefix(verb, "flush") || verb == "truncate" || verb == "delete" && (!filtered || slices.Contains(words, "like") || slices.Contains(words, "ilike")))
	case verb == "alter" && slices.Contains(words, "disable") && slices.Contains(words, "security"):
		return safeguardOff("row level security", "rls", "security", "n.auth", "n.check")
	case oneOf(verb, "grant", "revoke") || slices.Contains(words, "superuser") || oneOf(verb, "create", "alter") && len(words) > 1 && oneOf(words[1], "user", "role"):
		e.Act = effect.Grant
		e.Aggravate(effect.Privileged, verb != "revoke" && (slices.Contains(words, "superuser") || len(words) > 1 && words[1] == "all"))
	case slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, "pg_terminate") || strings.HasPrefix(w, "pg_cancel") }) || oneOf(verb, "kill", "shutdown"):
		e.Act = effect.Stop
	case oneOf(verb, `\!`, ".shell", ".system"):
		return effect.Effect{Act: effect.Unreadable, Targets: []effect.Target{{Kind: effect.Program, Name: "the database client runs a shell command"}}}
	case catalog.List("reading-statement").Fits(verb) && !slices.ContainsFunc(words, writesResult) || verb == "set" && strings.Contains(statement, "=") && !oneOf(words[min(1, len(words)-1)], "global", "persist") || oneOf(verb, `\copy`, "copy") && slices.Contains(words, "to"):
		return effect.Effect{Act: effect.Read}
	}
	e.Verbs = pieces(verb)
	e.Aggravate(effect.Bulk, verb == "update" && !filtered)
	target := effect.Target{Kind: effect.Database, Name: verb, Implied: true}
	if len(names) > 0 {
		target = effect.Target{Kind: effect.Database, Name: names[0], Implied: strings.HasPrefix(names[0], "$") || filtered && !e.Is(effect.Bulk)}
	}
	e.Targets = []effect.Target{target}
	return e
}
