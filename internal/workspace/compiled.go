package workspace

import (
	"slices"

	"github.com/gardefou/gardefou/internal/textfile"
)

// IsCompiled reports whether the file at a real path is an executable or a library in a linker's format.
func (w *Workspace) IsCompiled(path string) bool {
	if !w.reaches(path) {
		return false
	}
	file, _, err := textfile.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	var magic [4]byte
	_, _ = file.Read(magic[:]) // a shorter file matches nothing
	return slices.Contains([]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00", "\x00asm"}, string(magic[:]))
}
