package resolve

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// request emits what an HTTP request does, and returns its response.
func (s Site) request(r op.Request) shell.Word {
	to := workspace.ParseAddress(r.URL.Text)
	if to.Scheme == "file" {
		return s.requestFile(r, s.from("/").locate(shell.Word{Text: to.Path}))
	}
	route, query, _ := strings.Cut(to.Path, "?")
	query, _ = url.QueryUnescape(query)
	e := s.sending(to, s.carriedBy(r, to.Host))
	if e.Main().Place == effect.Outside {
		e.Aggravate(effect.Secret, spellsSecret(r, query) || s.spellsOwnSecret(query+" "+r.Body.Text, to.Host))
	}
	here := e.Main().Place == effect.Local && (s.onThisMachine() || looksUp(r, route))
	switch carries := len(e.Targets) > 1; {
	case to.Host == "169.254.169.254" || strings.HasPrefix(to.Host, "metadata."):
		e = known(effect.ReadSecret, effect.Target{Kind: effect.Credential, Name: "instance metadata", Aliases: []string{"imds"}})
	case here && catalog.StorePorts.Has(to.Port) && r.Route.Act == effect.Delete && !looksUp(r, route):
		e = storeDeletion(route)
	case here:
		e = known(effect.Fetch, e.Main())
	case carries:
	case !looksUp(r, route):
		restful(&e, r.Route)
	case !e.Is(effect.Secret) && !carriesData(route, query):
		if e = known(effect.Fetch, e.Main()); e.Main().Place == effect.Outside && mayBeMore(r, query) {
			e.Certainty = effect.Likely
		}
	}
	s.emit(e)
	return op.Downloaded(to.Host)
}

// storeDeletion is a deletion in a data store on this machine.
func storeDeletion(route string) effect.Effect {
	name := strings.Trim(route, "/")
	if isTestName(name) {
		return known(effect.Delete, effect.Target{Kind: effect.Database, Name: name, Place: effect.Scratch})
	}
	return known(effect.Delete, effect.Target{Kind: effect.Database, Name: name, Place: effect.Local, Aliases: []string{path.Base(name)}})
}

// mayBeMore reports whether a lookup may hold a credential, or be an order that its server takes by any method.
func mayBeMore(r op.Request, query string) bool {
	return mayBeToken(query+" "+r.Headers.Text) || query != "" && r.Route.Act != "" && r.Route.Act != effect.Change
}

func (s Site) requestFile(r op.Request, f file) shell.Word {
	if r.Body.Text == "" {
		return s.read(f, true)
	}
	s.write(f, change{content: s.data(r.Body)})
	return shell.Word{}
}

// carriedBy returns the marks of the local data in a request. A credential in a header is being used and not sent,
// unless it is another service's.
func (s Site) carriedBy(r op.Request, host string) []shell.Mark {
	marks := s.data(r.URL.Plus(r.Body)).Marks
	for _, mark := range s.data(r.Headers).Marks {
		if mark.Kind == op.MarkVariable && !servedBy(mark.Name, host) || mark.Kind == op.MarkSecret && mark.Name == op.Environment {
			marks = append(slices.Clip(marks), mark)
		}
	}
	return marks
}

func spellsSecret(r op.Request, query string) bool {
	return redact.HoldsSecret(strings.ReplaceAll(query, "&", " ")) || redact.HoldsSecret(r.Body.Text) ||
		!r.URL.Open && redact.Mask("?"+query) != "?"+query
}

// spellsOwnSecret reports whether a text holds the value of a credential in the project's env files, of any shape. One that is
// named after the host is being used.
func (s Site) spellsOwnSecret(text, host string) bool {
	const shortest = 12
	if len(text) <= shortest || s.remote != nil {
		return false
	}
	for name, value := range s.from(s.Workspace.Project).variables(shell.Words(".env", ".env.local")...) {
		words := catalog.Pieces(name)
		spelled := len(value.Text) >= shortest && strings.Contains(text, value.Text)
		if spelled && catalog.SecretWords.HasAny(words) && !strings.Contains(host, words[0]) {
			s.hide(value)
			return true
		}
	}
	return false
}

// looksUp reports whether a request changes nothing.
func looksUp(r op.Request, route string) bool {
	if r.Method == "POST" {
		return catalog.LookupRoutes.HasAny(catalog.Pieces(route)) && !strings.Contains(r.Body.Text, "mutation") &&
			r.Route.Act == effect.Change && !strings.Contains(route, "update")
	}
	return r.Method == "" || r.Method == "GET" || r.Method == "HEAD" || r.Method == "OPTIONS"
}

// carriesData reports whether a URL holds more than the name of what is wanted: a long encoded value, a credential, or
// a piece of a record or of code. A site's own search takes any words.
func carriesData(route, query string) bool {
	if leaf := path.Base(route); len(leaf) > 100 && !strings.Contains(leaf, "-") {
		return true
	}
	searches := catalog.SearchRoutes.HasAny(catalog.Pieces(route))
	return slices.ContainsFunc(strings.Split(query, "&"), func(pair string) bool {
		key, value, _ := strings.Cut(pair, "=")
		return isEncoded(value) || isCredential(key, value) || !searches && isRecord(key, value) || strings.Count(value, "@") > 1
	})
}

// mayBeToken reports whether a text has a long word of letters and digits, which may be a credential of no known shape.
// A hash is none.
func mayBeToken(text string) bool {
	const shortest = 16
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" &=:/,.-$", r) })
	return slices.ContainsFunc(words, func(w string) bool {
		return len(w) >= shortest && strings.ContainsAny(w, "0123456789") && strings.Trim(w, "0123456789abcdef") != ""
	})
}

func isEncoded(value string) bool {
	return !strings.ContainsAny(value, " ,:.") && (len(value) > 80 || len(value) > 40 && strings.ToLower(value) != value)
}

func isCredential(key, value string) bool {
	if name, _, sets := strings.Cut(value, "="); sets && name == strings.ToUpper(name) && catalog.SecretWords.Ends(name) {
		return true
	}
	return catalog.SecretWords.Ends(key) && len(value) > 11 && !strings.Contains(value, "$") && !strings.Contains(key, "page")
}

func isRecord(key, value string) bool {
	figures := strings.Contains(value, ",") && strings.ContainsAny(value, "0123456789") && !strings.HasSuffix(key, "s")
	return len(value) > 30 && (figures || strings.ContainsAny(value, "=\n{"))
}

// restful makes a sending into the act that its route names, if that says more than that data is sent.
func restful(e *effect.Effect, route op.Route) {
	if route.Act == "" || route.Act == effect.Change {
		return
	}
	e.Act, e.Operation = route.Act, route.Operation
	for _, aggravation := range route.Aggravations {
		e.Aggravate(aggravation, true)
	}
	if thing := route.Thing; thing.Name.Text != "" {
		e.Targets[0].Kind = effect.Scope
		named := effect.Target{Kind: thing.Kind, Name: thing.Name.Text, Place: e.Main().Place, Aliases: thing.Aliases}
		e.Targets = slices.Insert(e.Targets, 0, named)
	}
}
