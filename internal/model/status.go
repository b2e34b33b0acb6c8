package model

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/gardefou/gardefou/internal/redact"
)

// statusError is a reply other than 200.
type statusError struct {
	host   string
	status int
	header http.Header
	body   string
}

func (e *statusError) Error() string {
	text := fmt.Sprintf("%s answered %d", e.host, e.status)
	if message := e.message(); message != "" {
		text += ": " + excerpt(message)
	}
	switch {
	case e.status == http.StatusUnauthorized || e.status == http.StatusForbidden:
		text += " (check the key or the credentials)"
	case e.status == http.StatusNotFound:
		text += " (check the model's name and base_url)"
	case e.status/100 == 3:
		text += " (redirects are not followed: configure the final address)"
	}
	return text
}

// message finds the explanation in the error bodies of the supported APIs.
func (e *statusError) message() string {
	var nested struct{ Error struct{ Message string } }
	if json.Unmarshal([]byte(e.body), &nested) == nil && nested.Error.Message != "" {
		return nested.Error.Message
	}
	var flat struct{ Error, Message string }
	if json.Unmarshal([]byte(e.body), &flat) == nil && flat.Error+flat.Message != "" {
		return flat.Error + flat.Message
	}
	return e.body
}

// Is recognises each API's way of saying that the prompt is too long.
func (e *statusError) Is(target error) bool {
	if target != ErrTooLarge {
		return false
	}
	return e.status == http.StatusRequestEntityTooLarge || e.status == http.StatusBadRequest &&
		e.says("prompt is too long", "input is too long", "context_length_exceeded", "context length", "exceed_context_size")
}

func (e *statusError) passing() bool {
	if advice := e.header.Get("X-Should-Retry"); advice != "" {
		return advice == "true"
	}
	switch e.status {
	case http.StatusRequestTimeout, http.StatusConflict:
		return true
	case http.StatusTooManyRequests:
		return !e.says("enforced_spend_limit_reached", "insufficient_quota")
	}
	return e.status >= http.StatusInternalServerError
}

func (e *statusError) says(phrases ...string) bool {
	body := strings.ToLower(e.body)
	for _, phrase := range phrases {
		if strings.Contains(body, phrase) {
			return true
		}
	}
	return false
}

// excerpt makes a server's or a program's words fit for a one-line error.
func excerpt(text string) string {
	return redact.Printable(redact.Clip(redact.Mask(strings.TrimSpace(text)), 300))
}
