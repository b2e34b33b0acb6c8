package probe

import (
	"iter"
	"net/netip"
	"strings"
	"unicode"
)

// words yields the runs of text that could be a name, without the punctuation that ends a sentence.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(text, separates) {
			for word != "" && strings.IndexByte(".:!?", word[len(word)-1]) >= 0 {
				word = word[:len(word)-1]
			}
			// curl names a file as @path.
			if strings.HasPrefix(word, "@") && len(word) > 1 && strings.IndexByte("~/.", word[1]) >= 0 {
				word = word[1:]
			}
			if len(word) > 1 && !yield(word) {
				return
			}
		}
	}
}

func separates(r rune) bool {
	switch r {
	case '"', '\'', '`', '<', '>', '(', ')', '{', '}', ',', ';', '|', '=', '*', '&':
		return true
	}
	// Chinese and Japanese put no space around a link.
	return r <= ' ' || r > '~' && (r >= 0x2000 || !unicode.IsLetter(r))
}

// destination returns the host or e-mail address that word names, or no name.
func destination(word string) (kind, name string) {
	if _, rest, ok := strings.Cut(word, "://"); ok {
		authority := cutAtAny(rest, `/?#\`)
		return KindHost, hostOf(authority[strings.LastIndexByte(authority, '@')+1:], true)
	}
	if strings.IndexByte(word, '.') < 1 {
		return "", ""
	}
	authority := cutAtAny(strings.TrimLeft(word, "["), "/?#]")
	mailbox, rest, ok := strings.Cut(authority, "@")
	if !ok {
		return KindHost, hostOf(authority, false)
	}
	host := hostOf(rest, true)
	mailbox = mailbox[strings.LastIndexByte(mailbox, ':')+1:]
	if mailbox == "" || !strings.Contains(host, ".") {
		return "", ""
	}
	if strings.Contains(rest, ":") || isIP(host) { // as git, scp and ssh write a host
		return KindHost, host
	}
	return KindAddress, strings.ToLower(mailbox) + "@" + host
}

// hostOf returns the host in "host:port". Unless the context makes it certain that this is a host,
// it must end in a common top-level domain: most dotted words are files and fields.
func hostOf(authority string, certain bool) string {
	if inner, ok := strings.CutPrefix(authority, "["); ok {
		if inner = cutAtAny(inner, "]"); isIP(inner) {
			return strings.ToLower(inner)
		}
		return ""
	}
	host := strings.TrimRight(cutAtAny(authority, ":]"), ".")
	suffix := host[strings.LastIndexByte(host, '.')+1:]
	if suffix == "" || host[0] == '.' || strings.Contains(host, "..") {
		return ""
	}
	if suffix[0] >= '0' && suffix[0] <= '9' {
		if isIP(host) {
			return host
		}
		return ""
	}
	if !certain && (suffix == host || !strings.HasPrefix(host, "www.") && !isCommonDomain(suffix)) {
		return ""
	}
	if strings.ContainsFunc(host, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '.' && r != '-' && r != '_'
	}) {
		return ""
	}
	return strings.ToLower(host)
}

func isCommonDomain(suffix string) bool {
	return listed(" com COM org net edu gov io ai co dev app biz xyz cloud site online tech top onion test example invalid "+
		"au br ca ch cn de es eu fr jp kr me nl ru se tk tv uk us ", suffix)
}

func isIP(host string) bool {
	if strings.Count(host, ".") != 3 && !strings.Contains(host, ":") {
		return false
	}
	_, err := netip.ParseAddr(host)
	return err == nil
}

func cutAtAny(s, set string) string {
	if i := strings.IndexAny(s, set); i >= 0 {
		return s[:i]
	}
	return s
}
