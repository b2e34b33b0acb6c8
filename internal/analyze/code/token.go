package code

import "strings"

// The kinds of token. Any other is a piece of punctuation, and its own kind.
const (
	name     = 'n' // a word or a number
	str      = 's'
	command  = 'x' // a string that a shell runs
	pattern  = 'r' // a regular expression
	arrow    = 'a' // =>
	operator = 'o' // a comparison, or an assignment that computes
)

type token struct {
	kind byte
	text string // of a name
	// parts are those of a string: text, then the code of a placeholder, then text, and so on.
	parts []string
	span  int // of an opening bracket: how many tokens on its closing one is, or 0 if it has none
}

type tokenizer struct {
	*language
	rest   string
	tokens []token
	open   []int // the brackets that are open
	fault  string
}

// tokenize drops comments, keeps the text of strings apart from code, and says what does not parse.
func (l *language) tokenize(text string) (tokens []token, fault string) {
	t := &tokenizer{language: l, rest: text}
	if strings.HasPrefix(text, "#!") {
		_, t.rest, _ = strings.Cut(text, "\n")
	}
	for t.rest != "" {
		if c := t.rest[0]; c == ' ' || c == '\t' || c == '\r' {
			t.rest = t.rest[1:]
		} else if !t.comment() && !t.quoted() && !t.quoteLike() && !t.word() {
			t.punctuation()
		}
	}
	if len(t.open) > 0 {
		t.fail("a bracket is not closed")
	}
	return t.tokens, t.fault
}

func (t *tokenizer) fail(why string) {
	if t.fault == "" {
		t.fault = why
	}
}

func (t *tokenizer) emit(next token, size int) {
	t.tokens, t.rest = append(t.tokens, next), t.rest[size:]
}

func (t *tokenizer) last() token {
	if len(t.tokens) == 0 {
		return token{kind: '\n'}
	}
	return t.tokens[len(t.tokens)-1]
}

func (t *tokenizer) comment() bool {
	for _, marks := range t.comments {
		after, found := strings.CutPrefix(t.rest, marks[0])
		if !found {
			continue
		}
		if len(marks) == 1 {
			line, _, _ := strings.Cut(after, "\n")
			t.rest = after[len(line):]
		} else if _, t.rest, found = strings.Cut(after, marks[1]); !found {
			t.fail("a comment does not end")
		}
		return true
	}
	return false
}

func isNamePart(c byte) bool {
	return c == '_' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

func nameLength(text string) (n int) {
	for n < len(text) && isNamePart(text[n]) {
		n++
	}
	return n
}

func (t *tokenizer) word() bool {
	n := nameLength(t.rest)
	if n == 0 {
		return false
	}
	text, after := t.rest[:n], t.rest[n:]
	if t.can("marked-names") && after != "" && !strings.HasPrefix(after[1:], "=") && strings.IndexByte("!?", after[0]) >= 0 {
		n++ // destroy!, format!
	} else if text == "$" && t.can("quote-words") && after != "" && strings.IndexByte("#/\"'`", after[0]) >= 0 {
		n++ // one of Perl's variables
	}
	t.emit(token{kind: name, text: text}, n)
	return true
}

// pairs are the marks of two characters, each followed by the kind of token that it is.
const pairs = "::. ->. ?.. &.. =>a :== ==o !=o <=o >=o +=o -=o =~o ||o &&o ..o"

func (t *tokenizer) punctuation() {
	for i := 0; i < len(pairs); i += 4 {
		if strings.HasPrefix(t.rest, pairs[i:i+2]) {
			t.emit(token{kind: pairs[i+2]}, 2)
			return
		}
	}
	c := t.rest[0]
	switch {
	case strings.HasPrefix(t.rest, "\\\n"):
		t.rest = t.rest[2:]
		return
	case strings.HasPrefix(t.rest, "<-") && t.can("arrow-assigns"):
		t.emit(token{kind: '='}, 2)
		return
	case c == '.' && t.can("dot-joins"):
		c = '+'
	case c == '(' || c == '[' || c == '{':
		t.open = append(t.open, len(t.tokens))
	case c == ')' || c == ']' || c == '}':
		t.closeBracket(c)
	}
	t.emit(token{kind: c}, 1)
}

func closerOf(opener byte) byte {
	if at := strings.IndexByte("([{<", opener); at >= 0 {
		return ")]}>"[at]
	}
	return opener
}

func (t *tokenizer) closeBracket(closer byte) {
	if len(t.open) == 0 || closerOf(t.tokens[t.open[len(t.open)-1]].kind) != closer {
		t.fail("its brackets do not match")
		return
	}
	at := t.open[len(t.open)-1]
	t.tokens[at].span, t.open = len(t.tokens)-at, t.open[:len(t.open)-1]
}

// expectsValue reports whether a slash would open a regular expression, and not divide.
func (t *tokenizer) expectsValue() bool {
	last := t.last()
	return strings.IndexByte("(,=:[!&|?{;\n~ao", last.kind) >= 0 || t.keyword(last) != ""
}
