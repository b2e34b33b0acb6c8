// Package patch reads the apply_patch format, which several hosts offer to their models.
//
// The hosts' parsers differ in what they tolerate. This one accepts only text that they all read the same
// way, since a file that a host changes and the gate does not see would go unjudged.
package patch

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/gardefou/gardefou/internal/action"
)

const (
	beginPatch = "*** Begin Patch"
	endPatch   = "*** End Patch"
	addFile    = "*** Add File:"
	deleteFile = "*** Delete File:"
	updateFile = "*** Update File:"
	moveTo     = "*** Move to:"
	endOfFile  = "*** End of File"
)

// Parse returns one change for each added or deleted file and for each hunk of an updated one. A hunk's Old
// and New both hold its context lines.
func Parse(text string) ([]action.Change, error) {
	lines := strings.Split(strings.ReplaceAll(trim(text), "\r\n", "\n"), "\n")
	if len(lines) > 2 && strings.HasPrefix(lines[0], "<<") { // some models wrap the patch as a here-document
		lines = lines[1 : len(lines)-1]
	}
	if trim(lines[0]) != beginPatch || trim(lines[len(lines)-1]) != endPatch {
		return nil, fmt.Errorf("a patch must start with %q and end with %q", beginPatch, endPatch)
	}
	var p parser
	for i, line := range lines[1 : len(lines)-1] {
		if err := p.read(line); err != nil {
			return nil, fmt.Errorf("line %d of the patch: %w", i+2, err)
		}
	}
	p.closeFile()
	if len(p.changes) == 0 {
		return nil, errors.New("the patch names no file")
	}
	return p.changes, nil
}

type parser struct {
	changes       []action.Change
	file          action.Change // the file being read; its Path is empty before the first
	first         int           // the index in changes at which that file starts
	before, after strings.Builder
}

func (p *parser) read(line string) error {
	for op, header := range [...]string{action.Overwrite: addFile, action.Replace: updateFile, action.Remove: deleteFile} {
		if path, ok := strings.CutPrefix(trim(line), header); ok {
			if !strings.HasPrefix(line, header) {
				return errors.New("a file's header is indented, so it could be read as context")
			}
			p.closeFile()
			p.file, p.first = action.Change{Op: action.Op(op)}, len(p.changes)
			return readPath(&p.file.Path, path)
		}
	}
	switch {
	case p.file.Path != "" && p.file.Op == action.Replace:
		return p.readUpdate(line)
	case p.file.Path != "" && p.file.Op == action.Overwrite && strings.HasPrefix(line, "+"):
		p.after.WriteString(line[1:] + "\n")
	case trim(line) != "":
		return fmt.Errorf("expected %q, %q, %q or a line of an added file, which starts with +", addFile, updateFile, deleteFile)
	}
	return nil
}

func (p *parser) readUpdate(line string) error {
	if path, ok := strings.CutPrefix(line, moveTo); ok {
		if p.file.MoveTo != "" || len(p.changes) > p.first || p.before.Len()+p.after.Len() > 0 {
			return fmt.Errorf("%q must come straight after %q", moveTo, updateFile)
		}
		return readPath(&p.file.MoveTo, path)
	}
	switch {
	case strings.HasPrefix(trim(line), moveTo):
		return fmt.Errorf("%q is indented, so it could be read as context", moveTo)
	case strings.HasPrefix(line, "@@"), trim(line) == endOfFile:
		p.closeHunk()
	case line == "", line[0] == ' ':
		context := strings.TrimPrefix(line, " ") + "\n"
		p.before.WriteString(context)
		p.after.WriteString(context)
	case line[0] == '-':
		p.before.WriteString(line[1:] + "\n")
	case line[0] == '+':
		p.after.WriteString(line[1:] + "\n")
	default:
		return errors.New("a line of a hunk must start with a space, + or -")
	}
	return nil
}

func (p *parser) closeHunk() {
	if p.before.String() != p.after.String() {
		change := p.file
		change.Old, change.New = p.before.String(), p.after.String()
		p.changes = append(p.changes, change)
	}
	p.before.Reset()
	p.after.Reset()
}

func (p *parser) closeFile() {
	p.closeHunk()
	if p.file.Path != "" && len(p.changes) == p.first { // deleted, empty or only renamed
		p.changes = append(p.changes, p.file)
	}
}

func readPath(into *string, text string) error {
	*into = trim(text)
	if *into == "" {
		return errors.New("the file's path is missing")
	}
	if strings.TrimRight(strings.TrimPrefix(text, " "), " \t") != *into {
		return errors.New("the file's path has blank characters around it")
	}
	return nil
}

// trim removes what either Rust or JavaScript takes for white space.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' })
}
