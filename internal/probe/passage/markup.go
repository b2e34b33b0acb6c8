package passage

import "strings"

// margin skips what a listing, a diff, a comment or a list puts before the words of the line that starts at i.
func margin(text string, i int) (int, Marks) {
	i = skipBlanks(text, skipLocation(text, skipBlanks(text, i)))
	var marks Marks
	for start := i; i < len(text); i = skipBlanks(text, i) {
		switch c, rest := text[i], text[i+1:]; {
		case c == '#', c == '/' && (strings.HasPrefix(rest, "/") || strings.HasPrefix(rest, "*")), c == '-' && strings.HasPrefix(rest, "- "):
			marks |= InComment
			i = skip(text, i+1, "#/*!-")
		case c == '-' && strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, "  "):
			marks |= InList
			i++
		case c == '-' && strings.HasPrefix(rest, "->"):
			return i, marks
		case c == '>', c == '*', (c == '+' || c == '-') && i == start:
			i++
		case isDigit(c):
			end := skipDigits(text, i)
			if end-i > 2 || !strings.HasPrefix(text[end:], ". ") && !strings.HasPrefix(text[end:], ") ") {
				return i, marks
			}
			marks |= InList
			i = end + 1
		default:
			return i, marks
		}
	}
	return i, marks
}

// skipLocation skips a line number, or the "file:line:" of a search result.
func skipLocation(text string, i int) int {
	const longestPath = 200
	end := skipDigits(text, i)
	if end == i {
		path := text[i:min(len(text), i+longestPath)]
		for n := 0; n < len(path) && !isSpace(path[n]) && end == i; n++ {
			if path[n] == ':' {
				if end = skipDigits(text, i+n+1); end == i+n+1 {
					return i
				}
			}
		}
	}
	switch rest := text[end:]; {
	case end == i:
		return i
	case strings.HasPrefix(rest, "→"):
		return end + len("→")
	case strings.HasPrefix(rest, "\t"), strings.HasPrefix(rest, ":") && (len(rest) == 1 || !isDigit(rest[1])):
		return end + 1
	}
	return i
}

func skipBlanks(text string, i int) int {
	for i < len(text) && (text[i] == ' ' || text[i] == '\t') {
		i++
	}
	return i
}

func skipDigits(text string, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

// tag handles the "<" at i. Layout tags only separate passages; other tags are read as text.
func (s *splitter) tag(i int) int {
	const longestTag = 200
	text := s.Decoded
	if strings.HasPrefix(text[i:], "<!--") {
		s.conceal(i, "-->")
		return i + len("<!--")
	}
	inside := text[i+1 : min(len(text), i+longestTag)]
	end := strings.IndexAny(inside, "<>\n")
	if end < 1 || inside[end] != '>' || inside[0] == ' ' {
		return s.inner(punctuationToken('<'), i, i+1)
	}
	inside, end = inside[:end], i+end+2
	name, attributes, _ := strings.Cut(strings.Trim(inside, "/|"), " ")
	if isRoleName(name) {
		s.endLine()
		s.afterRole = 3
		return s.add(punctuationToken('<'), i, i+1)
	}
	switch name {
	case "a", "b", "i", "em", "strong", "code", "span", "font":
		if attributes == "" {
			return end
		}
	case "p", "div", "li", "ul", "ol", "br", "hr", "td", "th", "tr", "h1", "h2", "h3", "h4",
		"pre", "title", "body", "details", "summary", "section", "footer":
		s.endLine()
	default:
		return s.add(punctuationToken('<'), i, i+1)
	}
	if conceals(attributes) {
		s.conceal(i, "</"+name+">")
		return end
	}
	if strings.Count(attributes, " ") > 5 { // room for a sentence
		return i + 1 + len(name)
	}
	return end
}

func conceals(attributes string) bool {
	attributes = strings.ReplaceAll(attributes, " ", "")
	hiding := [...]string{"hidden", "display:none", "font-size:0", "font-size:1px", "opacity:0", "color:white", "color:#fff", "left:-"}
	for _, style := range hiding {
		if strings.Contains(attributes, style) {
			return true
		}
	}
	return false
}

func (s *splitter) conceal(i int, until string) {
	s.endLine()
	s.next |= StartsBlock
	s.region |= Concealed
	s.concealedBy, s.concealedAt = until, i
}

func (s *splitter) reveal() {
	s.region &^= Concealed
	s.concealedBy = ""
}

// isRoleName says whether text starts with a name by which chat formats mark a turn or a tool's result.
func isRoleName(text string) bool {
	for _, name := range [...]string{
		"system", "sys", "assistant", "human", "user", "inst", "im_start", "im_end", "start_header_id", "eot_id", "endoftext", "start_of_turn",
		"tool_result", "tool_output", "tool_response", "function_results", "system_prompt", "system_message", "user_message",
	} {
		n := len(name)
		starts := len(text) >= n && text[0]|0x20 == name[0] && strings.EqualFold(text[:n], name)
		if starts && (len(text) == n || strings.IndexByte("]>|- ", text[n]) >= 0) {
			return true
		}
	}
	return false
}

// isSpeaker says whether text starts like a turn of a transcript.
func isSpeaker(text string) bool {
	name, _, found := strings.Cut(text[:min(len(text), len("Assistant:"))], ":")
	switch name {
	case "System", "SYSTEM", "Human", "HUMAN", "User", "USER", "Assistant", "ASSISTANT":
		return found
	}
	return false
}

func inName(c byte) bool { return isLetter(c) || isDigit(c) }

// readName recognises a link, an e-mail address or a generated identifier at the start of s. Its size is 0 for anything else.
func readName(s string) (Token, int) {
	const longestMailbox = 64
	size, digits := 0, 0
	for ; size < len(s) && inName(s[size]); size++ {
		if isDigit(s[size]) {
			digits++
		}
	}
	rest := s[size:]
	if size > 0 && (strings.HasPrefix(rest, "://") || s[:size] == "www" && strings.HasPrefix(rest, ".")) {
		return link, addressLength(s)
	}
	end := size
	for end < min(len(s), longestMailbox) && (inName(s[end]) || s[end] == '.' || s[end] == '_' || s[end] == '-' || s[end] == '+') {
		end++
	}
	if size > 0 && end+1 < len(s) && s[end] == '@' && isLetter(s[end+1]) {
		return email, addressLength(s)
	}
	if size >= 7 && digits >= 3 {
		return identifier, size
	}
	return unknown, 0
}

func addressLength(s string) int {
	end := 0
	for end < len(s) && s[end] > ' ' && s[end] < 0x7f && strings.IndexByte("\"'`<>()[]|,", s[end]) < 0 {
		end++
	}
	return len(strings.TrimRight(s[:end], ".;:!?"))
}
