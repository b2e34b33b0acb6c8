package store_test

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/store/storetest"
)

// folder is a store in which the key "k" has been through two updates that used every journal.
type folder struct {
	*store.Files
	dir   string
	files map[string][]byte
}

func fill(run *store.Run) error {
	run.NewMessages = []history.Message{{Source: history.Typed, Text: "never push"}}
	run.NewNotes = []history.Note{{Kind: history.MadeFile, Name: "a"}}
	return storetest.Count("k")(run)
}

func newFolder(t *testing.T) folder {
	dir := filepath.Join(t.TempDir(), "state")
	f := folder{store.NewFiles(dir), dir, map[string][]byte{}}
	storetest.Update(t, f, "k", fill)
	storetest.Update(t, f, "k", fill)
	paths, _ := filepath.Glob(filepath.Join(dir, "*", "*"))
	for _, path := range paths {
		f.files[path], _ = os.ReadFile(path)
	}
	if len(f.files) != 5 {
		t.Fatalf("files: %v", paths)
	}
	return f
}

func (f folder) path(suffix string) string {
	for path := range f.files {
		if strings.HasSuffix(path, suffix) {
			return path
		}
	}
	panic(suffix)
}

func (f folder) restore(t *testing.T) {
	for path, data := range f.files {
		write(t, path, data)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600) // O_TRUNC would make ext4 flush
	check(t, err)
	_, err = file.Write(data)
	check(t, errors.Join(err, file.Truncate(int64(len(data))), file.Close()))
}

// startsAfresh checks that the damage is reported once, with nothing left of the run, and is then gone.
func startsAfresh(t *testing.T, s store.Store) {
	t.Helper()
	storetest.Update(t, s, "k", func(run *store.Run) error {
		if !reflect.DeepEqual(*run, store.Run{Damaged: true}) {
			t.Fatalf("a damaged run was handed out as %+v", *run)
		}
		return nil
	})
	storetest.Update(t, s, "k", fill)
	run := storetest.Peek(t, s, "k")
	if entries, err := entries(t, s); err != nil || entries != 3 || run.Damaged || run.Calls != 1 {
		t.Fatalf("after recovery: %d entries, %v, %+v", entries, err, run)
	}
}

func entries(t *testing.T, s store.Store) (int, error) {
	messages, messagesErr := s.Messages(t.Context(), "k")
	calls, callsErr := s.Calls(t.Context(), "k")
	notes, notesErr := s.Notes(t.Context(), "k")
	return len(messages) + len(calls) + len(notes), errors.Join(messagesErr, callsErr, notesErr)
}

// readable returns the ids of the sound records, and counts the damaged ones.
func readable(t *testing.T, s store.Store) (ids []string, damaged int) {
	t.Helper()
	for logged, err := range s.Records(t.Context(), "") {
		if errors.Is(err, store.ErrDamaged) {
			damaged++
			continue
		}
		check(t, err)
		ids = append(ids, logged.ID)
	}
	return ids, damaged
}

var runFiles = []string{".state", ".messages", ".calls", ".notes"}

func TestARunsFileCutAtAnyByteIsDamage(t *testing.T) {
	f := newFolder(t)
	for _, suffix := range runFiles {
		path := f.path(suffix)
		for size := range f.files[path] {
			f.restore(t)
			write(t, path, f.files[path][:size])
			startsAfresh(t, f)
		}
		f.restore(t)
		check(t, os.Remove(path))
		if _, err := entries(t, f); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("reading without %s: %v", suffix, err)
		}
		startsAfresh(t, f)
	}
}

func TestAChangedByteIsNeverTakenForData(t *testing.T) {
	f := newFolder(t)
	sound := storetest.Peek(t, f, "k")
	for _, suffix := range runFiles {
		path := f.path(suffix)
		for i := range f.files[path] {
			f.restore(t)
			data := slices.Clone(f.files[path])
			data[i] ^= 2
			write(t, path, data)
			count, err := entries(t, f)
			if errors.Is(err, store.ErrDamaged) {
				startsAfresh(t, f)
			} else if suffix != ".state" || count != 6 || !reflect.DeepEqual(storetest.Peek(t, f, "k"), sound) {
				t.Fatalf("byte %d of %s: %d entries, %v", i, suffix, count, err)
			}
		}
	}
}

func TestEveryFileCutShort(t *testing.T) {
	for _, size := range []int{0, 7} {
		f := newFolder(t)
		for path, data := range f.files {
			write(t, path, data[:size])
		}
		if states, err := f.States(t.Context()); err != nil || len(states) != 0 {
			t.Errorf("states: %v, %v", states, err)
		}
		startsAfresh(t, f)
		if ids, _ := readable(t, f); !slices.Equal(ids, []string{"k/0"}) {
			t.Errorf("records: %v", ids)
		}
	}
}

func TestATornAppendIsIgnoredAndThenCutOff(t *testing.T) {
	f := newFolder(t)
	path := f.path(".calls")
	write(t, path, append(f.files[path], `{"id":"`+strings.Repeat("torn", 100)...))
	storetest.Counted(t, f, "k", 2)
	storetest.Update(t, f, "k", fill)
	storetest.Counted(t, f, "k", 3)
	if data, _ := os.ReadFile(path); strings.Contains(string(data), "torn") {
		t.Error("the torn append is still in the journal")
	}
}

func TestATornLogLineSwallowsNothing(t *testing.T) {
	f := newFolder(t)
	path := f.path(".jsonl")
	log := f.files[path]
	second := slices.Index(log, '\n') + 1
	for size := second + 1; size < len(log)-1; size++ {
		f.restore(t)
		write(t, path, log[:size])
		if ids, damaged := readable(t, f); !slices.Equal(ids, []string{"k/0"}) || damaged != 0 {
			t.Fatalf("while the line may be unfinished: %v, %d damaged", ids, damaged)
		}
		storetest.Update(t, f, "k", fill)
		if ids, damaged := readable(t, f); !slices.Equal(ids, []string{"k/0", "k/2"}) || damaged != 1 {
			t.Fatalf("cut to %d: %v, %d damaged", size, ids, damaged)
		}
		write(t, path, slices.Concat(log[:size], log[:second]))
		if ids, damaged := readable(t, f); !slices.Equal(ids, []string{"k/0", "k/0"}) || damaged != 1 {
			t.Fatalf("torn at %d during another append: %v, %d damaged", size, ids, damaged)
		}
	}
}

func TestTheLogIsReadDayByDay(t *testing.T) {
	f := newFolder(t)
	write(t, filepath.Join(f.dir, "log", "2001-01-02.jsonl"), []byte(`{"v":1,"id":"b"}`+"\r\n"+`{"v":1,"id":`))
	write(t, filepath.Join(f.dir, "log", "2001-01-01.jsonl"), []byte(`{"v":1,"id":"a"}`+"\n{}\n"))
	write(t, filepath.Join(f.dir, "log", "copy.jsonl"), []byte(`{"v":1,"id":"stray"}`+"\n"))
	if ids, damaged := readable(t, f); !slices.Equal(ids, []string{"a", "b", "k/0", "k/1"}) || damaged != 2 {
		t.Errorf("%v, %d damaged", ids, damaged)
	}
}

func TestANewerFormatIsLeftAlone(t *testing.T) {
	f := newFolder(t)
	newer := binary.LittleEndian.AppendUint32([]byte("gardefou"), store.Format+1)
	newer = append(binary.LittleEndian.AppendUint32(newer, crc32.ChecksumIEEE(newer)), "anything"...)
	write(t, f.path(".state"), newer)
	write(t, f.path(".jsonl"), []byte(`{"v":99,"time":7}`+"\n"))

	_, readErr := entries(t, f)
	var logErr error
	for _, logErr = range f.Records(t.Context(), "") {
	}
	for _, err := range []error{f.Update(t.Context(), "k", fill), readErr, logErr} {
		if !errors.Is(err, store.ErrNewerFormat) {
			t.Errorf("got %v", err)
		}
	}
	if data, _ := os.ReadFile(f.path(".state")); !slices.Equal(data, newer) {
		t.Error("the state was overwritten")
	}
}

// recoversFrom puts something else in the place of each of the store's files and folders in turn.
func recoversFrom(t *testing.T, replace func(path string) error) {
	for _, name := range slices.Concat(runFiles, []string{".jsonl"}) {
		f := newFolder(t)
		check(t, errors.Join(os.Remove(f.path(name)), replace(f.path(name))))
		if name == ".jsonl" {
			_, damaged := readable(t, f)
			storetest.Update(t, f, "k", fill)
			if ids, _ := readable(t, f); !slices.Equal(ids, []string{"k/2"}) || damaged != 1 {
				t.Errorf("records: %v, %d damaged before", ids, damaged)
			}
			continue
		}
		if _, err := entries(t, f); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("reading %s: %v", name, err)
		}
		startsAfresh(t, f)
	}
}

func TestAFolderInPlaceOfAFile(t *testing.T) {
	recoversFrom(t, func(path string) error { return os.MkdirAll(filepath.Join(path, "inner"), 0o700) })
}

func TestAFileInPlaceOfAFolder(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "runs"), []byte("x"))
	write(t, filepath.Join(dir, "log"), []byte("x"))
	files := store.NewFiles(dir)
	storetest.Update(t, files, "k", fill)
	storetest.Counted(t, files, "k", 1)
}

func TestReadingMakesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	_, err := entries(t, store.NewFiles(dir))
	check(t, err)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder: %v", err)
	}
}
