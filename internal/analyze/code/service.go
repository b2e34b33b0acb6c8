package code

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
)

func isWeb(address value) bool {
	text := address.each()[0].Text
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// noteAddresses remembers a database or a site that any call is given, since later calls go to it.
func (r *reader) noteAddresses(c call) {
	if site, given := c.pick("base_url|baseURL|baseUrl|prefixUrl|base_uri"); given {
		r.site = site
	}
	address, _ := c.pick("url|connectionString|dsn|connection|datasourceUrl|uri|0")
	scheme, _, isURL := strings.Cut(strings.TrimPrefix(address.Text, "jdbc:"), "://")
	if scheme, _, _ = strings.Cut(scheme, "+"); isURL && common.Has("scheme", scheme) {
		r.database = address
	}
}

// requestsIfWeb reads a call with a common name, such as get, which is a request only if it is given a URL.
func (r *reader) requestsIfWeb(c call) bool {
	address, _ := c.arg(1)
	relative := c.callee.imported && isWeb(r.site) && strings.HasPrefix(address.Text, "/")
	return (isWeb(address) || relative) && r.requests(c)
}

// requests reads a request. The entry gives its method, or the argument that does, and then its address.
func (r *reader) requests(c call) bool {
	address, given := c.arg(1)
	if !given || address.name == c.callee.name || strings.HasSuffix(address.name, ".Request") {
		return given // it sends a request that has been read
	}
	if strings.HasPrefix(address.Text, "/") && r.site.Text != "" {
		address = r.site.plus(address)
	}
	verb := c.entry.Field(0)
	body, sends := c.pick("data|body|json|files|content|" + c.entry.Field(2))
	if chosen, found := c.pick("method|" + verb); found && (!chosen.Open || verb == "0") {
		verb = chosen.Text
	} else if verb == "get" && sends {
		verb = "post"
	}
	for _, arg := range c.args {
		for _, part := range append([]value{arg}, arg.items...) {
			if part.key != "headers" && part.key != "auth" && !slices.ContainsFunc(part.items, func(v value) bool { return v.key == "headers" }) {
				body = body.fedBy(part)
			}
		}
	}
	r.did(Request, strings.ToUpper(verb), address, body)
	*c.result = unknown()
	c.result.Downloaded = address.each()[0].Text
	if file, saves := c.arg(3); saves {
		r.did(Write, c.method, r.located(file), *c.result)
	}
	return true
}

// isClient reports whether a dotted name belongs to the library of a remote service.
func isClient(dotted string) bool {
	dotted = strings.ToLower(strings.TrimLeft(dotted, "@$"))
	for at, c := range dotted + "." {
		if strings.ContainsRune("./-_", c) && common.Has("client", dotted[:at]) {
			return true
		}
	}
	return false
}

// usesClient records a change made through the library of a remote service.
func (r *reader) usesClient(c call) bool {
	if c.owner() == "" || !isClient(c.callee.name) {
		return false
	}
	words := slices.DeleteFunc(wordsOf(c.method), func(word string) bool { return word == "begin" || word == "batch" || word == "command" })
	if c.seems() == Consults && slices.ContainsFunc(words, func(word string) bool { return word == "secret" || word == "password" }) {
		r.callService("get_secret", c)
		return true
	}
	if len(words) == 0 || slices.Contains(words, "client") || !changesService(c, words) {
		return false
	}
	if c.method == "send" && len(c.positional) > 0 && strings.HasSuffix(c.positional[0].name, "Command") {
		return true // that command has said what it does
	}
	if entry, _ := common.Find("changing", words[0]); len(entry) > 0 {
		words[0] = entry[0]
	}
	if about := method(c.owner()); !strings.ContainsAny(about, "@/$") {
		words = append(words, wordsOf(about)...)
	}
	r.callService(strings.Join(words, "_"), c)
	return true
}

// changesService reports whether a client's method begins with a verb that changes something. A bare verb may be a string's or
// a list's, so it has to be listed.
func changesService(c call, words []string) bool {
	act, strong := catalog.Verb(words[0])
	return common.Has("changing", words[0]) || strong && len(words) > 1 && act != effect.Read && act != effect.Run && c.seems() != Consults
}

func (r *reader) callService(operation string, c call) {
	deed := Deed{Kind: Service, Name: operation}
	for _, v := range listOf(c.args).strings(2) {
		deed.Args = append(deed.Args, v.Value)
	}
	r.record(deed)
}

func (r *reader) service(c call) bool {
	r.callService(c.entry.Field(0), c)
	return true
}

// messages reads a call such as send, which reaches people if its receiver is named as a messenger.
func (r *reader) messages(c call) bool {
	if c.entry.Field(0) != "always" && !c.isAbout("messenger") {
		return false
	}
	r.did(Service, "send_message")
	return true
}
