package code

import (
	"slices"
	"strings"
)

// imports reads "import a.b as c", "from a import b, c" and "import {a as b} from 'c'", and binds their names.
func (r *reader) imports() {
	end := 1
	for end < len(r.tokens) && r.peek(end).kind != '\n' && r.peek(end).kind != ';' {
		end += 1 + r.peek(end).span
	}
	opener, rest := r.peek(0).text, r.tokens[1:min(end, len(r.tokens))]
	if r.peek(1).kind == '(' || r.peek(1).kind == '.' && opener == "import" { // import("a"), import.meta
		r.postfix(r.primaryName())
		return
	}
	r.skip(end)
	word := func(text string) int { return slices.IndexFunc(rest, func(t token) bool { return t.text == text }) }
	switch quoted := slices.IndexFunc(rest, func(t token) bool { return t.kind == str }); {
	case quoted >= 0:
		r.importFromPath(r.load(rest[quoted].parts[0]), rest[:max(word("from"), 0)])
	case opener == "from" && word("import") >= 0:
		source := dotted(rest[:word("import")])
		r.load(source)
		for _, imported := range importedNames(rest[word("import")+1:]) {
			r.load(strings.TrimSuffix(source, ".") + "." + imported.name)
			r.names[imported.alias] = module(strings.TrimLeft(source+"."+imported.name, "."))
		}
	default:
		for _, imported := range importedNames(rest) {
			if v := r.load(imported.name); imported.alias != imported.name {
				r.names[imported.alias] = v
			} else {
				root, _, _ := strings.Cut(imported.name, ".")
				r.names[root] = module(root)
			}
		}
	}
}

// importFromPath binds what JavaScript takes from a module: its members in braces, and itself outside them.
func (r *reader) importFromPath(source value, clause []token) {
	if at := slices.IndexFunc(clause, func(t token) bool { return t.kind == '{' }); at >= 0 {
		for _, imported := range importedNames(clause[at:]) {
			r.names[imported.alias] = module(source.name + "." + imported.name)
		}
		clause = clause[:at]
	}
	for _, alias := range r.namesIn(clause) {
		r.names[alias] = source
	}
}

// load records that a module is loaded, and returns it.
func (r *reader) load(source string) value {
	r.did(Import, source)
	return module(strings.TrimSuffix(strings.TrimPrefix(source, "node:"), "/promises"))
}

type importedName struct{ name, alias string }

func importedNames(tokens []token) (names []importedName) {
	tokens = slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return strings.IndexByte("(){}\n", t.kind) >= 0 })
	for i := range tokens {
		tokens[i].span = 0
	}
	for _, part := range splitAtCommas(tokens) {
		if n := len(part); n > 2 && part[n-2].text == "as" {
			names = append(names, importedName{dotted(part[:n-2]), part[n-1].text})
		} else if name := dotted(part); name != "" {
			names = append(names, importedName{name, name})
		}
	}
	return names
}

func dotted(tokens []token) string {
	var text strings.Builder
	for _, t := range tokens {
		switch t.kind {
		case '.':
			text.WriteByte('.')
		case operator:
			text.WriteString("..")
		default:
			text.WriteString(t.text)
		}
	}
	return text.String()
}
