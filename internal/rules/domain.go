package rules

import (
	"net/url"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
)

func (m *matcher) namesURL(r *Rule) bool {
	name, domain, _ := r.param()
	if name != "domain" || m.Action.Kind != action.Fetch {
		return false
	}
	for _, address := range m.Action.URLs {
		if domainMatches(domain, looseAuthority(address)) {
			return true
		}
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
