package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/store/storetest"
)

func TestADamagedLogReadsTheSameBackward(t *testing.T) {
	const record, torn = `{"v":1,"id":"a"}`, `{"v":1,"id":`
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, "log", "2020-01-03.jsonl"), 0o700); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"2020-01-01.jsonl": "\n" + record + "\r\n\nnoise\n" + torn + record + "\n" + record,
		"2020-01-02.jsonl": "",
		"2020-01-04.jsonl": record + "\n" + torn,
		"copy.jsonl":       record + "\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, "log", name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := storetest.ReadsBothWays(t, store.NewFiles(dir)); got != 7 {
		t.Errorf("%d records and faults", got)
	}
}

func TestTheLogFileHoldsNothingThatATerminalActsOn(t *testing.T) {
	const hostile = "a\u202eb\u009b\x1b\x7f\u200b\U000e0041"
	dir := t.TempDir()
	files := store.NewFiles(dir)
	storetest.Update(t, files, "run", func(run *store.Run) error {
		run.NewRecords = []store.Record{{Summary: hostile}}
		return nil
	})
	days, _ := filepath.Glob(filepath.Join(dir, "log", "*"))
	text, err := os.ReadFile(days[0])
	if err != nil || strings.ContainsAny(string(text), strings.NewReplacer("a", "", "b", "").Replace(hostile)) {
		t.Errorf("%q, %v", text, err)
	}
	for logged, err := range files.Latest(t.Context()) {
		if logged.Summary != hostile || err != nil {
			t.Errorf("read back %q, %v", logged.Summary, err)
		}
	}
}
