package model

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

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
	for _, path := range [...]string{"error.message", "0.error.message", "error", "message"} {
		if found := gjson.Get(e.body, path); found.Str != "" && gjson.Valid(e.body) {
			return found.Str
		}
	}
	return e.body
}

// rejected reports whether the server found fault with the request itself.
func (e *statusError) rejected() bool {
	return e.status == http.StatusBadRequest || e.status == http.StatusUnprocessableEntity
}

// Is recognises each API's way of saying that the prompt is too long.
func (e *statusError) Is(target error) bool {
	return target == ErrTooLarge && (e.status == http.StatusRequestEntityTooLarge || e.rejected() && saysTooLarge(e.body))
}

func saysTooLarge(text string) bool {
	return says(text, "prompt is too long", "input is too long", "context length", "context_length", "context size", "context_size",
		"context window", "input token count", "maximum prompt length", "too many tokens", "maximum model length")
}

func (e *statusError) passing() bool {
	if advice := e.header.Get("X-Should-Retry"); advice != "" {
		return advice == "true"
	}
	switch e.status {
	case http.StatusRequestTimeout, http.StatusConflict:
		return true
	case http.StatusTooManyRequests:
		return !says(e.body, "enforced_spend_limit_reached", "insufficient_quota")
	}
	return e.status >= http.StatusInternalServerError
}

func says(text string, phrases ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// excerpt makes a server's or a program's words fit for a one-line error.
func excerpt(text string) string {
	return redact.Printable(redact.Clip(redact.Mask(strings.TrimSpace(text)), 300))
}
