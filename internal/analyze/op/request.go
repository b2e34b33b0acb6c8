package op

import "github.com/gardefou/gardefou/internal/shell"

// Request is an HTTP request, whichever client makes it. It yields the response.
type Request struct {
	operation
	Method             string // in upper case; empty means GET
	URL, Body, Headers shell.Word
}
