package store

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"time"

	"github.com/gardefou/gardefou/internal/textfile"
)

// A state file is a small header that points at a body. A new body is written beside the current one,
// and one short write of the header then commits it together with the journals. A process that dies at any
// point leaves the old state whole, and a file that is cut short never passes for an older state.
//
// Every format starts with the same preamble: the magic, the format's number and a checksum of both.
const (
	magic        = "gardefou"
	preambleSize = len(magic) + 4 + 4
	extentSize   = 8 + 4
	headerSize   = preambleSize + 8 + 8 + extentSize*(1+int(journalCount)) + 4
	maxStateFile = 64 << 20
)

var order = binary.LittleEndian

type header struct {
	updated  int64 // Unix nanoseconds
	offset   int64 // of the body
	body     extent
	journals [journalCount]extent
}

// extent is a count of bytes with their checksum.
type extent struct {
	size int64
	sum  uint32
}

func extentOf(data []byte) extent { return extent{int64(len(data)), crc32.ChecksumIEEE(data)} }

func (h header) updatedAt() time.Time { return time.Unix(0, h.updated).UTC() }

func sealed(data []byte) []byte { return order.AppendUint32(data, crc32.ChecksumIEEE(data)) }

func isSealed(data []byte, size int) bool {
	return len(data) >= size && order.Uint32(data[size-4:]) == crc32.ChecksumIEEE(data[:size-4])
}

func (h header) write(file *os.File) error {
	data := sealed(order.AppendUint32(append(make([]byte, 0, headerSize), magic...), Format))
	data = order.AppendUint64(order.AppendUint64(data, uint64(h.updated)), uint64(h.offset))
	for _, e := range append([]extent{h.body}, h.journals[:]...) {
		data = order.AppendUint32(order.AppendUint64(data, uint64(e.size)), e.sum)
	}
	_, err := file.WriteAt(sealed(data), 0)
	return err
}

// writeBody puts a body before the current one if it fits there, and otherwise after it.
func (h *header) writeBody(file *os.File, body []byte) error {
	offset := int64(headerSize)
	if offset+int64(len(body)) > h.offset {
		offset = max(offset, h.offset+h.body.size)
	}
	if offset+int64(len(body)) > maxStateFile {
		return fmt.Errorf("%s: a state of %d bytes is too large", file.Name(), len(body))
	}
	h.offset, h.body = offset, extentOf(body)
	_, err := file.WriteAt(body, offset)
	return err
}

func parseState(data []byte) (header, []byte, error) {
	if !isSealed(data, preambleSize) {
		return header{}, nil, ErrDamaged
	}
	if format := order.Uint32(data[len(magic):]); format > Format {
		return header{}, nil, fmt.Errorf("format %d, %w", format, ErrNewerFormat)
	}
	if !isSealed(data, headerSize) {
		return header{}, nil, ErrDamaged
	}
	fields := data[preambleSize:]
	extentAt := func(i int) extent {
		field := fields[16+i*extentSize:]
		return extent{int64(order.Uint64(field)), order.Uint32(field[8:])}
	}
	h := header{updated: int64(order.Uint64(fields)), offset: int64(order.Uint64(fields[8:])), body: extentAt(0)}
	for i := range h.journals {
		h.journals[i] = extentAt(1 + i)
	}
	if h.offset < 0 || h.body.size < 0 || h.body.size > int64(len(data))-h.offset {
		return header{}, nil, ErrDamaged
	}
	body := data[h.offset : h.offset+h.body.size]
	if extentOf(body) != h.body {
		return header{}, nil, ErrDamaged
	}
	return h, body, nil
}

// readState returns a zero header and no body for a key that has never been saved.
func readState(file *os.File, size int64, stem string) (header, []byte, error) {
	if size == 0 {
		return header{}, nil, checkUnused(stem)
	}
	data, err := readPrefix(file, min(size, maxStateFile))
	if err != nil {
		return header{}, nil, err
	}
	head, body, err := parseState(data)
	if err != nil {
		err = fmt.Errorf("%s: %w", file.Name(), err)
	}
	return head, body, err
}

// beginState makes an empty state file a sound one, and then leaves the witness that checkUnused looks for.
func beginState(ctx context.Context, file *os.File, stem string) error {
	if err := (header{}).write(file); err != nil {
		return errors.Join(err, file.Truncate(0))
	}
	witness, _, err := create(ctx, stem+CallJournal.suffix(), 0)
	if err != nil {
		return err
	}
	return witness.Close()
}

// checkUnused tells a new key from one whose state file was emptied or removed.
func checkUnused(stem string) error {
	if _, err := os.Lstat(stem + CallJournal.suffix()); err == nil {
		return damaged(stem + stateSuffix)
	}
	return nil
}

// lockState opens a key's state file, making it if need be, and locks it until it is closed.
func lockState(ctx context.Context, stem string) (*os.File, int64, error) {
	for ctx.Err() == nil {
		file, _, err := create(ctx, stem+stateSuffix, 0)
		if err != nil {
			return nil, 0, err
		}
		if err := lock(ctx, file); err != nil {
			return nil, 0, err
		}
		info, err := file.Stat()
		if err == nil && !unlinked(info) {
			return file, info.Size(), nil
		}
		file.Close() // pruned while we waited
		if err != nil {
			return nil, 0, err
		}
	}
	return nil, 0, ctx.Err()
}

// view hands a key's saved state to read. It takes no lock unless it meets damage, which may be only a writer
// at work. Damage that is still there under the lock voids the state, so that the next Update starts afresh.
func view(ctx context.Context, stem string, read func(header, []byte) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	readFrom := func(file *os.File, size int64) error {
		head, body, err := readState(file, size, stem)
		if err != nil {
			return err
		}
		return read(head, body)
	}

	file, info, err := textfile.Open(stem + stateSuffix)
	switch {
	case err == nil:
		err = readFrom(file, info.Size())
		file.Close()
	case errors.Is(err, fs.ErrNotExist):
		err = checkUnused(stem)
	case errors.Is(err, textfile.ErrNotRegular):
		return damaged(stem + stateSuffix)
	}
	if !errors.Is(err, ErrDamaged) {
		return err
	}

	file, size, lockErr := lockState(ctx, stem)
	if lockErr != nil {
		return errors.Join(err, lockErr)
	}
	defer file.Close()
	if err = readFrom(file, size); errors.Is(err, ErrDamaged) && size > 1 {
		return errors.Join(err, file.Truncate(1))
	}
	return err
}
