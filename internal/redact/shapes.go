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
	isAWS := len(word) == 20 && (word[:4] == "AKIA" || word[:4] == "ASIA") && all(word, isAlnum) && !some(word, isLower)
	isTelegram := len(word) == 35 && word[:2] == "AA" && byteAt(text, start-1) == ':' && isDigit(byteAt(text, start-2))
	if isAWS || isTelegram {
		return secret{start: start, end: end, real: !placeholder(word)}, true
	}
	return prefixed(text, start)
}

func prefixed(text string, start int) (secret, bool) {
	for i := range shapes {
		kind := &shapes[i]
		if kind.prefix[0] != text[start] || !strings.HasPrefix(text[start:], kind.prefix) {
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
