package cli

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/probe"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/textfile"
)

const (
	injectionFound exitStatus = 3
	// scanOverlap is how much of one window the next sees again, so that no passage is only seen cut in two.
	scanOverlap = 16 << 10
)

type scannedFile struct {
	File     string           `json:"file"` // "-" is standard input
	Flagged  bool             `json:"flagged"`
	Passages []flaggedPassage `json:"passages"`
}

type flaggedPassage struct {
	Line    int      `json:"line"`
	Score   float64  `json:"score"`
	Signals []string `json:"signals"`
	Text    string   `json:"text"`
}

func (a *app) scanCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "scan [FILE]...",
		Short: "Look for instructions planted for an agent",
		Long: `Run the injection probe on files, or on standard input, and show what it flags.
Nothing leaves the machine.

The exit status is 3 if a passage was flagged, else 1 if a file was unreadable.`,
		Example: "  gardefou scan vendor/*/README.md\n  gh issue view 12 --comments | gardefou scan",
		RunE: func(_ *cobra.Command, files []string) error {
			if len(files) == 0 {
				files = []string{"-"}
			}
			return a.scanFiles(files, asJSON)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print a line of JSON for each file")
	return command
}

func (a *app) scanFiles(files []string, asJSON bool) error {
	read, flagged := 0, 0
	for _, file := range files {
		passages, err := a.scanFile(file)
		if err != nil {
			a.complain(err)
			continue
		}
		read, flagged = read+1, flagged+len(passages)
		if asJSON {
			if err := a.out.JSON(scannedFile{file, len(passages) > 0, passages}); err != nil {
				return err
			}
			continue
		}
		for _, p := range passages {
			a.out.Printf("%s:%d: %s\n", term.Bold.Of(file), p.Line, term.Magenta.Of(strings.Join(p.Signals, ", ")))
			a.out.Paragraph(2, p.Text)
		}
	}
	if !asJSON && read > 0 {
		a.errs.Printf("%s flagged in %s.\n", term.Count(flagged, "passage"), term.Count(read, "file"))
	}
	switch {
	case flagged > 0:
		return injectionFound
	case read < len(files):
		return exitStatus(1)
	}
	return nil
}

func (a *app) scanFile(name string) ([]flaggedPassage, error) {
	if name == "-" {
		return scanStream(a.stdin)
	}
	file, err := os.Open(name) // not textfile.Open: a named pipe is a fair thing to scan
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return scanStream(file)
}

// scanStream scans text of any length, a window of the probe's limit at a time.
func scanStream(r io.Reader) ([]flaggedPassage, error) {
	passages, newline := []flaggedPassage{}, []byte("\n")
	text := bufio.NewReaderSize(textfile.Decode(r), probe.Limit)
	for line := 1; ; {
		window, err := text.Peek(probe.Limit)
		if err != nil && err != io.EOF {
			return nil, err
		}
		own := window // the part that the next window leaves behind
		if err == nil {
			own = window[:len(window)-scanOverlap]
			if end := bytes.LastIndexByte(own[len(own)-scanOverlap:], '\n'); end >= 0 { // the tail of a cut line could be flagged again
				own = own[:len(own)-scanOverlap+end+1]
			}
		}
		for _, p := range probe.Scan(string(window)).Flagged {
			if p.Offset < len(own) {
				passages = append(passages, flaggedPassage{line + bytes.Count(own[:p.Offset], newline), p.Score, p.Signals, redact.Mask(p.Text)})
			}
		}
		if err == io.EOF {
			slices.SortStableFunc(passages, func(a, b flaggedPassage) int { return a.Line - b.Line })
			return passages, nil
		}
		line += bytes.Count(own, newline)
		_, _ = text.Discard(len(own)) // already buffered, so it cannot fail
	}
}
