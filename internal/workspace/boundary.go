package workspace

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/effect"
)

// Address is a place on the network.
type Address struct {
	Scheme, Host, Port string
	Path               string // without the leading slash; with any query
}

// ParseAddress reads a URL, a bare host with an optional port and path, or the [user@]host:path of scp and git.
func ParseAddress(text string) (a Address) {
	if scheme, rest, ok := strings.Cut(text, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
		a.Scheme, text = strings.ToLower(scheme), rest
	}
	if end := strings.IndexAny(text, "/?#"); end >= 0 {
		text, a.Path = text[:end], strings.TrimPrefix(text[end:], "/")
	}
	if strings.Contains(text, `\`) { // clients disagree on which host this names, so it matches none
		a.Host = strings.ToLower(text) + `\`
		return a
	}
	text = text[strings.LastIndexByte(text, '@')+1:]
	host, after, _ := strings.Cut(text, ":")
	if bracketed, ok := strings.CutPrefix(text, "["); ok {
		host, after, _ = strings.Cut(bracketed, "]")
		after = strings.TrimPrefix(after, ":")
	}
	if a.Host = strings.TrimSuffix(strings.ToLower(host), "."); strings.Trim(after, "0123456789") == "" || a.Scheme != "" {
		a.Port = after
	} else {
		a.Path = strings.TrimSuffix(after+"/"+a.Path, "/")
	}
	return a
}

// RepoName reduces a git URL to host/owner/repository, so that its spellings compare equal. A local path stays as it is.
func RepoName(url string) string {
	if local, ok := strings.CutPrefix(url, "file://"); ok || url == "" || strings.ContainsAny(url[:1], "/.~") {
		return local
	}
	a := ParseAddress(url)
	return a.Host + "/" + strings.ToLower(strings.TrimSuffix(strings.Trim(a.Path, "/"), ".git"))
}

// Boundary says which places on the network are trusted.
type Boundary struct {
	Remotes    []string // RepoName of the project's remotes, then the configuration's, which may hold "*"
	Hosts      []string // may hold "*"
	Production []string // more names that mean production
}

// IsLocal reports whether a host is this machine.
func IsLocal(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsLoopback() || ip.IsUnspecified()
	}
	return host == "localhost" || host == "host.docker.internal" || strings.HasSuffix(host, ".localhost")
}

// Host says where a host lies.
func (b Boundary) Host(host string) effect.Place {
	switch {
	case IsLocal(host):
		return effect.Local
	case matchesAny(b.Hosts, host):
		return effect.Trusted
	}
	return effect.Outside
}

// Repo says where a repository lies, given as RepoName gives it or as owner/repository.
func (b Boundary) Repo(name string) effect.Place {
	host, _, _ := strings.Cut(name, "/")
	if matchesAny(b.Remotes, name) || matchesAny(b.Hosts, host) || slices.ContainsFunc(b.Remotes, func(remote string) bool {
		_, short, _ := strings.Cut(remote, "/")
		return matchesAny([]string{short}, name)
	}) {
		return effect.Trusted
	}
	return effect.Outside
}

// IsProduction reports whether a name says that it belongs to production.
func (b Boundary) IsProduction(name string) bool {
	name = strings.ToLower(name)
	previous := ""
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch part {
		case "prod", "production", "prd", "mainnet":
			if previous != "non" && previous != "pre" && previous != "no" {
				return true
			}
		}
		previous = part
	}
	return matchesAny(b.Production, name) || len(b.Production) > 0 && matchesAny(b.Production, ParseAddress(name).Host)
}

func matchesAny(patterns []string, name string) bool {
	return name != "" && slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(name))
		return matched || pattern == name
	})
}
