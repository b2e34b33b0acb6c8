package textfile_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/gardefou/gardefou/internal/textfile"
)

func TestRead(t *testing.T) {
	for name, saved := range map[string]string{
		"plain":  "é=1",
		"BOM":    "\xef\xbb\xbfé=1",
		"UTF-16": "\xff\xfe\xe9\x00=\x001\x00",
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "file")
			if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
				t.Fatal(err)
			}
			if got, err := textfile.Read(path, 100); err != nil || string(got) != "é=1" {
				t.Errorf("got %q, %v", got, err)
			}
			if _, err := textfile.Read(path, 2); !errors.Is(err, textfile.ErrTooLarge) {
				t.Errorf("past the limit: got %v", err)
			}
		})
	}
}

func TestReadRefusesWhatIsNotAFile(t *testing.T) {
	if _, err := textfile.Read(t.TempDir(), 100); !errors.Is(err, textfile.ErrNotRegular) {
		t.Errorf("got %v", err)
	}
}
