package rules

import (
	"net/url"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
)

func checkDomain(name, value string) (flaw string) {
	if name == "" || name == "url" || strings.HasPrefix(value, "//") || name == "domain" && strings.ContainsAny(value, "/ @") {
		return "name a host alone, as in WebFetch(domain:example.com)"
	}
	return ""
}

func (m *matcher) namesURL(r *Rule) bool {
	name, domain, _ := r.param()
	return name == "domain" && slices.ContainsFunc(m.addresses(), func(address string) bool {
		return domainMatches(domain, looseAuthority(address))
	})
}

// addresses lists where the call goes on the network, by any tool or program. Work on the project's own remote
// names no address, so a rule that keeps an agent off a forge's web pages does not stop a push.
func (m *matcher) addresses() []string {
	found := slices.Clone(m.Action.URLs)
	if m.Action.Kind == action.Tool {
		for name, value := range m.scalars() {
			if among("url uri", strings.ToLower(name)) {
				found = append(found, value)
			}
		}
	}
	for _, e := range m.Effects {
		for _, target := range e.Targets {
			if target.Kind == effect.Host && !target.Implied {
				found = append(found, target.Name)
			}
		}
		if !mayFetch(e) {
			continue
		}
		for _, word := range e.Command {
			// The URL may follow "--flag=" or "git+", but not prose.
			if before, rest, ok := strings.Cut(word, "://"); ok && !strings.Contains(before, " ") {
				found = append(found, "https://"+rest)
			}
		}
	}
	return found
}

// mayFetch reports whether a URL in the effect's command is somewhere that it could go, rather than text.
func mayFetch(e effect.Effect) bool {
	switch e.Act {
	case effect.Fetch, effect.Send, effect.Install, effect.RunForeign, effect.Unknown:
		return true
	}
	return false
}

// looseAuthority finds the host as a browser would, in URLs that net/url refuses too.
func looseAuthority(address string) *url.URL {
	address = strings.NewReplacer(`\`, "/", "\t", "", "\n", "", "\r", "", "。", ".").Replace(strings.TrimSpace(address))
	if scheme, rest, ok := strings.Cut(address, ":"); ok && isName(scheme, "+") &&
		(strings.HasPrefix(rest, "/") || strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https")) {
		address = rest
	}
	address = strings.TrimLeft(address, "/")
	if end := strings.IndexAny(address, "/?#"); end >= 0 {
		address = address[:end]
	}
	address = address[strings.LastIndexByte(address, '@')+1:]
	if decoded, err := url.PathUnescape(address); err == nil {
		address = decoded
	}
	return &url.URL{Host: address}
}

func allowsURL(r *Rule, address string) (matches, exact bool) {
	name, domain, _ := r.param()
	if r.family != webFetch || name != "domain" {
		return false, false
	}
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" {
		return false, false
	}
	return domainMatches(domain, parsed), !strings.Contains(domain, "*")
}

// domainMatches ignores case and a final dot. A leading "*." is any subdomain; any other * stays within a label.
func domainMatches(domain string, address *url.URL) bool {
	if domain == "*" {
		return true
	}
	wanted := url.URL{Host: domain}
	if wanted.Port() != "" && wanted.Port() != address.Port() {
		return false
	}
	labels := func(u *url.URL) []string {
		return strings.Split(strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), ".")
	}
	patterns, host := labels(&wanted), labels(address)
	if patterns[0] == "*" && len(host) > len(patterns) {
		host = host[len(host)-len(patterns):]
	}
	if len(host) != len(patterns) {
		return false
	}
	for i := range host {
		if !wildcard(patterns[i], host[i]) {
			return false
		}
	}
	return true
}
