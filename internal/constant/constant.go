// Package constant lets an error be a constant, which unlike the result of errors.New costs nothing at start-up.
package constant

// Error is an error that is nothing but its text.
type Error string

func (e Error) Error() string { return string(e) }
