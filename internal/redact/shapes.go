package redact

import "strings"

// shape is a kind of token that its issuer marks with a prefix.
type shape struct {
	prefix string
	least  int  // bytes after the prefix
	dotted bool // it has parts joined by dots
	common bool // ordinary names start so too, so the rest must look random
}

var shapes = [...]shape{
	{prefix: "ghp_", least: 20}, {prefix: "gho_", least: 20}, {prefix: "ghu_", least: 20}, {prefix: "ghs_", least: 20},
	{prefix: "ghr_", least: 20}, {prefix: "github_pat_", least: 30}, {prefix: "glpat-", least: 20},
	{prefix: "glrt-", least: 20}, {prefix: "gldt-", least: 20}, {prefix: "glptt-", least: 20}, {prefix: "glsa_", least: 30},
	{prefix: "ATATT3", least: 40}, {prefix: "ATBB", least: 28, common: true},
	{prefix: "npm_", least: 36, common: true}, {prefix: "pypi-AgE", least: 30}, {prefix: "rubygems_", least: 40, common: true},
	{prefix: "dckr_pat_", least: 20},

	{prefix: "AIza", least: 30}, {prefix: "GOCSPX-", least: 20}, {prefix: "ya29.", least: 30, dotted: true},
	{prefix: "dop_v1_", least: 40}, {prefix: "doo_v1_", least: 40}, {prefix: "dapi", least: 32, common: true},
	{prefix: "hvs.", least: 24, common: true}, {prefix: "dp.pt.", least: 30}, {prefix: "tskey-", least: 24, common: true},
	{prefix: "sbp_", least: 36, common: true}, {prefix: "nfp_", least: 30, common: true}, {prefix: "pul-", least: 40, common: true},
	{prefix: "AGE-SECRET-KEY-1", least: 40},

	{prefix: "sk_live_", least: 10}, {prefix: "rk_live_", least: 10}, {prefix: "sk_test_", least: 16, common: true},
	{prefix: "whsec_", least: 20}, {prefix: "sq0atp-", least: 20}, {prefix: "sq0csp-", least: 20},
	{prefix: "shpat_", least: 30}, {prefix: "shpss_", least: 30},

	{prefix: "xoxb-", least: 16}, {prefix: "xoxp-", least: 16}, {prefix: "xoxa-", least: 16}, {prefix: "xoxr-", least: 16},
	{prefix: "xoxs-", least: 16}, {prefix: "xapp-1-", least: 16}, {prefix: "SG.", least: 50, dotted: true, common: true},
	{prefix: "lin_api_", least: 30}, {prefix: "ntn_", least: 36, common: true}, {prefix: "PMAK-", least: 40},

	{prefix: "sk-ant-", least: 16}, {prefix: "sk-proj-", least: 16}, {prefix: "sk-", least: 20, common: true},
	{prefix: "hf_", least: 30, common: true}, {prefix: "gsk_", least: 40}, {prefix: "xai-", least: 40, common: true},
	{prefix: "r8_", least: 30, common: true}, {prefix: "pplx-", least: 40, common: true},

	{prefix: "eyJ", least: 30, dotted: true},
}

// knownShape recognises the token that starts with the word.
func knownShape(text string, start, end int) (secret, bool) {
	word := text[start:end]
	if word == "" || len(word) < 16 && byteAt(text, end) != '.' {
		return secret{}, false
	}
	if len(word) == 20 && (word[:4] == "AKIA" || word[:4] == "ASIA") && all(word, isAlnum) && !some(word, isLower) {
		return secret{start: start, end: end, real: !placeholder(word)}, true
	}
	if strings.HasPrefix(word, "AA") && len(word) == 35 && byteAt(text, start-1) == ':' && isDigit(byteAt(text, start-2)) {
		return secret{start: start, end: end, real: !placeholder(word)}, true // a Telegram bot's
	}
	if found, ok := webhook(text, start, end); ok {
		return found, true
	}
	for i := range shapes {
		kind := &shapes[i]
		if kind.prefix[0] != word[0] || !strings.HasPrefix(text[start:], kind.prefix) {
			continue
		}
		from := start + len(kind.prefix)
		to := span(text, from, isWord)
		// A short part is not the token's: it may be the end of a host's name.
		for parts := 1; kind.dotted && parts < 3 && byteAt(text, to) == '.'; parts++ {
			if next := span(text, to+1, isWord); some(text[to:next], isUpper) {
				to = next
			}
		}
		body := text[from:to]
		if len(body) < kind.least || kind.common && !random(body) || kind.prefix == "eyJ" && !strings.Contains(body, ".") {
			continue
		}
		return secret{start: start, end: to, real: !placeholder(body) && (some(body, isDigit) || random(body))}, true
	}
	return secret{}, false
}

// webhook recognises the last segment of a chat service's webhook, which is all that it takes to post there.
func webhook(text string, start, end int) (secret, bool) {
	if byteAt(text, start-1) != '/' || end-start < 24 {
		return secret{}, false
	}
	before := text[max(0, start-70):start]
	for _, service := range [...]string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/"} {
		if _, ids, ok := strings.Cut(before, service); ok && all(ids, func(c byte) bool { return isAlnum(c) || c == '/' }) {
			return secret{start: start, end: end, real: !placeholder(text[start:end])}, true
		}
	}
	return secret{}, false
}

// urlPassword finds the password in the authority that starts at start.
func urlPassword(text string, start int) (secret, bool) {
	end := span(text, start, func(c byte) bool { return isValue(c) && c != '/' && c != '?' && c != '#' || c == '$' })
	authority := text[start:end]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return secret{}, false
	}
	user, password, ok := strings.Cut(authority[:at], ":")
	if !ok {
		password, user = user, ""
	}
	if password == "" || reference(password) || !ok && (len(password) < 20 || !random(password)) || holdsVariable(password) {
		return secret{}, false
	}
	if _, isToken := knownShape(user, 0, len(user)); user != "" && isToken {
		return secret{start: start, end: start + at, real: !placeholder(user)}, true
	}
	host, _, _ := strings.Cut(authority[at+1:], ":")
	local := !strings.Contains(host, ".") || host == "127.0.0.1" || host == "0.0.0.0" || strings.Contains(host, "example.")
	real := generated(password) || !local && password != user && chosen(password)
	return secret{start: start + at - len(password), end: start + at, real: real}, true
}

// keyGap is how far apart the lines of a private key may be: room for headers, or for quotes and indentation in code.
const keyGap = 160

// keyHeader notes that a private key follows, if the PEM label at start says so.
func (s *scanner) keyHeader(start int) {
	label, _, ok := strings.Cut(s.text[start:min(start+40, len(s.text))], "-----")
	if ok && strings.Contains(label, "PRIVATE KEY") {
		s.at = start + len(label) + len("-----")
		s.keyUntil, s.keyLines = s.at+keyGap, 0
	}
}

// keyLine recognises one line of a private key's body. Lines are taken one by one, so that a command
// between a header and a footer stays visible.
func (s *scanner) keyLine(start int) (secret, bool) {
	end := span(s.text, start, isBase64)
	line := s.text[start:end]
	full := len(line) >= 40 && some(line, isUpper) && (random(line) || !strings.Contains(line, "/"))
	last := some(line, isUpper) && strings.HasPrefix(s.text[skipBreaks(s.text, end):], "-----END")
	if !full && !last {
		return secret{}, false
	}
	s.keyUntil = end + keyGap
	if last {
		s.keyUntil = 0
	}
	s.keyLines++
	return secret{start: start, end: end, real: full && some(line, isLower), continues: s.keyLines > 1}, true
}
