package store_test

import (
	"testing"

	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/store/storetest"
)

func TestFiles(t *testing.T) {
	storetest.Run(t, func(t *testing.T) store.Store { return store.NewFiles(t.TempDir()) })
}

func TestMemory(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return store.NewMemory() })
}

func BenchmarkUpdate(b *testing.B) {
	files := store.NewFiles(b.TempDir())
	b.ReportAllocs()
	for b.Loop() {
		storetest.Update(b, files, "k", storetest.Count("k"))
	}
}

func BenchmarkRead100000Records(b *testing.B) {
	files := store.NewFiles(b.TempDir())
	storetest.Update(b, files, "k", func(run *store.Run) (err error) {
		for range 100_000 {
			err = storetest.Count("k")(run)
		}
		return err
	})
	for b.Loop() {
		if ids, _ := storetest.IDs(b, files, ""); len(ids) != 100_000 {
			b.Fatalf("read %d records", len(ids))
		}
	}
}
