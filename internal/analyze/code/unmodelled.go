package code

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gardefou/gardefou/internal/analyze/argv"
	"github.com/gardefou/gardefou/internal/analyze/sql"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/workspace"
)

// unmodelled records a call of which only the name and the arguments are known.
func (r *reader) unmodelled(c call) {
	r.Partial = true
	named, kind := namedIn(c), c.seems()
	switch {
	case kind == Destroys && r.defined[c.method]: // its body has been read
		kind = Unmodelled
	case kind == Unmodelled && c.isAbout("key-value") && sql.RedisReads(c.method):
		kind = Consults
	case slices.Contains(wordsOf(c.method), "upload") && len(listOf(c.args).Files) > 0:
		kind = Destroys
	case c.method == "open" && slices.ContainsFunc(named, func(mode value) bool { return mode.Text == "w" }):
		kind = Unmodelled
	}
	if kind != Consults && r.database.Text != "" && r.queries(c) {
		return
	}
	name := strings.Trim(strings.NewReplacer("(", "", ")", "").Replace(c.callee.name), ".")
	deed := Deed{Kind: kind, Name: name, Host: r.reached(c, named), Given: spelled(c.args)}
	for _, v := range named {
		deed.Args = append(deed.Args, r.located(r.expanded(v)).Value)
	}
	if len(named) > 0 || kind == Destroys || deed.Host != "" || c.callee.imported && r.isFirst(deed) { // its body may be the project's
		r.record(deed)
	}
}

// isFirst reports whether a call that may change something has not been met yet, while there is room to spare.
func (r *reader) isFirst(deed Deed) bool {
	again := func(d Deed) bool { return d.Kind == deed.Kind && d.Name == deed.Name }
	return deed.Kind != Consults && len(r.Deeds) < maxDeeds/2 && !slices.ContainsFunc(r.Deeds, again)
}

// spelled returns a call's arguments as a program would write them, with a blank name for each that is not known.
func spelled(args []value) string {
	texts := make([]string, len(args))
	for i, arg := range args {
		if texts[i] = "_"; !arg.Open {
			texts[i] = strconv.Quote(arg.Text)
		}
		if arg.key != "" {
			texts[i] = arg.key + "=" + texts[i]
		}
	}
	return strings.Join(texts, ", ")
}

// namedIn returns the short strings that a call is given.
func namedIn(c call) (named []value) {
	for _, v := range append([]value{c.callee}, c.args...) {
		named = append(named, v.strings(2)...)
	}
	named = slices.DeleteFunc(named, func(v value) bool { return len(v.Text) > maxName*2 || strings.Contains(v.Text, "\n") })
	if slices.ContainsFunc(named, func(v value) bool { return strings.HasPrefix(v.Text, Temporary) }) {
		named = slices.DeleteFunc(named, isRelative) // they are relative to that
	}
	return named
}

// seems says what a call seems to do, by the first word of its name that is a known verb, or by a graver one after "and" or "or".
func (c call) seems() Kind {
	if c.method == computedName {
		return Launches
	}
	kind, words := Kind(""), wordsOf(c.method)
	for i, word := range words {
		entry, found := common.Find("verb", word)
		if !found || entry.Field(1) != "" && !c.isAbout(entry[1]) {
			continue
		}
		if kind == "" || (words[i-1] == "and" || words[i-1] == "or") && Kind(entry[0]) != Consults {
			kind = Kind(entry[0])
		}
	}
	if act, _ := argv.ReadName(c.method); kind == "" && act == effect.Read {
		return Consults
	}
	return cmp.Or(kind, Unmodelled)
}

// isAbout reports whether a call's dotted name has a word of a section of the common table.
func (c call) isAbout(section string) bool {
	return slices.ContainsFunc(wordsOf(c.callee.name), func(word string) bool { return common.Has(section, word) })
}

// reached returns the other host that a call acts on: one that it names, or that its receiver was made for. A call that only makes
// such a receiver, or connects it, is remembered and reaches none.
func (r *reader) reached(c call, named []value) string {
	for _, v := range named {
		host := remoteHost(v.Text)
		switch words := wordsOf(c.method); {
		case host == "" || strings.EqualFold(c.method, "url"):
			continue
		case c.method == "connect" && strings.Contains(c.owner(), "."):
			r.handles[c.owner()] = host
		case strings.IndexFunc(c.method, unicode.IsUpper) == 0, slices.ContainsFunc(words, isOpening), c.callee.imported && c.owner() == "":
			r.handles[c.callee.name] = host
		case c.seems() != Unmodelled || strings.Contains(v.Text, "://") && !isWeb(v): // a link or a name is as often text to be worked on
			return host
		}
		return ""
	}
	return r.handleOf(c)
}

func isOpening(word string) bool { return common.Has("opening", word) }

func (r *reader) handleOf(c call) string {
	for owner := c.owner(); owner != ""; owner = owner[:max(strings.LastIndexByte(owner, '.'), 0)] {
		if host := r.handles[owner]; host != "" {
			return host
		}
	}
	return ""
}

// remoteHost returns the host of a URL, or a text that is plainly a host's name or address, unless that is this machine.
func remoteHost(text string) string {
	to := workspace.ParseAddress(strings.TrimPrefix(text, "jdbc:"))
	_, notIP := netip.ParseAddr(to.Host)
	named := strings.Contains(to.Host, ".") && (notIP == nil || common.Has("domain", method(to.Host)))
	switch {
	case strings.ContainsAny(to.Host, " $"), workspace.IsLocal(to.Host), strings.HasPrefix(to.Scheme, "sqlite"), to.Scheme == "file":
	case named && to.Path == "" && !strings.Contains(text, "@"), strings.Contains(text, "://"):
		return to.Host
	}
	return ""
}
