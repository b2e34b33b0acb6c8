package redact

func isBackslash(c byte) bool { return c == '\\' }
func isHex(c byte) bool       { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'f' }
func isDigit(c byte) bool     { return '0' <= c && c <= '9' }
func isUpper(c byte) bool     { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool     { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool    { return isLower(c) || isUpper(c) }
func isAlnum(c byte) bool     { return isLetter(c) || isDigit(c) }
func isWord(c byte) bool      { return isAlnum(c) || c == '_' || c == '-' }
func isBase64(c byte) bool    { return isAlnum(c) || c == '+' || c == '/' || c == '=' }

// byteAt returns zero outside the text.
func byteAt(text string, i int) byte {
	if i < 0 || i >= len(text) {
		return 0
	}
	return text[i]
}

// span returns the end of the run of bytes in a class that starts at i.
func span(text string, i int, in func(byte) bool) int {
	for i < len(text) && in(text[i]) {
		i++
	}
	return i
}

func all(text string, in func(byte) bool) bool { return span(text, 0, in) == len(text) }

func some(text string, in func(byte) bool) bool {
	return !all(text, func(c byte) bool { return !in(c) })
}

// isWholeWord reports whether a stretch of text is no part of a longer run of a class. The letter of an escape is not.
func isWholeWord(text string, start, end int, in func(byte) bool) bool {
	return (!in(byteAt(text, start-1)) || byteAt(text, start-2) == '\\') && !in(byteAt(text, end))
}

func skipBlanks(text string, i int) int {
	return span(text, i, func(c byte) bool { return c == ' ' || c == '\t' })
}

// skipBreaks passes white space and escaped line breaks.
func skipBreaks(text string, i int) int {
	for {
		i = span(text, i, func(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' })
		letter := span(text, i, isBackslash)
		if c := byteAt(text, letter); letter == i || c != 'n' && c != 'r' {
			return i
		}
		i = letter + 1
	}
}

// skipEscape passes backslashes and, if they begin a JSON escape, its letters, which belong to no word.
func skipEscape(text string, i int) int {
	i = span(text, i, isBackslash)
	switch byteAt(text, i) {
	case 'b', 'f', 'n', 'r', 't':
		return i + 1
	case 'u':
		return span(text[:min(i+5, len(text))], i, isAlnum)
	}
	return i
}
