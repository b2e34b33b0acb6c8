package term

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/gardefou/gardefou/internal/redact"
)

// JSON writes value on one line. A parser gets back the very same strings, but the characters that JSON
// leaves raw and a terminal acts on, such as C1 controls and bidi overrides, are written as \u escapes.
func (p *Printer) JSON(value any) error {
	var encoded, line strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	line.Grow(encoded.Len())
	for _, r := range encoded.String() {
		if r < unicode.MaxASCII || redact.Printable(string(r)) == string(r) {
			line.WriteRune(r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			fmt.Fprintf(&line, `\u%04x`, unit)
		}
	}
	p.write(line.String())
	return p.err
}
