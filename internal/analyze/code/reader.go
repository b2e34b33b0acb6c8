package code

import "slices"

// reader goes through a program's tokens once. Names have no scopes: the last binding holds.
type reader struct {
	Program
	Report
	*language
	meanings map[string]meaning

	tokens []token
	depth  int
	names  map[string]value

	defined   map[string]bool      // the program's own functions
	calls     map[string][][]value // the arguments that each bare call was given in this pass
	earlier   map[string][][]value // and in the pass before
	handles   map[string]string    // the hosts that objects were made for, by their dotted names
	defining  string               // the name that the next function is bound to
	item      *value               // what the next function is called with
	dir       value                // where it has moved to
	database  value                // the address that it last connected to
	site      value                // the address that its requests are relative to
	lastStart int                  // where the deeds of the last command that it started begin
}

func newReader(p Program, l *language) *reader {
	return &reader{Program: p, language: l, meanings: meanings(), names: map[string]value{},
		defined: map[string]bool{}, handles: map[string]string{}, calls: map[string][][]value{}}
}

// learned reports whether another pass would know more than this one did.
func (r *reader) learned() bool {
	for function := range r.defined {
		if r.earlier == nil || known(r.calls[function]) > known(r.earlier[function]) {
			return true
		}
	}
	return false
}

func known(calls [][]value) (n int) {
	for _, arg := range slices.Concat(calls...) {
		if arg.says() {
			n++
		}
	}
	return n
}

// again returns the reader for the next pass. It keeps the names, since a function may use one that is bound
// further down.
func (r *reader) again() *reader {
	next := newReader(r.Program, r.language)
	next.names, next.defined, next.earlier, next.database = r.names, r.defined, r.calls, r.database
	next.handles = r.handles
	return next
}

func (r *reader) peek(i int) token {
	if i < len(r.tokens) {
		return r.tokens[i]
	}
	return token{}
}

func (r *reader) skip(n int) { r.tokens = r.tokens[min(n, len(r.tokens)):] }

func (r *reader) take(kind byte) bool {
	if r.peek(0).kind != kind {
		return false
	}
	r.skip(1)
	return true
}

func (r *reader) takeWord(word string) bool { return r.peek(0).text == word && r.take(name) }

// read reads other tokens, and returns the value of the first statement among them.
func (r *reader) read(tokens []token) value {
	outer := r.tokens
	r.tokens = tokens
	first := r.statement()
	for len(r.tokens) > 0 {
		r.statement()
	}
	r.tokens = outer
	return first
}
