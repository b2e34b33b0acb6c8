package undo

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/gardefou/gardefou/internal/constant"
)

const (
	bufferSize = 256 << 10
	blockSize  = 4096 // what the smallest file takes on most disks
)

func onDisk(size int64) int64 { return (size + blockSize - 1) / blockSize * blockSize }

// writer adds to a store whose lock is held.
type writer struct {
	*Store
	buffer []byte
	added  int64 // bytes on disk
}

func (s *Store) newWriter() *writer { return &writer{Store: s, buffer: make([]byte, bufferSize)} }

// putBytes stores a content that is in memory, and returns its object. It needs no draft: one that is cut short has the
// wrong size, and is written again before any save refers to it.
func (w *writer) putBytes(content []byte) (string, error) {
	object := nameOf(content)
	if w.holds(object, int64(len(content))) {
		return object, nil
	}
	w.added += onDisk(int64(len(content)))
	return object, os.WriteFile(w.path(objectsFolder, object), content, 0o600)
}

func nameOf(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// holds compares the size too, since a crash can leave a new file short.
func (s *Store) holds(object string, size int64) bool {
	info, err := os.Lstat(s.path(objectsFolder, object))
	return err == nil && info.Size() == size
}

// publish makes a file appear whole, or not at all.
func (w *writer) publish(path string, content []byte) error {
	draft := w.path(draftsFolder, "draft")
	if err := os.WriteFile(draft, content, 0o600); err != nil {
		return err
	}
	w.added += onDisk(int64(len(content)))
	return os.Rename(draft, path)
}

// putFile stores a file of at most limit bytes, and returns it as it was when it was opened.
func (w *writer) putFile(ctx context.Context, path string, limit int64) (entry, error) {
	file, info, err := openFile(path)
	if err != nil {
		return entry{}, err
	}
	defer file.Close()
	e := entry{path: path, mode: info.Mode() & keptMode, stamp: stampOf(info)}
	if e.size > limit {
		return e, constant.Error(tooLarge)
	}
	if e.mode&(fs.ModeSetuid|fs.ModeSetgid) != 0 && !ownedByUser(info) { // a copy would run as the one who restores it
		e.mode &^= fs.ModeSetuid | fs.ModeSetgid
	}
	start := w.buffer[:min(e.size, bufferSize)]
	n, err := io.ReadFull(file, start)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return e, err
	}
	e.database = bytes.HasPrefix(start[:n], []byte(sqliteMagic))
	if e.size <= bufferSize {
		e.size = int64(n)
		e.content, err = w.putBytes(start[:n])
	} else {
		e.content, e.size, err = w.putStream(ctx, io.NewSectionReader(file, 0, e.size))
	}
	return e, err
}

func (w *writer) putStream(ctx context.Context, content io.Reader) (object string, size int64, err error) {
	draft, err := os.CreateTemp(w.path(draftsFolder), "")
	if err != nil {
		return "", 0, err
	}
	defer os.Remove(draft.Name())
	object, size, err = pour(ctx, draft, content, w.buffer)
	if err = errors.Join(err, draft.Close()); err != nil || w.holds(object, size) {
		return object, size, err
	}
	w.added += onDisk(size)
	return object, size, os.Rename(draft.Name(), w.path(objectsFolder, object))
}

// pour copies a content, and returns the name of its object.
func pour(ctx context.Context, to io.Writer, from io.Reader, buffer []byte) (object string, size int64, err error) {
	hash := sha256.New()
	size, err = io.CopyBuffer(io.MultiWriter(hash, to), interruptible{ctx, from}, buffer)
	return hex.EncodeToString(hash.Sum(nil)), size, err
}

type interruptible struct {
	ctx context.Context
	io.Reader
}

func (r interruptible) Read(buffer []byte) (int, error) {
	if r.ctx.Err() != nil {
		return 0, constant.Error(outOfTime)
	}
	return r.Reader.Read(buffer)
}

// copyObject writes an object out, and fails afterwards if that was not what was saved.
func (s *Store) copyObject(ctx context.Context, to io.Writer, object string, buffer []byte) error {
	file, _, err := openFile(s.path(objectsFolder, object))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w: it is gone from the store", errDamaged)
	} else if err != nil {
		return err
	}
	defer file.Close()
	found, _, err := pour(ctx, to, file, buffer)
	if err == nil && found != object {
		return errDamaged
	}
	return err
}

// readChunk returns the entries that an object lists.
func (s *Store) readChunk(object string) ([]entry, error) {
	content, err := os.ReadFile(s.path(objectsFolder, object))
	if errors.Is(err, fs.ErrNotExist) || err == nil && nameOf(content) != object {
		return nil, errDamaged
	} else if err != nil {
		return nil, err
	}
	return decodeEntries(string(content))
}
