package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/gardefou/gardefou/internal/textfile"
)

// SetModel makes m the [model] table of the file at path, which it creates if need be. Other tables and comments on
// lines of their own stay as they are. On error the file is untouched.
func SetModel(path string, m Model) error {
	text, err := WithModel(path, m)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return textfile.Replace(path, text, 0o600)
}

// WithModel returns what SetModel would write, as UTF-8.
func WithModel(path string, m Model) ([]byte, error) {
	chosen := document{path: path, Config: Config{Model: m}}
	if chosen.checkModel(); len(chosen.faults) > 0 {
		return nil, errors.Join(chosen.faults...)
	}
	old, err := textfile.Read(path, largestFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	table, err := modelTable(m)
	if err != nil {
		return nil, err
	}
	current := document{path: path, text: old}
	if current.decode(); toml.Unmarshal(old, new(map[string]any)) != nil {
		return nil, errors.Join(current.faults...)
	}
	return replaceModel(old, current.entries, table), nil
}

// modelTable writes the fields that are set, in the order of their declaration.
func modelTable(m Model) ([]byte, error) {
	table := bytes.NewBufferString("[model]\n")
	encoder := toml.NewEncoder(table).SetTablesInline(true)
	for field, value := range reflect.ValueOf(m).Fields() {
		if name := tagOf(field); name != "" && name != "-" && !value.IsZero() {
			if err := encoder.Encode(map[string]any{name: value.Interface()}); err != nil {
				return nil, err
			}
		}
	}
	return table.Bytes(), nil
}

// replaceModel drops the lines that set the model, and puts the table where its header was, or else at the end.
func replaceModel(old []byte, entries []entry, table []byte) []byte {
	newline := []byte("\n")
	if bytes.Contains(old, []byte("\r\n")) {
		newline = []byte("\r\n")
		table = bytes.ReplaceAll(table, []byte("\n"), newline)
	}
	var text []byte
	copied := 0
	for _, e := range entries {
		if e.key != "model" && !strings.HasPrefix(e.key, "model.") || e.start < copied {
			continue
		}
		text = append(text, old[copied:bytes.LastIndexByte(old[:e.start], '\n')+1]...)
		if e.header {
			text, table = append(text, table...), nil
		}
		_, rest, _ := bytes.Cut(old[e.end:], []byte("\n"))
		copied = len(old) - len(rest)
	}
	text = append(text, old[copied:]...)
	for table != nil && len(text) > 0 && !bytes.HasSuffix(text, slices.Concat(newline, newline)) {
		text = append(text, newline...)
	}
	return append(text, table...)
}
