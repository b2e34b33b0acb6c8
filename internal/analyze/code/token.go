package code

import "strings"

// token is a name, a string, a line break or a piece of punctuation.
type token struct {
	kind byte   // 'n' name, 's' string, 'f' string with placeholders, 'x' string run by a shell, or the punctuation itself
	text string // of a name or a string
}

// tokenize drops comments, and keeps the text of strings apart from code.
func tokenize(text, language string) (tokens []token) {
	script := language == "javascript" || language == "go"
	for i := 0; i < len(text); {
		c, rest := text[i], text[i:]
		switch {
		case c == '#' && !script, strings.HasPrefix(rest, "//") && (script || language == "php"):
			i += length(rest, "\n")
			tokens = append(tokens, token{kind: '\n'})
		case strings.HasPrefix(rest, "/*") && (script || language == "php"):
			i += length(rest, "*/")
		case c == '/' && language == "javascript" && startsValue(tokens):
			_, n := quoted(rest, "/", false)
			i += n
		case c == '"' || c == '\'' || c == '`':
			quote := rest[:1]
			if language == "python" && strings.HasPrefix(rest, strings.Repeat(quote, 3)) {
				quote = rest[:3]
			}
			t := token{kind: 's'}
			if n := len(tokens); n > 0 && tokens[n-1].kind == 'n' && isNamePart(text[i-1]) && len(tokens[n-1].text) < 3 {
				if strings.ContainsAny(tokens[n-1].text, "fF") {
					t.kind = 'f'
				}
				tokens = tokens[:n-1]
			}
			if c == '`' && !script {
				t.kind = 'x'
			} else if c == '`' && language != "go" || c == '"' && language == "ruby" {
				t.kind = 'f'
			}
			var n int
			t.text, n = quoted(rest, quote, len(quote) == 3 || c == '`')
			tokens, i = append(tokens, t), i+n
		case isNamePart(c):
			n := 1
			for n < len(rest) && isNamePart(rest[n]) {
				n++
			}
			tokens, i = append(tokens, token{'n', rest[:n]}), i+n
		case strings.HasPrefix(rest, ":=") && language == "go":
			tokens, i = append(tokens, token{kind: '='}), i+2
		case c == '.' && language == "php":
			tokens, i = append(tokens, token{kind: '+'}), i+1
		case strings.HasPrefix(rest, "::"), strings.HasPrefix(rest, "&.") && language == "ruby", strings.HasPrefix(rest, "->"), strings.HasPrefix(rest, "?."):
			tokens, i = append(tokens, token{kind: '.'}), i+2
		case strings.HasPrefix(rest, "=="), strings.HasPrefix(rest, "=>"):
			tokens, i = append(tokens, token{kind: '?'}), i+2
		default:
			if i++; c != ' ' && c != '\t' && c != '\r' && c < 128 {
				tokens = append(tokens, token{kind: c})
			}
		}
	}
	return tokens
}

// length returns how long text is up to and with its first end, or all of it.
func length(text, end string) int {
	if at := strings.Index(text[1:], end); at >= 0 {
		return 1 + at + len(end)
	}
	return len(text)
}

func isNamePart(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z'
}

// startsValue reports whether a slash would open a regular expression, and not divide.
func startsValue(tokens []token) bool {
	return len(tokens) == 0 || strings.IndexByte("(,=:[!&|?{;\n", tokens[len(tokens)-1].kind) >= 0
}

// quoted returns the content of the string that text starts with, and its length in text.
func quoted(text, quote string, multiline bool) (string, int) {
	var content strings.Builder
	for i := len(quote); i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], quote):
			return content.String(), i + len(quote)
		case c == '\n' && !multiline:
			return content.String(), i
		case c == '\\' && i+1 < len(text):
			if i++; text[i] == 'n' {
				content.WriteByte('\n')
			} else if strings.IndexByte("\"'`\\", text[i]) >= 0 {
				content.WriteByte(text[i])
			} else {
				content.WriteString(text[i-1 : i+1])
			}
		default:
			content.WriteByte(c)
		}
	}
	return content.String(), len(text)
}
