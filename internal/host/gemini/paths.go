package gemini

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// resolve finds the file that Gemini will take a path to mean. It drops NULs, drops a leading @ unless a file
// is really so named, and decodes percent escapes.
func resolve(dir, path string) string {
	path = strings.ReplaceAll(path, "\x00", "")
	if rest, ok := strings.CutPrefix(path, "@"); ok {
		if first, _, _ := strings.Cut(path, "/"); !exists(filepath.Join(dir, first)) {
			path = strings.TrimLeft(rest, `/\`)
		}
	}
	if decoded, err := url.PathUnescape(path); err == nil {
		path = decoded
	}
	return toolcall.Within(dir, path)
}

// searchedFolders is well over the number of folders in which Gemini looks, since it skips ignored ones.
const searchedFolders = 2000

// replaced returns the files that a replacement may hit. Where a relative path names none, Gemini searches
// the project for a file whose path ends that way.
func replaced(dir, path string, creates bool) (files []string) {
	literal := resolve(dir, path)
	if creates || filepath.IsAbs(path) || exists(literal) {
		return []string{literal}
	}
	ending, _ := filepath.Rel(dir, literal)
	folders := []string{dir}
	for i := 0; i < min(len(folders), searchedFolders); i++ {
		entries, _ := os.ReadDir(folders[i]) // Gemini cannot search an unreadable folder either
		for _, entry := range entries {
			found := filepath.Join(folders[i], entry.Name())
			if entry.IsDir() {
				folders = append(folders, found)
			} else if entry.Name() == filepath.Base(ending) && strings.HasSuffix(found, ending) {
				files = append(files, found)
			}
		}
	}
	if files == nil {
		return []string{literal}
	}
	return files
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
