package term

import (
	"fmt"
	"io"

	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/store"
)

// Style is a colour or a weight. No meaning may rest on it alone, since it is often off.
type Style string

// The styles, as the parameters of their escape sequences.
const (
	Plain   Style = ""
	Bold    Style = "1"
	Dim     Style = "2"
	Red     Style = "31"
	Green   Style = "32"
	Yellow  Style = "33"
	Magenta Style = "35"
)

// Styled is a value that a Printer writes in a style.
type Styled struct {
	value  any
	style  Style
	colour bool
}

// Of puts a value in the style.
func (s Style) Of(value any) Styled { return Styled{value: value, style: s} }

// Verdict is a record's verdict in its colour.
func Verdict(verdict string) Styled {
	switch verdict {
	case "allow":
		return Green.Of(verdict)
	case "ask":
		return Yellow.Of(verdict)
	case store.Warn:
		return Magenta.Of(verdict)
	}
	return Red.Of(verdict)
}

// Format writes the value escaped.
func (s Styled) Format(f fmt.State, verb rune) {
	text := redact.Printable(fmt.Sprintf(fmt.FormatString(f, verb), s.value))
	if s.colour && s.style != Plain && text != "" {
		text = "\x1b[" + string(s.style) + "m" + text + "\x1b[0m"
	}
	_, _ = io.WriteString(f, text)
}
