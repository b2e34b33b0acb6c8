package powershell

import (
	"fmt"
	"slices"

	"github.com/gardefou/gardefou/internal/shell"
)

// form is the kind of a node. The comments say what its text and its parts hold.
type form int

const (
	sequenceForm form = iota // statements
	pipelineForm             // elements; the text is "&" if it goes on in the background
	chainForm                // two pipelines; the text is && or ||
	commandForm              // the name, arguments and redirections; the text is the call operator, if any
	redirectForm             // the file, unless it joins two streams; the text is the operator
	outputForm               // an expression and its redirections
	assignForm               // the target and a statement; the text is the operator
	ifForm                   // conditions and bodies in turn, and perhaps a last body
	loopForm                 // what runs once, and then what is repeated
	foreachForm              // the items and the body; the text is the variable
	switchForm               // the subject, then patterns and blocks in turn; the text holds the options
	tryForm                  // the body, what catches, and what runs finally
	functionForm             // a block; the text is the name
	flowForm                 // perhaps a statement; the text is the keyword
	unreadForm               // a declaration that is not modelled; the text is the keyword

	stringForm    // the text, as it is meant
	bareForm      // the same, of a word without quotes
	verbatimForm  // what follows --%
	numberForm    // the text
	templateForm  // the pieces of a string that expands
	variableForm  // the text is the name
	splatForm     // the text is the name
	parameterForm // perhaps the value after a colon; the text is as written, without the colon
	arrayForm     // items that commas part
	groupForm     // a statement or a sequence; the text is the opening bracket
	tableForm     // keys and values in turn
	blockForm     // the declared parameters as a sequence, and then bodies whose text is begin, process, end or nothing
	declaredForm  // perhaps a default; the text is the name
	typeForm      // the text is the name
	castForm      // the operand; the text is the type
	unaryForm     // the operand; the text is the operator
	binaryForm    // the operands; the text is the operator
	memberForm    // the owner and the name; the text is . or ::
	callForm      // the same, and then the arguments
	indexForm     // the owner and the index
)

// node is a piece of syntax. Keywords, operators, and the names of variables and types are in lower case.
type node struct {
	form   form
	text   string
	parts  []*node
	source []rune
}

// parser reads text from left to right. After the first error it stands at the end, so that every loop stops.
type parser struct {
	text    []rune
	at      int
	depth   int
	err     error
	retries int
	// commaEnds says that a comma parts arguments here, and makes no array.
	commaEnds bool
}

// maxRetries bounds how often text is read twice, which would otherwise double with each level.
const maxRetries = 8

// parse reads a script, as a block.
func parse(text string) (*node, error) {
	if len(text) > shell.MaxText {
		return nil, fmt.Errorf("the command is longer than the limit of %d KiB", shell.MaxText>>10)
	}
	p := &parser{text: []rune(text)}
	script := p.blockBody(0, nil)
	if p.peek() != end {
		p.unexpected()
	}
	return script, p.err
}

func (p *parser) fail(why string) {
	if p.err == nil {
		line := 1
		for _, r := range p.text[:p.at] {
			if r == '\n' {
				line++
			}
		}
		p.err = fmt.Errorf("the PowerShell text does not parse: line %d: %s", line, why)
	}
	p.at = len(p.text)
}

func (p *parser) unexpected() {
	if p.peek() == end {
		p.fail("it ends too soon")
	} else {
		p.fail(fmt.Sprintf("%q is not expected", p.peek()))
	}
}

// deeper counts a level of nesting, up to the limit, and returns the depth to go back to.
func (p *parser) deeper() int {
	if p.depth++; p.depth > shell.MaxNesting {
		p.fail(fmt.Sprintf("it nests deeper than the limit of %d", shell.MaxNesting))
	}
	return p.depth - 1
}

// backAt returns to a place in the text, unless there has been an error.
func (p *parser) backAt(at int) {
	if p.err == nil {
		p.at = at
	}
}

func (p *parser) backTo(depth int) { p.depth = depth }

// made returns a node for the text from start to here.
func (p *parser) made(f form, start int, text string, parts ...*node) *node {
	return &node{form: f, text: text, parts: parts, source: p.text[start:max(start, p.at)]}
}

// walk visits a node and all that it holds, in the order of the text.
func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, part := range n.parts {
		part.walk(visit)
	}
}

func (n *node) is(forms ...form) bool { return slices.Contains(forms, n.form) }

// bare returns the expression that a statement or a block consists of, or else the node itself.
func (n *node) bare() *node {
	switch {
	case n.form == blockForm && len(n.parts) == 2:
		return n.parts[1].bare()
	case n.is(sequenceForm, pipelineForm, outputForm, groupForm) && len(n.parts) == 1:
		return n.parts[0].bare()
	}
	return n
}
