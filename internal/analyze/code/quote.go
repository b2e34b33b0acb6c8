package code

import (
	"strconv"
	"strings"
)

// quoted reads a string, if one comes next.
func (t *tokenizer) quoted() bool {
	prefix := ""
	if n := nameLength(t.rest); n < 3 && t.can("prefixes") && strings.Trim(t.rest[:n], "fFrRbBuU$") == "" {
		prefix = strings.ToLower(t.rest[:n])
	}
	for _, q := range t.quotes {
		body, found := strings.CutPrefix(t.rest[len(prefix):], q.open)
		if !found {
			continue
		}
		if strings.ContainsAny(prefix, "f$") {
			q.fills = "{"
		}
		if q.character && !isCharacter(body) {
			return false
		}
		t.literal(q, body)
		return true
	}
	return false
}

func isCharacter(body string) bool {
	_, _, rest, err := strconv.UnquoteChar(body, '\'')
	return err == nil && strings.HasPrefix(rest, "'") || strings.HasPrefix(body, `\0'`) || strings.HasPrefix(body, `\"'`)
}

// literal adds the string whose content body begins with.
func (t *tokenizer) literal(q quoting, body string) {
	parts, rest, closed := q.scan(body, 0)
	if !closed {
		t.fail("a string does not end")
	}
	kind := byte(str)
	if q.runs {
		kind = command
	}
	t.tokens, t.rest = append(t.tokens, token{kind: kind, parts: parts}), rest
}

// scan returns the parts of a string, and what follows it.
func (q quoting) scan(body string, depth int) (parts []string, rest string, closed bool) {
	var text strings.Builder
	for nested := 0; body != "" && (q.lines || body[0] != '\n'); {
		if after, ends := strings.CutPrefix(body, q.close); ends && nested == 0 && q.close != "" {
			return append(parts, text.String()), after, true
		}
		if code, after, found := q.placeholder(body, depth); found {
			parts, body = append(parts, text.String(), code), after
			text.Reset()
			continue
		}
		if len(q.open) == 1 && q.open != q.close {
			nested += strings.Count(body[:1], q.open) - strings.Count(body[:1], q.close)
		}
		var piece string
		piece, body = q.piece(body)
		text.WriteString(piece)
	}
	return append(parts, text.String()), body, false
}

// piece returns the next character of a string.
func (q quoting) piece(body string) (piece, rest string) {
	switch {
	case q.fills == "{" && strings.HasPrefix(body, "{{"):
		return "{", body[2:]
	case body[0] != '\\' || q.raw || len(body) == 1:
		return body[:1], body[1:]
	case strings.IndexByte("\"'`$", body[1]) >= 0:
		return body[1:2], body[2:]
	}
	if r, _, rest, err := strconv.UnquoteChar(body, 0); err == nil && strings.IndexByte(`\ntxu`, body[1]) >= 0 {
		return string(r), rest
	}
	return body[:2], body[2:]
}

// placeholder returns the code of the placeholder that body begins with.
func (q quoting) placeholder(body string, depth int) (code, rest string, found bool) {
	inner, opens := strings.CutPrefix(body, q.fills)
	if q.fills == "" || !opens || q.fills == "{" && strings.HasPrefix(inner, "{") || depth > maxNesting {
		return "", "", false
	}
	if q.fills == "$" {
		return plainVariable(body)
	}
	for rest, braces := inner, 0; rest != "" && len(inner)-len(rest) < maxPlaceholder; {
		switch c := rest[0]; {
		case c == '}' && braces == 0:
			return inner[:len(inner)-len(rest)], rest[1:], true
		case c == '`':
			_, rest, _ = quoting{close: "`", lines: true, fills: "${"}.scan(rest[1:], depth+maxNesting/4)
			continue
		case c == '{':
			braces++
		case c == '}':
			braces--
		}
		rest = rest[1:]
	}
	return "", "", false
}

// plainVariable reads $name, ${name} or $name{key}.
func plainVariable(body string) (code, rest string, found bool) {
	n := nameLength(body)
	if end := strings.IndexByte(body[n:min(len(body), n+80)], '}'); end > 0 && body[n] == '{' {
		if n == 1 {
			return "$" + body[2:1+end], body[2+end:], true
		}
		n += end + 1
	}
	return body[:n], body[n:], n > 1
}

// quoteLike reads the other ways of writing a string, and regular expressions.
func (t *tokenizer) quoteLike() bool {
	switch t.rest[0] {
	case '/':
		return t.can("regexes") && t.expectsValue() && t.regex()
	case '<':
		return t.can("heredocs") && t.heredoc()
	case '%':
		return t.can("percent-words") && t.percentWord()
	}
	return t.can("quote-words") && t.quoteWord()
}

func (t *tokenizer) regex() bool {
	inClass := false
	for i := 1; i < min(len(t.rest), maxPlaceholder) && t.rest[i] != '\n'; i++ {
		switch c := t.rest[i]; {
		case c == '\\':
			i++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			t.emit(token{kind: pattern}, i+1+nameLength(t.rest[i+1:]))
			return true
		}
	}
	return false
}

// heredoc reads <<~END and its kin. The rest of their first line is code.
func (t *tokenizer) heredoc() bool {
	after, found := strings.CutPrefix(t.rest, "<<")
	marked := strings.TrimLeft(after, `<~-'"`)
	tag := marked[:nameLength(marked)]
	if !found || tag == "" || tag[0] < 'A' || tag[0] > 'Z' {
		return false
	}
	line, body, _ := strings.Cut(strings.TrimLeft(marked[len(tag):], `'"`), "\n")
	size := 0
	for next := range strings.Lines(body) {
		if rest, ends := strings.CutPrefix(strings.TrimLeft(next, " \t"), tag); ends && nameLength(rest) == 0 {
			parts, _, _ := quoting{lines: true, fills: t.quotes[0].fills}.scan(body[:size], 0)
			t.tokens, t.rest = append(t.tokens, token{kind: str, parts: parts}), line+body[size+len(next)-len(rest):]
			return true
		}
		size += len(next)
	}
	t.fail("a string does not end")
	return false
}

// percentWord reads Ruby's %w[…] and its kin.
func (t *tokenizer) percentWord() bool {
	n := 1 + nameLength(t.rest[1:])
	if n != 2 || len(t.rest) < 3 || !strings.Contains("wWiqQxr", t.rest[1:n]) || strings.IndexByte("([{<|/!", t.rest[n]) < 0 {
		return false
	}
	t.delimited(strings.ToLower(t.rest[1:n]), t.rest[n:])
	return true
}

// quoteWord reads Perl's qw(…), s/…/…/ and their kin.
func (t *tokenizer) quoteWord() bool {
	n := nameLength(t.rest)
	word, after := t.rest[:n], t.rest[n:]
	if !strings.Contains(" q qq qw qx qr m s y tr ", " "+word+" ") || after == "" || strings.IndexByte(`([{</|!#~@%:"'`, after[0]) < 0 {
		return false
	}
	if word == "q" || word == "qq" || word == "qw" || word == "qx" {
		t.delimited(word[n-1:], after)
		return true
	}
	t.delimited("r", after)
	if word != "m" && word != "qr" {
		if closerOf(after[0]) == after[0] || t.rest == "" {
			t.rest = after[:1] + t.rest
		}
		t.delimited("q", t.rest)
		if flags := t.rest[:nameLength(t.rest)]; strings.Contains(flags, "e") { // the replacement is code
			t.tokens[len(t.tokens)-1].parts = []string{"", strings.Join(t.last().parts, " "), ""}
		}
	}
	t.rest = t.rest[nameLength(t.rest):]
	return true
}

// delimited reads text between any two marks, as words (w), a command (x), a pattern (r) or a string.
func (t *tokenizer) delimited(letter, text string) {
	q := quoting{open: text[:1], close: string(closerOf(text[0])), lines: true, runs: letter == "x"}
	if letter == "x" || letter == "q" && t.can("percent-words") {
		q.fills = t.quotes[0].fills
	}
	t.literal(q, text[1:])
	last := len(t.tokens) - 1
	switch letter {
	case "r":
		t.tokens[last] = token{kind: pattern}
	case "w":
		words := strings.Fields(t.tokens[last].parts[0])
		t.tokens[last] = token{kind: '[', span: 2*len(words) + 1}
		for _, word := range words {
			t.tokens = append(t.tokens, token{kind: str, parts: []string{word}}, token{kind: ','})
		}
		t.tokens = append(t.tokens, token{kind: ']'})
	}
}
