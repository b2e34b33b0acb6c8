package textfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Replace swaps a file's contents in one step, so that no reader sees half of them. It writes through a symbolic link,
// and keeps the permissions of a file that exists; a new one gets mode. The folder must exist.
func Replace(path string, contents []byte, mode fs.FileMode) error {
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(contents)
	if err := errors.Join(err, file.Chmod(mode), file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
