// Package term writes what people read in a terminal. Whatever it is given is escaped on the way out, so
// text from an agent or a tool result cannot move the cursor, retitle the window or reorder a line.
package term

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"strconv"
	"strings"

	xterm "golang.org/x/term"

	"github.com/gardefou/gardefou/internal/redact"
)

const (
	defaultWidth = 80
	leastWidth   = 40
	// proseWidth keeps paragraphs readable in a very wide window.
	proseWidth = 100
	labelWidth = 10
)

// Printer writes to one stream. After a write fails it writes nothing more, and Err says why.
type Printer struct {
	out    io.Writer
	live   bool // the stream is a terminal that understands escape sequences
	colour bool
	width  int
	err    error
}

// New returns a printer for out. It uses colour only if out is a terminal and NO_COLOR is empty. Its width is
// COLUMNS, or the terminal's, or 80.
func New(out io.Writer, getenv func(string) string) *Printer {
	p := &Printer{out: out, width: defaultWidth}
	if file, ok := out.(*os.File); ok && xterm.IsTerminal(int(file.Fd())) {
		// The old Windows console prints escape sequences as they are.
		p.live = getenv("TERM") != "dumb" && (runtime.GOOS != "windows" || getenv("WT_SESSION") != "")
		if columns, _, err := xterm.GetSize(int(file.Fd())); err == nil && columns > 0 {
			p.width = columns
		}
	}
	if columns, err := strconv.Atoi(getenv("COLUMNS")); err == nil && columns > 0 {
		p.width = columns
	}
	p.width = max(p.width, leastWidth)
	p.colour = p.live && getenv("NO_COLOR") == ""
	return p
}

// Width is the number of columns that a line may take.
func (p *Printer) Width() int { return p.width }

// Err returns the first error from writing.
func (p *Printer) Err() error { return p.err }

// Printf is fmt.Fprintf with every argument escaped, newlines included. The format itself must be trusted.
// Colour an argument with Style.Of.
func (p *Printer) Printf(format string, args ...any) {
	safe := make([]any, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case int: // may be the width for a *
			safe[i] = arg
		case Styled:
			arg.colour = p.colour
			safe[i] = arg
		default:
			safe[i] = Styled{value: arg}
		}
	}
	p.write(fmt.Sprintf(format, safe...))
}

// Heading writes a blank line and a title.
func (p *Printer) Heading(title string) { p.Printf("\n%s\n", Bold.Of(title)) }

// Paragraph writes text wrapped to the width, with every line indented.
func (p *Printer) Paragraph(indent int, text string) { p.Item(indent, Plain.Of(""), text) }

// Field writes a label and, in a column beside it, its wrapped text. Empty text writes nothing.
func (p *Printer) Field(label, text string) {
	if text != "" {
		p.Item(labelWidth, Dim.Of(label), text)
	}
}

// Item writes lead, then text wrapped in a column that starts at indent. A lead too long for its column gets
// a line of its own.
func (p *Printer) Item(indent int, lead Styled, text string) {
	p.Printf("%s", lead)
	used := columns(fmt.Sprint(lead))
	if used > 0 && used >= indent {
		p.write("\n")
		used = 0
	}
	for _, line := range wrap(redact.Printable(text), min(p.width, proseWidth)-indent) {
		p.write(strings.Repeat(" ", indent-used) + line + "\n")
		used = 0
	}
}

func (p *Printer) write(text string) {
	if p.err == nil {
		_, p.err = io.WriteString(p.out, text)
	}
}
