package term

import (
	"strings"
	"sync"
	"time"
)

const (
	barWidth    = 24
	redrawEvery = 100 * time.Millisecond
	clearLine   = "\r\x1b[K"
)

// Progress is a bar that redraws itself in place. Anywhere but on a terminal it writes nothing. It is safe
// for concurrent use, and its printer must not be used otherwise until Done.
type Progress struct {
	printer *Printer
	label   string
	total   int64

	mu    sync.Mutex
	done  int64
	drawn time.Time
}

// Progress starts a bar for total units of work, such as bytes. Call it on the printer for standard error.
func (p *Printer) Progress(label string, total int64) *Progress {
	return &Progress{printer: p, label: label, total: max(total, 1)}
}

// Add counts n more units as done.
func (b *Progress) Add(n int64) {
	if !b.printer.live {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.done = min(max(b.done+n, 0), b.total)
	if time.Since(b.drawn) < redrawEvery {
		return
	}
	b.drawn = time.Now()
	filled := int(b.done * barWidth / b.total)
	b.printer.Printf(clearLine+"%s%s %3d%% %s",
		Green.Of(strings.Repeat("█", filled)), Dim.Of(strings.Repeat("░", barWidth-filled)),
		b.done*100/b.total, Fit(b.label, b.printer.width-barWidth-len(" 100% ")-1))
}

// Done removes the bar.
func (b *Progress) Done() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.drawn.IsZero() {
		b.printer.write(clearLine)
	}
}
