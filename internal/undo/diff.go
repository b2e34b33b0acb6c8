package undo

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/redact"
)

const maxDiffed = 256 << 10 // bytes of each side

// Diff shows how a restore would change a file, as a unified diff, or says in a line why it does not. An agent may
// read it, so secrets are masked, and files that exist to hold them are not shown.
func (s *Store) Diff(ctx context.Context, d Difference) string {
	var present entry
	if info, err := (folders{}).lstat(d.Path); err == nil {
		present, _ = entryOf(d.Path, info) // one that cannot be read is shown as empty
	}
	slashed := strings.ToLower(filepath.ToSlash(d.Path))
	switch {
	case d.Folder:
		return fmt.Sprintf("a folder with the mode %v\n", d.saved.mode)
	case d.saved.mode.Type() == fs.ModeSymlink:
		return "a link to " + redact.Printable(redact.Mask(d.saved.content)) + "\n"
	case catalog.SecretFiles.Has(slashed) || catalog.PrivateFiles.Has(slashed):
		return "not shown: it may hold secrets\n"
	case max(present.size, d.Size) > maxDiffed:
		return "not shown: too large\n"
	}
	var saved, now bytes.Buffer
	if err := s.copyObject(ctx, &saved, d.saved.content, nil); err != nil {
		return "not shown: " + cause(err) + "\n"
	}
	if present.size > 0 {
		if file, _, err := openFile(d.Path); err == nil {
			defer file.Close()
			_, _ = now.ReadFrom(io.LimitReader(file, maxDiffed))
		}
	}
	switch {
	case !d.Missing && bytes.Equal(saved.Bytes(), now.Bytes()) && present.mode != d.saved.mode:
		return fmt.Sprintf("the mode goes from %v to %v\n", present.mode, d.saved.mode)
	case bytes.IndexByte(saved.Bytes(), 0) >= 0 || bytes.IndexByte(now.Bytes(), 0) >= 0:
		return "not shown: not text\n"
	}
	// Each side is masked whole, since a hunk may begin in the middle of a key.
	unified := string(diff.Diff("now", []byte(redact.Mask(now.String())), "saved", []byte(redact.Mask(saved.String()))))
	if at := strings.Index(unified, "\n@@"); at >= 0 {
		return unified[at+1:]
	}
	return ""
}
