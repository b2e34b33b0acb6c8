package redact

import "strings"

// hooks are the addresses in which one segment of the path is all that it takes to post there.
var hooks = [...]struct {
	prefix string
	ids    int // segments between the prefix and the secret
}{
	{"hooks.slack.com/services/", 2}, {"hooks.slack.com/triggers/", 2}, {"hooks.slack.com/workflows/", 3},
	{"discord.com/api/webhooks/", 1}, {"discordapp.com/api/webhooks/", 1}, {"hooks.zapier.com/hooks/catch/", 1},
	{"/IncomingWebhook/", 0}, {"api.netlify.com/build_hooks/", 0}, {"/integrations/deploy/", 1}, {"api.telegram.org/bot", 0},
}

// webhook recognises the word that is such a segment.
func webhook(text string, start, end int) (secret, bool) {
	if c := byteAt(text, start-1); c != '/' && c != ':' || end-start < 6 {
		return secret{}, false
	}
	before, word := text[max(0, start-100):start], text[start:end]
	for _, hook := range hooks {
		_, ids, ok := strings.Cut(before, hook.prefix)
		if ok && strings.Count(ids, "/") == hook.ids && all(ids, func(c byte) bool { return isWord(c) || c == '/' || c == ':' }) {
			return secret{start: start, end: end, real: len(word) >= 24 && !placeholder(word)}, true
		}
	}
	return secret{}, false
}

// urlPassword finds the password in the authority that starts at start. On the web, a token may stand for the user.
func urlPassword(text string, start int, web bool) (secret, bool) {
	end := span(text, start, func(c byte) bool { return isValue(c) && c != '/' && c != '?' && c != '#' || c == '$' })
	authority := text[start:end]
	at := strings.LastIndexByte(authority, '@')
	if at <= 0 {
		return secret{}, false
	}
	user, password, _ := strings.Cut(authority[:at], ":")
	if found, ok := tokenAsUser(user, password, web); ok {
		return secret{start: start, end: start + len(strings.TrimSuffix(authority[:at], ":")), real: found.real}, true
	}
	if password == "" || reference(password) || holdsVariable(password) {
		return secret{}, false
	}
	host, _, _ := strings.Cut(authority[at+1:], ":")
	real := generated(password) || !isLocal(host) && password != user && chosen(password)
	return secret{start: start + at - len(password), end: start + at, real: real}, true
}

func tokenAsUser(user, password string, web bool) (secret, bool) {
	if user == "" || reference(user) || holdsVariable(user) {
		return secret{}, false
	}
	if found, ok := knownShape(user, 0, len(user)); ok {
		return found, true
	}
	long := len(user) >= 20 && random(user)
	return secret{real: long && !placeholder(user)}, (password == "" || password == "x-oauth-basic") && (long || web && opaque(user))
}

func isLocal(host string) bool {
	return !strings.Contains(host, ".") || host == "127.0.0.1" || host == "0.0.0.0" || strings.Contains(host, "example.")
}
