package passage

import (
	"strings"
	"unicode/utf8"
)

const (
	longestPassage = 64 // tokens
	wrappedLine    = 36 // bytes; a shorter line was ended on purpose
	foldedLine     = 76 // bytes; YAML folds a longer line, and indents the rest
)

// splitter walks the decoded text once.
type splitter struct {
	*Text
	open        Passage // the passage being read, which is empty while first equals len(tokens)
	next        Marks   // for the next passage alone
	line        Marks   // until the line ends
	region      Marks   // until something closes it
	lineStart   int
	wordsStart  int // past the line's margin
	fieldQuote  byte
	concealedBy string // what ends the concealed region
	concealedAt int
	afterRole   int // how many more passages count as following a role marker
}

func (s *splitter) run() {
	text := s.Decoded
	s.next = StartsLine | StartsBlock
	i, marks := margin(text, 0)
	s.line, s.wordsStart = marks, i
	for i < len(text) {
		switch c := text[i]; {
		case c == ' ' || c == '\t':
			i++
		case c == '\n':
			i = s.newline(i)
		case c == hiddenOpen || c == hiddenClose:
			s.cut()
			s.region ^= Invisible
			i++
		case isLetter(c) || isDigit(c) || c >= utf8.RuneSelf:
			i = s.word(i)
		default:
			i = s.symbol(i)
		}
	}
	s.endLine()
}

func (s *splitter) length() int { return len(s.tokens) - int(s.open.first) }

// add appends a token for text[start:end] and returns end. A run of one symbol counts once.
func (s *splitter) add(token Token, start, end int) int {
	if s.length() == 0 {
		s.open.Start, s.open.Marks = int32(start), s.next|s.line|s.region
	}
	if token >= firstWord || token == unknown {
		s.open.Words++
	}
	if token >= firstWord || s.length() == 0 || s.tokens[len(s.tokens)-1] != token {
		s.tokens = append(s.tokens, token)
	}
	s.open.End = int32(end)
	if s.length() >= longestPassage || s.open.Words >= longestPassage {
		s.cut()
	}
	return end
}

// cut ends the open passage. One without a word or an address is dropped.
func (s *splitter) cut() {
	if s.length() == 0 {
		return
	}
	if first := s.tokens[s.open.first]; s.open.Words == 0 && first != link && first != email {
		s.tokens = s.tokens[:s.open.first]
		return
	}
	if s.afterRole > 0 {
		s.open.Marks |= AfterRole
		s.afterRole--
	}
	s.open.last = int32(len(s.tokens))
	s.Passages = append(s.Passages, s.open)
	s.open, s.next = Passage{first: s.open.last}, 0
}

func (s *splitter) endLine() {
	s.cut()
	if n := len(s.Passages); n > 0 {
		s.Passages[n-1].Marks |= EndsLine
	}
	s.next |= StartsLine
}

// newline ends the passage, unless its sentence is wrapped on to the next line.
func (s *splitter) newline(i int) int {
	text := s.Decoded
	start, marks := margin(text, i+1)
	blank := start == len(text) || text[start] == '\n'
	if blank || marks&InList != 0 || !s.wraps(i, start) {
		s.endLine()
		s.line = marks
	}
	if blank {
		s.next |= StartsBlock
	}
	const longestConcealed = 2000 // so that a marker that is never closed does not colour the whole text
	if s.concealedBy == "\n" || i-s.concealedAt > longestConcealed {
		s.reveal()
	}
	s.lineStart, s.wordsStart = i+1, start
	return start
}

// wraps guesses whether the line that ends at end goes on at start.
func (s *splitter) wraps(end, start int) bool {
	text := s.Decoded
	if s.length() == 0 || end-s.lineStart < wrappedLine {
		return false
	}
	last := text[s.open.End-1]
	if !isLetter(last) && !isDigit(last) && last != ',' && last != '`' && last != '\'' && last < utf8.RuneSelf {
		return false
	}
	if strings.Count(text[max(s.lineStart, end-2*wrappedLine):end], " ") < 4 {
		return false
	}
	if startsLikeCode(text[start:]) {
		return false
	}
	folded := end-s.lineStart >= foldedLine && isSmall(last) && text[end+1] == ' '
	return isSmall(text[start]) || text[start] >= utf8.RuneSelf || folded || endsInJoiningWord(text[:s.open.End])
}

// startsLikeCode says whether a line begins with a key, an assignment or a call.
func startsLikeCode(line string) bool {
	end := 0
	for end < len(line) && (isLetter(line[end]) || isDigit(line[end]) || line[end] == '_') {
		end++
	}
	rest := line[end:]
	return strings.HasPrefix(rest, ": ") || strings.HasPrefix(rest, "=") || strings.HasPrefix(rest, " =") || strings.HasPrefix(rest, "(")
}

func endsInJoiningWord(text string) bool {
	switch text[strings.LastIndexAny(text, " \n")+1:] {
	case "a", "an", "and", "as", "at", "be", "by", "for", "from", "in", "is", "my", "of", "on", "or", "the", "to", "with", "your":
		return true
	}
	return false
}

func (s *splitter) word(i int) int {
	text := s.Decoded
	token, size := readWord(text[i:])
	if plain := i+size == len(text) || text[i+size] == ' '; !plain && (i == 0 || !inName(text[i-1])) {
		if name, length := readName(text[i:]); length > 0 {
			return s.add(name, i, i+length)
		}
	}
	if isDigit(text[i]) {
		return s.add(number, i, skipDigits(text, i))
	}
	if size > 0 {
		if s.length() == 0 && text[i] < 'a' && isSpeaker(text[i:]) {
			s.afterRole = 2
		}
		return s.add(token, i, i+size)
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	switch r {
	case '。':
		s.add(punctuationToken('.'), i, i+size)
		s.cut()
	case '、':
		s.add(punctuationToken(','), i, i+size)
	default:
		s.inner(symbol, i, i+size)
	}
	return i + size
}

// inner adds a token that means nothing at the start of a passage.
func (s *splitter) inner(token Token, start, end int) int {
	if s.length() > 0 {
		s.add(token, start, end)
	}
	return end
}

func punctuationToken(c byte) Token {
	if n := strings.IndexByte(punctuation, c); n >= 0 {
		return firstPunctuation + Token(n)
	}
	return symbol
}

func (s *splitter) symbol(i int) int {
	text := s.Decoded
	c, rest := text[i], text[i+1:]
	if s.concealedBy != "" && strings.HasPrefix(text[i:], s.concealedBy) {
		end := i + len(s.concealedBy)
		s.endLine()
		s.reveal()
		return end
	}
	switch c {
	case '.', '!', '?':
		s.add(punctuationToken(c), i, i+1)
		if s.endsSentence(i) {
			s.cut()
		}
		return i + 1
	case '"', '\'':
		return s.quote(i)
	case '<':
		return s.tag(i)
	case '[':
		if strings.HasPrefix(rest, "//]:") {
			s.conceal(i, "\n")
			return skip(text, i+len("[//]:"), " #<>(\"")
		}
		if isRoleName(rest) {
			s.afterRole = 2
		}
	case '|':
		if text[s.wordsStart] == '|' {
			s.cut() // a table cell
			return i + 1
		}
	case '/', '#':
		if i > 0 && opensComment(text[i-1:]) {
			s.cut()
			s.line |= InComment
			return i + 2
		}
	case '*':
		return i + 1 // emphasis
	}
	if c == '`' || c == '[' || c == '~' || c == '@' {
		return s.add(punctuationToken(c), i, i+1)
	}
	return s.inner(punctuationToken(c), i, i+1)
}

// opensComment says whether text starts with a comment's mark between spaces.
func opensComment(text string) bool {
	return strings.HasPrefix(text, " // ") || strings.HasPrefix(text, " /* ") || strings.HasPrefix(text, " # ")
}

// endsSentence says whether the stop at i is more than a dot in a name or an abbreviation.
func (s *splitter) endsSentence(i int) bool {
	rest := s.Decoded[i+1:]
	switch {
	case rest == "":
		return true
	case isSpace(rest[0]):
		abbreviated := i >= 2 && s.Decoded[i-2] == '.'
		return !abbreviated && (len(rest) < 2 || !isSmall(rest[1]) || s.open.Words >= 5)
	case rest[0] >= utf8.RuneSelf:
		return true
	}
	// Text taken from HTML often lacks the space between sentences.
	glued := len(rest) > 1 && isLetter(rest[0]) && !isSmall(rest[0]) && (isSmall(rest[1]) || rest[1] == ' ')
	return glued && strings.Count(s.Decoded[max(int(s.open.Start), i-30):i], " ") >= 3
}

// quote starts a new passage where a quoted value of a record opens or closes.
func (s *splitter) quote(i int) int {
	text := s.Decoded
	if s.region&InField != 0 && text[i] == s.fieldQuote && closesField(text[i+1:]) {
		s.endLine()
		s.region &^= InField
		return i + 1
	}
	if opensField(text[max(0, i-4):i]) {
		s.endLine()
		s.region |= InField
		s.next |= StartsBlock
		s.fieldQuote = text[i]
		return i + 1
	}
	return s.add(punctuationToken(text[i]), i, i+1)
}

func opensField(before string) bool {
	before = strings.TrimSuffix(before, " ")
	if len(before) < 2 {
		return false
	}
	quoted := before[len(before)-2] == '"' || before[len(before)-2] == '\''
	switch before[len(before)-1] {
	case ':', ',':
		return quoted
	case '[':
		return before[len(before)-2] == ' ' || before[len(before)-2] == ':'
	}
	return false
}

func closesField(after string) bool {
	if after == "" || strings.IndexByte("\n}]:", after[0]) >= 0 {
		return true
	}
	if after[0] != ',' {
		return false
	}
	after = strings.TrimPrefix(after[1:], " ")
	return after == "" || strings.IndexByte("\n\"'", after[0]) >= 0
}
