package cli

import (
	"bytes"
	"io"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/cli/term"
	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/store/storetest"
)

func BenchmarkLastOf200000Records(b *testing.B) {
	files := store.NewFiles(b.TempDir())
	storetest.Update(b, files, "run", func(run *store.Run) error {
		for i := range 200_000 {
			run.NewRecords = append(run.NewRecords, store.Record{ID: strconv.Itoa(i), Time: time.Now(), Tool: "Bash",
				Summary: "go test ./...", Verdict: "allow", Step: "review", Reason: "It is routine work."})
		}
		return nil
	})
	noVariables := func(string) string { return "" }
	for b.Loop() {
		var out bytes.Buffer
		reader := logReader{app: &app{out: term.New(&out, noVariables), errs: term.New(io.Discard, noVariables)}, store: files}
		if err := reader.list(b.Context(), defaultLogLines); err != nil || strings.Count(out.String(), "\n") != defaultLogLines {
			b.Fatal(err, out.String())
		}
	}
}
