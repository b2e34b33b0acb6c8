package code

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gardefou/gardefou/internal/analyze/lexicon"
)

// call is one call in the program, with the model's entry that is being tried for it.
type call struct {
	callee     value // which also has the value of the receiver
	method     string
	args       []value
	positional []value
	entry      lexicon.Entry // less its first field, which picked the meaning
	result     *value        // what the call yields, for a meaning to improve on
}

// meaning records what a call does, or reports false if the call does not fit it.
type meaning func(*reader, call) bool

// meanings are the words that a model may give a call. common.txt describes them.
func meanings() map[string]meaning {
	return map[string]meaning{
		"inert": (*reader).inert, "own-data": (*reader).ownData, "same": (*reader).same, "items": (*reader).items,
		"path": (*reader).path, "expand": (*reader).expand, "parent": (*reader).parent, "text": (*reader).text,
		"temporary": (*reader).temporary, "listing": (*reader).lists, "glob": (*reader).glob, "format": (*reader).format,
		"getenv": (*reader).getenv, "module": (*reader).module, "apply": (*reader).apply, "print": (*reader).print,
		"member": (*reader).member, "framework": (*reader).runsInFramework,

		"read": (*reader).reads, "write": (*reader).writes, "append": (*reader).appends, "delete": (*reader).deletes,
		"move": (*reader).moves, "copy": (*reader).copies, "open": (*reader).opens, "open-perl": (*reader).opensInPerl,
		"chdir": (*reader).chdir,

		"run": (*reader).runs, "argv": (*reader).runsWords, "program": (*reader).runsMethod, "more-words": (*reader).moreWords,
		"run-in": (*reader).runsIn, "eval": (*reader).evaluates, "setenv": (*reader).setenv, "load-env": (*reader).loadEnv,
		"serve": (*reader).serves, "fake": (*reader).fakes,

		"request": (*reader).requests, "web": (*reader).requestsIfWeb, "service": (*reader).service, "message": (*reader).messages,
		"connect": (*reader).connects, "sqlite": (*reader).opensSQLite, "query": (*reader).queries, "table": (*reader).table,
		"empty-table": (*reader).emptiesTable, "delete-rows": (*reader).deletesRows, "update-rows": (*reader).updatesRows,
	}
}

func method(dotted string) string { return dotted[strings.LastIndexByte(dotted, '.')+1:] }

// owner returns the dotted name of the receiver.
func (c call) owner() string {
	return strings.TrimSuffix(strings.TrimSuffix(c.callee.name, c.method), ".")
}

// arg returns the argument that a field of the entry points to.
func (c call) arg(field int) (value, bool) { return c.pick(c.entry.Field(field)) }

// pick returns the first that is there of some arguments, parted by "|": a position, a keyword, or "self".
func (c call) pick(places string) (value, bool) {
	for place := range strings.SplitSeq(places, "|") {
		if n, err := strconv.Atoi(place); err == nil && n < len(c.positional) {
			return c.positional[n], true
		}
		if place == "self" && c.owner() != "" {
			return c.callee, true
		}
		for _, arg := range c.args {
			for _, v := range append([]value{arg}, arg.items...) {
				if v.key == place && place != "" {
					return v, true
				}
			}
		}
	}
	return unknown(), false
}

// call records what a call does, and returns what it yields.
func (r *reader) call(callee value, args []value) value {
	result := unknown().fedBy(callee).fedBy(args...)
	result.name, result.Under, result.imported = callee.name, callee.Under, callee.imported
	c := call{callee: callee, method: method(callee.name), args: args, result: &result,
		positional: slices.DeleteFunc(slices.Clone(args), func(v value) bool { return v.key != "" })}
	if c.owner() == "" || c.owner() == "self" || c.owner() == "this" {
		if len(r.calls[c.method]) < maxChoices {
			r.calls[c.method] = append(r.calls[c.method], args)
		}
		if r.defined[c.method] {
			result.name = ""
			return result
		}
	}
	r.noteAddresses(c)
	if r.usesClient(c) {
		return result
	}
	for _, entry := range r.entries("call", callee.name) {
		if c.entry = entry[1:]; r.meanings[entry[0]](r, c) {
			return result
		}
	}
	r.unmodelled(c)
	return result
}

// wordsOf splits a name at its underscores and capitals.
func wordsOf(identifier string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, c := range identifier {
		if unicode.IsUpper(c) && !unicode.IsUpper(previous) {
			spaced.WriteByte(' ')
		}
		previous = c
		spaced.WriteRune(unicode.ToLower(c))
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) })
}

// did records one deed for each value that its first argument may have.
func (r *reader) did(kind Kind, name string, args ...value) {
	if len(args) == 0 {
		r.record(Deed{Kind: kind, Name: name})
		return
	}
	for _, first := range args[0].each() {
		deed := Deed{Kind: kind, Name: name, Args: []Value{first.Value}, Dir: r.dir.Value}
		for _, arg := range args[1:] {
			deed.Args = append(deed.Args, arg.Value)
		}
		r.record(deed)
	}
}

func (r *reader) record(deed Deed) {
	if len(r.Deeds) < maxDeeds {
		r.Deeds = append(r.Deeds, deed)
	} else if deed.Kind != Consults && deed.Kind != Read {
		r.Fault = "it does more than can be followed"
	}
}
