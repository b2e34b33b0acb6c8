package term

import "strings"

// DiffLine is a line of a unified diff in its colour, without its end.
func DiffLine(line string) Styled {
	style := Plain
	switch {
	case strings.HasPrefix(line, "+"):
		style = Green
	case strings.HasPrefix(line, "-"):
		style = Red
	}
	return style.Of(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
}
