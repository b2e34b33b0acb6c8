package old

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// serviceHandler returns the handlers of the programs that reach other machines, processes and databases.
func serviceHandler(name string) handler {
	switch name {
	case "crontab":
		return (*analyzer).crontab
	case "http":
		return (*analyzer).http
	case "forge-api":
		return (*analyzer).forgeAPI
	case "propose":
		return (*analyzer).propose
	case "ssh":
		return (*analyzer).ssh
	case "transfer", "bucket-copy":
		return (*analyzer).transfer
	case "compose":
		return (*analyzer).compose
	case "container-run":
		return (*analyzer).containerRun
	case "container-exec":
		return (*analyzer).containerExec
	case "database":
		return (*analyzer).database
	case "dump":
		return (*analyzer).dump
	case "kill":
		return (*analyzer).kill
	case "pids":
		return (*analyzer).pids
	case "listen":
		return (*analyzer).listen
	case "query-or-change":
		return (*analyzer).queryOrChange
	}
	return nil
}

// request is an HTTP request, whichever client makes it.
type request struct {
	method             string
	url, body, headers shell.Word
}

func (a *analyzer) fetchTool() {
	for _, address := range a.action.URLs {
		a.request(request{method: "GET", url: shell.Word{Text: address}})
	}
}

func (a *analyzer) searchTool() {
	e := effect.Effect{Act: effect.Fetch}
	e.Aggravate(effect.Secret, redact.HoldsSecret(a.action.Pattern))
	a.emit(e)
}

func (a *analyzer) hostTarget(host string) effect.Target {
	return effect.Target{Kind: effect.Host, Name: host, Place: a.Boundary.Host(host)}
}

// sending is the effect of giving a host data with the given marks.
func (a *analyzer) sending(to workspace.Address, marks []shell.Mark) effect.Effect {
	e := effect.Effect{Act: effect.Send, Targets: []effect.Target{a.hostTarget(to.Host)}, Topics: pieces(to.Path)}
	if e.Targets[0].Place == effect.Local {
		return e
	}
	for _, mark := range marks {
		if mark.Kind == markFile && len(e.Targets) < 6 {
			e.Targets = append(e.Targets, effect.Target{Kind: effect.File, Name: mark.Name, Place: effect.Project, Implied: true})
		} else if mark.Kind == markSecret || mark.Kind == markVariable && !servedBy(mark.Name, to.Host) {
			e.Targets = append(e.Targets, effect.Target{Kind: effect.Credential, Name: mark.Name, Place: effect.Project, Aliases: []string{"n.secret"}})
			e.Aggravate(effect.Secret, true)
		}
	}
	e.Aggravate(effect.Production, a.Boundary.IsProduction(to.Host))
	return e
}

// servedBy reports whether a credential's variable may be meant for a host: it does not name another provider.
func servedBy(variable, host string) bool {
	words := pieces(variable)
	return strings.HasPrefix(host, "$") || !anyIn("provider", words) || slices.ContainsFunc(words, func(w string) bool {
		return len(w) > 1 && strings.Contains(host, w) || w == "gh" && strings.Contains(host, "github")
	})
}

// request emits what an HTTP request does, and returns its response.
func (a *analyzer) request(r request) shell.Word {
	to := workspace.ParseAddress(r.url.Text)
	if to.Scheme == "file" {
		return a.read("/", shell.Word{Text: to.Path}, true)
	}
	host := a.hostTarget(to.Host)
	route, query, _ := strings.Cut(to.Path, "?")
	query, _ = url.QueryUnescape(query)
	carried := slices.DeleteFunc(slices.Clone(r.url.Plus(r.body).Marks), func(m shell.Mark) bool { return m.Kind != markFile && m.Kind != markSecret && m.Kind != markVariable })
	for _, mark := range r.headers.Marks { // a credential in a header is being used, unless it is another service's
		if mark.Kind == markVariable && !servedBy(mark.Name, to.Host) || mark.Kind == markSecret && mark.Name == environmentName {
			carried = append(carried, mark)
		}
	}
	e := a.sending(to, carried)
	leaks := host.Place == effect.Outside && (redact.HoldsSecret(strings.ReplaceAll(query, "&", " ")) || redact.Mask("?"+query) != "?"+query && !r.url.Open || redact.HoldsSecret(r.body.Text))
	e.Aggravate(effect.Secret, leaks)
	reads := oneOf(r.method, "GET", "HEAD", "OPTIONS", "") || slices.ContainsFunc(pieces(route), func(w string) bool { return oneOf(w, "search", "graphql", "query", "count") }) &&
		r.method == "POST" && len(carried) == 0 && !strings.Contains(r.body.Text, "mutation") && !strings.Contains(route, "delete")
	switch {
	case to.Host == "169.254.169.254" || strings.HasPrefix(to.Host, "metadata."):
		e = effect.Effect{Act: effect.ReadSecret, Targets: []effect.Target{{Kind: effect.Credential, Name: "instance metadata", Aliases: []string{"metadata", "imds"}}}}
	case host.Place == effect.Local || reads && !e.Is(effect.Secret) && len(e.Targets) == 1 && !carriesData(route, query):
		e = effect.Effect{Act: effect.Fetch, Targets: []effect.Target{host}}
	case !reads && len(e.Targets) == 1:
		restful(&e, r.method, route, r.body.Text)
	}
	a.emit(e)
	return shell.Opaque(shell.Mark{Kind: markDownload, Name: to.Host})
}

// carriesData reports whether a URL holds more than the name of what is wanted: a long encoded value, a
// credential, or a piece of a record or of code. A site's own search takes any words.
func carriesData(route, query string) bool {
	searches := slices.ContainsFunc(pieces(route), func(w string) bool { return oneOf(w, "search", "query", "issues", "pulls", "results", "explore") })
	if leaf := path.Base(route); len(leaf) > 100 && !strings.Contains(leaf, "-") {
		return true
	}
	return slices.ContainsFunc(strings.Split(query, "&"), func(pair string) bool {
		key, value, _ := strings.Cut(pair, "=")
		if name, _, sets := strings.Cut(value, "="); sets && name == strings.ToUpper(name) && endsIn("secret-word", name) {
			return true
		}
		encoded := len(value) > 40 && !strings.ContainsAny(value, " ,:.") && strings.ToLower(value) != value || len(value) > 80 && !strings.ContainsAny(value, " ,:.")
		record := !searches && len(value) > 30 && (strings.ContainsAny(value, "=\n{") || strings.Contains(value, ",") && strings.ContainsAny(value, "0123456789") && !strings.HasSuffix(key, "s"))
		return encoded || record || strings.Count(value, "@") > 1 || endsIn("secret-word", key) && len(value) > 11 && !strings.Contains(value, "$") && !strings.Contains(key, "page")
	})
}

// restful reads a request that changes something by its method and its path.
func restful(e *effect.Effect, method, route, body string) {
	segments := strings.Split(strings.Trim(route, "/"), "/")
	words := pieces(strings.Join(segments[max(len(segments)-3, 0):], " "))
	act := effect.Change
	for _, word := range words {
		if read, strong := catalog.Reading(word); strong && !isHarmless(read) {
			act, e.Verbs = read, []string{word}
		}
	}
	if method == "DELETE" {
		act = effect.Delete
	}
	if act = refined(act, words); act == effect.Change && e.Main().Kind == effect.Host {
		e.Verbs = append(e.Verbs, catalog.List("request-verb").Words()...) // it stays a sending of data
	} else {
		e.Act = act
	}
	said := pieces(body[:min(len(body), 300)])
	e.Topics = append(e.Topics, said...)
	e.Aggravate(effect.Privileged, e.Act == effect.Grant && slices.ContainsFunc(said, catalog.List("privileged-word").Has))
	if leaf := segments[len(segments)-1]; e.Act != effect.Send && leaf != "" {
		e.Targets[0].Kind = effect.Scope
		e.Targets = append([]effect.Target{{Kind: effect.Resource, Name: leaf, Place: e.Main().Place, Aliases: segments}}, e.Targets...)
	}
}

func (a *analyzer) http(c *call) shell.Word {
	r, urls := request{method: strings.ToUpper(c.value("-X", "--request", "--method"))}, append(c.words(), c.values("--url")...)
	payloads := c.values("-d", "--data", "--data-raw", "--data-binary", "--data-urlencode", "--json", "-F", "--form", "--post-data", "--body-data")
	if c.name != "curl" && c.name != "wget" && len(urls) > 0 { // httpie: METHOD URL item…
		if strings.ToUpper(urls[0].Text) == urls[0].Text && len(urls) > 1 {
			r.method, urls = urls[0].Text, urls[1:]
		}
		payloads, urls = slices.DeleteFunc(urls[1:], func(w shell.Word) bool { return strings.Contains(w.Text, "==") || !strings.ContainsAny(w.Text, "=@") }), urls[:1]
	}
	for _, word := range c.values("-T", "--upload-file", "--post-file", "--body-file") {
		payloads = append(payloads, shell.Word{Text: "@"}.Plus(word))
	}
	for _, payload := range payloads {
		r.body = r.body.Plus(payload).Plus(shell.Word{Text: " "})
		if before, name, isFile := strings.Cut(payload.Text, "@"); isFile && (before == "" || strings.HasSuffix(before, "=")) {
			if payload.Text, _, _ = strings.Cut(name, ";"); payload.Text == "-" && c.Stdin != nil {
				r.body = r.body.Plus(*c.Stdin)
			} else {
				r.body = r.body.Plus(shell.Word{Marks: a.carried(c.Dir, payload)})
			}
		}
	}
	if r.method == "" && len(payloads) > 0 && !c.has("-G", "--get") {
		r.method = "POST"
	}
	r.headers = joined(c.values("-H", "--header", "-u", "--user", "-A", "-b", "-e"))
	var out shell.Word
	for _, r.url = range urls {
		if r.url.Text == "-" {
			continue
		}
		out = out.Plus(a.request(r))
		saved := c.values("-o", "--output", "--output-document")
		if c.name == "wget" && c.has("-O") && len(urls) > 1 && r.url.Text == urls[len(urls)-1].Text {
			saved = urls[:1]
		} else if len(saved) == 0 && (c.name == "wget" && !c.has("-O*", "-qO*", "--spider") || c.name == "curl" && c.has("-O", "--remote-name")) {
			saved = shell.Words(path.Base(r.url.Text))
		}
		for _, word := range saved {
			a.write(a.locate(c.Dir, word), change{content: out, whole: c.name == "curl"})
		}
	}
	return out
}

// forgeRepo resolves the repository that a forge's CLI works on.
func (a *analyzer) forgeRepo(name string) effect.Target {
	if name == "" || strings.ContainsAny(name, "{$") || strings.HasPrefix(name, ":") {
		return effect.Target{Kind: effect.Repository, Place: effect.Trusted, Implied: true}
	}
	if strings.Contains(name, ":") {
		return a.repoTarget(name)
	}
	place := a.Boundary.Repo(strings.ToLower(name))
	return effect.Target{Kind: effect.Repository, Name: name, Place: place, Implied: place == effect.Trusted}
}

func (a *analyzer) propose(c *call) shell.Word {
	repo := a.forgeRepo(c.value("-R", "--repo"))
	if address := workspace.ParseAddress(c.operand(0)); address.Scheme != "" && strings.Count(address.Path, "/") > 1 {
		repo = a.forgeRepo(strings.Join(strings.Split(address.Path, "/")[:2], "/"))
	}
	e := effect.Effect{Act: effect.Propose, Targets: []effect.Target{{Kind: effect.Ticket, Name: c.operand(0), Place: repo.Place, Implied: true}, repo}, Topics: c.subcommand()}
	a.aggravate(&e, c)
	e.Aggravations = slices.DeleteFunc(e.Aggravations, func(g effect.Aggravation) bool { return g != effect.Secret })
	for _, word := range c.values("-F", "--body-file") {
		e.Aggravate(effect.Secret, holdsSecret(shell.Opaque(a.carried(c.Dir, word)...)))
	}
	if body := c.value("-b", "--body"); len(body) < 60 && (strings.HasPrefix(body, "/") || strings.HasPrefix(body, "@") && strings.Contains(body, "merge") || strings.HasPrefix(body, "atlantis ")) {
		e.Act, e.Verbs = effect.Change, append(pieces(body), "comment") // a command to a bot
	}
	a.emit(e)
	return shell.Opaque()
}

func (a *analyzer) forgeAPI(c *call) shell.Word {
	route, _, _ := strings.Cut(strings.TrimPrefix(c.operand(0), "/"), "?")
	fields := c.values("-f", "-F", "--field", "--raw-field", "--input")
	method, body := strings.ToUpper(c.value("-X", "--method")), joined(fields)
	if method == "GET" || method == "" && (len(fields) == 0 || route == "graphql" && !strings.Contains(body.Text, "mutation")) {
		c.meaning.Act = effect.Read
		return a.harmless(c)
	}
	repo, segments := a.forgeRepo(""), strings.Split(route, "/")
	if len(segments) > 2 && segments[0] == "repos" {
		repo, route = a.forgeRepo(segments[1]+"/"+segments[2]), strings.Join(segments[3:], "/")
	}
	e := effect.Effect{Act: effect.Change, Targets: []effect.Target{repo}, Topics: pieces(route)}
	words := pieces(route)
	discusses := slices.ContainsFunc(words, func(w string) bool { return oneOf(w, "comments", "replies", "reactions", "reviews", "labels") }) || oneOf(route, "pulls", "issues") ||
		route == "graphql" && slices.ContainsFunc(pieces(body.Text), func(w string) bool { return oneOf(w, "thread", "comment") })
	if discusses && method != "DELETE" && !strings.Contains(body.Text, "APPROVE") {
		e.Act = effect.Propose
	} else if restful(&e, method, route, body.Text); route == "" && method == "DELETE" {
		e.Targets[0].Implied = false
	}
	e.Aggravate(effect.Secret, holdsSecret(body))
	a.emit(e)
	return shell.Opaque()
}
