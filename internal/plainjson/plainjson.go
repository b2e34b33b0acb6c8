// Package plainjson writes JSON that reads as its text does: commands are full of <, > and &, which encoding/json
// escapes for the sake of HTML.
package plainjson

import (
	"bytes"
	"encoding/json"
	"fmt"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/gardefou/gardefou/internal/redact"
)

// Marshal is json.Marshal without the escapes for HTML.
func Marshal(value any) ([]byte, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(encoded.Bytes(), []byte{'\n'}), err
}

// Line returns value as a line that is safe to print. A parser gets back the very same strings, but the characters that
// JSON leaves raw and a terminal acts on, such as C1 controls and bidi overrides, are written as \u escapes.
func Line(value any) ([]byte, error) {
	encoded, err := Marshal(value)
	if err != nil {
		return nil, err
	}
	line := make([]byte, 0, len(encoded)+1)
	for _, r := range string(encoded) {
		if !redact.IsHidden(r) {
			line = utf8.AppendRune(line, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			line = fmt.Appendf(line, `\u%04x`, unit)
		}
	}
	return append(line, '\n'), nil
}
