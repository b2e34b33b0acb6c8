package host

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/constant"
)

// MaxPayload bounds an event, in bytes.
const MaxPayload = 8 << 20

// ErrTooLarge says that an event was over MaxPayload.
const ErrTooLarge = constant.Error("the event is larger than 8 MB: split the call into smaller ones")

// ReadPayload reads one event. Of one that is too large it returns the start, with ErrTooLarge, and discards
// the rest so that the host's write does not fail.
func ReadPayload(r io.Reader) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, 64<<10)) // most events fit, and pages that stay empty cost nothing
	_, err := buffer.ReadFrom(io.LimitReader(r, MaxPayload+1))
	payload := buffer.Bytes()
	if err != nil {
		return payload, fmt.Errorf("reading the event: %w", err)
	}
	if len(payload) > MaxPayload {
		_, _ = io.Copy(io.Discard, r) // the answer is the same whether or not the rest arrives
		return payload, ErrTooLarge
	}
	return bytes.TrimPrefix(payload, []byte(byteOrderMark)), nil
}

// Leading returns an object of the members that are whole at the start of a cut-off one.
func Leading(payload []byte) []byte {
	const enough = 1 << 20
	decoder := json.NewDecoder(bytes.NewReader(payload[:min(len(payload), enough)]))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return nil
	}
	for {
		end := decoder.InputOffset()
		if key, err := decoder.Token(); err != nil || key == json.Delim('}') || decoder.Decode(new(json.RawMessage)) != nil {
			return append(payload[:end:end], '}')
		}
	}
}

// Text returns the strings in a JSON value, one after another on lines of their own, for the probe to scan.
// It leaves out what is under the keys in skip.
func Text(value json.RawMessage, skip ...string) string {
	var decoded any
	if json.Unmarshal(value, &decoded) != nil {
		return string(value)
	}
	return strings.Join(appendStrings(nil, decoded, skip), "\n")
}

func appendStrings(found []string, value any, skip []string) []string {
	switch v := value.(type) {
	case string:
		if v != "" {
			found = append(found, v)
		}
	case []any:
		for _, element := range v {
			found = appendStrings(found, element, skip)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			if !slices.Contains(skip, key) {
				found = appendStrings(found, v[key], skip)
			}
		}
	}
	return found
}
