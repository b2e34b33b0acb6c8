package term

import (
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"github.com/gardefou/gardefou/internal/redact"
)

// Fit escapes text and cuts it, with an ellipsis, to at most limit columns.
func Fit(text string, limit int) string {
	text = redact.Printable(text)
	if _, rest := split(text, limit); rest == "" {
		return text
	}
	if limit < 1 {
		return ""
	}
	head, _ := split(text, limit-1)
	return head + "…"
}

// Number writes n with commas between thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0 && digits[at-1] != '-'; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count writes n with a noun whose plural ends in s: "1 file", "1,200 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Duration writes a short time to the precision that matters: "0.4 ms", "35 ms", "1.2 s".
func Duration(d time.Duration) string {
	switch {
	case d >= time.Second:
		return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + " s"
	case d >= 10*time.Millisecond:
		return strconv.FormatInt(d.Milliseconds(), 10) + " ms"
	}
	return strconv.FormatFloat(d.Seconds()*1000, 'f', 1, 64) + " ms"
}

// wrap breaks escaped text into one or more lines of at most limit columns, at spaces where it can, or else
// after a slash. Spaces within a line are kept, since they may matter in a command.
func wrap(text string, limit int) []string {
	limit = max(limit, 2) // the widest character
	var lines []string
	for {
		head, rest := split(text, limit)
		if rest == "" {
			return append(lines, head)
		}
		if space := strings.LastIndexByte(text[:len(head)+1], ' '); space > 0 {
			head, rest = text[:space], text[space+1:]
		} else if slash := strings.LastIndexByte(head, '/'); slash > 0 {
			head, rest = text[:slash+1], text[slash+1:]
		}
		lines = append(lines, head)
		if text = rest; text == "" {
			return lines
		}
	}
}

// split returns the longest start of text that fits in limit columns, and the rest.
func split(text string, limit int) (head, rest string) {
	for at, r := range text {
		if limit -= runeColumns(r); limit < 0 {
			return text[:at], text[at:]
		}
	}
	return text, ""
}

func columns(text string) (n int) {
	for _, r := range text {
		n += runeColumns(r)
	}
	return n
}

func runeColumns(r rune) int {
	if r <= unicode.MaxASCII {
		return 1
	}
	if unicode.Is(unicode.Mn, r) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}
