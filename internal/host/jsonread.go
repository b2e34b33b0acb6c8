package host

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"syscall"

	"github.com/tailscale/hujson"

	"github.com/gardefou/gardefou/internal/textfile"
)

// ReadJSON decodes a settings file, in which comments and trailing commas are allowed. A file that is
// missing or blank leaves into as it is. An error names the file, the line and the fix.
func ReadJSON(path string, into any) error {
	text, err := textfile.Read(path, maxSettings)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return err
	}
	if !json.Valid(text) {
		if lastLine := text[bytes.LastIndexByte(text, '\n')+1:]; bytes.Contains(lastLine, []byte("//")) {
			text = append(text, '\n') // hujson wants a line comment ended
		}
		if text, err = hujson.Standardize(text); err != nil {
			return syntaxError(path, err)
		}
	}
	err = json.Unmarshal(text, into)
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		line := 1 + bytes.Count(text[:min(mistyped.Offset, int64(len(text)))], []byte("\n"))
		return fmt.Errorf("%s: line %d: %w", path, line, Mistyped(err))
	}
	return err
}

func syntaxError(path string, err error) error {
	return fmt.Errorf("%s: %s: correct the JSON there", path, strings.TrimPrefix(err.Error(), "hujson: "))
}

// Mistyped rewrites an error of encoding/json about a value's type in JSON's terms instead of Go's. It
// returns any other error as it is.
func Mistyped(err error) error {
	mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	wanted := "a number"
	switch mistyped.Type.Kind() {
	case reflect.String:
		wanted = "a string"
	case reflect.Bool:
		wanted = "true or false"
	case reflect.Slice:
		wanted = "a list"
	case reflect.Struct, reflect.Map:
		wanted = "an object"
	}
	if mistyped.Field == "" {
		return fmt.Errorf("found %s where there must be %s", mistyped.Value, wanted)
	}
	return fmt.Errorf("%s: found %s where there must be %s", mistyped.Field, mistyped.Value, wanted)
}
