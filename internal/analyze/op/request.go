package op

import (
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// Request is an HTTP request, whichever client makes it. It yields the response.
type Request struct {
	operation
	Method             string // in upper case; empty means GET
	URL, Body, Headers shell.Word
	Route              Route // what it does if its method changes something
}

// Route is what a request that changes something does, by its method and its path.
type Route struct {
	Act          effect.Act // empty or Change if they say no more
	Operation    string
	Thing        Thing
	Aggravations []effect.Aggravation
}
