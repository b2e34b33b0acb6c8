package config

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/textfile"
)

const largestFile = 1 << 20

// role is whose file a document is, which decides what it may set.
type role int

const (
	projectFile role = iota
	userFile
	machineFile
)

// document is one configuration file. The zero value is a missing one.
type document struct {
	Config
	path    string
	text    []byte
	entries []entry
	faults  []error
}

// read never fails: of a file with faults, it keeps what only tightens.
func read(path string, whose role, paths Paths) document {
	text, err := textfile.Read(path, largestFile)
	if errors.Is(err, fs.ErrNotExist) {
		return document{}
	}
	d := document{path: path, text: text}
	if err != nil {
		var cause *fs.PathError
		if errors.As(err, &cause) {
			err = cause.Err
		}
		d.reject(0, "cannot be read (%v): make it a readable text file, or remove it", err)
		return d
	}
	d.decode()
	if whose == userFile && d.line("lock") > 0 {
		d.reject(d.line("lock"), "lock is the machine's to set: move it to %s", cmp.Or(paths.System, DefaultPaths("").System))
	}
	if d.checkChoice("mode", d.Mode, "enforce", Guard, Shadow); whose != projectFile { // the rest of a project's matters once accepted
		for i, folder := range d.Trust.Folders {
			d.Trust.Folders[i] = expandHome(folder, paths.Home)
		}
		d.checkValues()
	}
	if len(d.faults) > 0 {
		d.Config, d.entries = d.tightening(), nil
	}
	return d
}

// tightening returns the settings that can only make the gate stricter.
func (c Config) tightening() Config {
	kept := Config{Rules: Rules{Ask: c.Rules.Ask, Deny: c.Rules.Deny}, Trust: Trust{Production: c.Trust.Production}}
	if c.Mode == Guard {
		kept.Mode = Guard
	}
	return kept
}

func (d *document) decode() {
	err := toml.NewDecoder(bytes.NewReader(d.text)).DisallowUnknownFields().Decode(&d.Config)
	d.entries = index(d.text)
	var unknown *toml.StrictMissingError
	var malformed *toml.DecodeError
	switch {
	case errors.As(err, &unknown):
		for _, missing := range unknown.Errors[:min(len(unknown.Errors), mostFaults)] {
			line, _ := missing.Position()
			key := d.keyAt(line, missing.Key())
			d.reject(line, "unknown key %q: %s", redact.Clip(redact.Mask(key), 80), suggestKey(key))
		}
	case errors.As(err, &malformed):
		line, _ := malformed.Position()
		d.reject(line, "%s", d.explain(malformed))
	case err != nil:
		d.reject(0, "%v: correct the TOML", err)
	}
}

// keyAt returns the whole key of which the decoder reported some parts.
func (d *document) keyAt(line int, parts []string) string {
	reported := strings.Join(parts, ".")
	for _, e := range d.entries {
		if len(parts) > 0 && strings.HasSuffix("."+e.key, "."+strings.ToLower(parts[len(parts)-1])) && d.lineOf(e) == line {
			return e.key
		}
	}
	return reported
}

// explain adds the fix to the decoder's message, and puts a wrong type in the file's terms instead of Go's.
func (d *document) explain(err *toml.DecodeError) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
	line, _ := err.Position()
	if strings.HasPrefix(message, "cannot decode") || strings.HasPrefix(message, "cannot store") {
		key := d.keyAt(line, err.Key())
		if wanted := describe(key); wanted != "" {
			return key + " has the wrong type: write " + wanted
		}
	}
	written := ""
	if lines := strings.Split(string(d.text), "\n"); line <= len(lines) {
		written = strings.TrimSpace(lines[line-1])
	}
	fix := `write key = "text", key = ["text", "text"] or key = 1`
	switch {
	case bytes.IndexByte(d.text, 0) >= 0 || strings.Contains(message, "UTF-8"):
		fix = "save the file as UTF-8"
	case strings.Contains(written, "\r"):
		fix = "save the file with LF or CRLF line ends"
	case strings.HasPrefix(written, "```"):
		fix = "remove the Markdown fence"
	case strings.ContainsAny(written, "“”‘’"):
		fix = "use straight quotes"
	case strings.ContainsRune(written, '\u00a0'):
		fix = "replace the no-break spaces with plain ones"
	case strings.Contains(message, "already"):
		fix = "join the two into one"
	case strings.Contains(message, "escape"):
		fix = "put text that has backslashes in single quotes"
	case strings.Contains(message, "array"):
		fix = "put commas between the items of a list, and ] after the last"
	case strings.HasPrefix(written, "["):
		fix = "write a table's name alone on its line, as in [model]"
	}
	return message + ": " + fix
}

// mostFaults keeps the message about one file short enough to read.
const mostFaults = 5

func (d *document) reject(line int, format string, args ...any) {
	if len(d.faults) < mostFaults {
		d.faults = append(d.faults, d.fault(line, format, args...))
	}
}

// fault makes a message that is safe to show, although it may quote a stranger's file. Line zero means none.
func (d *document) fault(line int, format string, args ...any) error {
	place := d.path
	if line > 0 {
		place = fmt.Sprintf("%s:%d", d.path, line)
	}
	return errors.New(redact.Printable(place + ": " + redact.Clip(redact.Mask(fmt.Sprintf(format, args...)), 400)))
}

// line returns where the key is set, or zero.
func (d *document) line(key string) int {
	for _, e := range d.entries {
		if e.key == strings.ToLower(key) {
			return d.lineOf(e)
		}
	}
	return 0
}

func (d *document) lineOf(e entry) int { return 1 + bytes.Count(d.text[:e.start], []byte("\n")) }
