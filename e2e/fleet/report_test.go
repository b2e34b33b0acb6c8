//go:build e2e && linux

package fleet

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"

	"github.com/gardefou/gardefou/internal/report"
	"github.com/gardefou/gardefou/internal/store"
)

// reports answers an ask in a log that the first release wrote.
func (f fleet) reports(t *testing.T) {
	const asked = "b1e51a375be7"
	lines, err := os.ReadFile("../../cmd/gardefou/testdata/first_log.jsonl")
	check(t, err)
	conn := connect(t, f.database)
	for line := range bytes.Lines(lines) {
		_, err := conn.Exec(t.Context(), "INSERT INTO gardefou_log (record) VALUES ($1)", bytes.TrimSpace(line))
		check(t, err)
	}
	check(t, open(t, f.database).Update(t.Context(), "run", func(run *store.Run) error {
		run.NewRecords = []store.Record{{Answers: asked, Answer: store.Answer{Outcome: store.Approved}}}
		return nil
	}))
	if log := f.log(t); len(log) != bytes.Count(lines, []byte("\n")) || log[asked].Outcome != store.Approved {
		t.Errorf("the log is %+v", log)
	}
	out, err := f.command(t, "report", "--json", "--database", f.database).Output()
	check(t, err)
	var got report.Report
	if check(t, json.Unmarshal(out, &got)); len(got.Risky) != 2 || len(got.Blocked) != 1 || len(got.Flagged) != 1 {
		t.Errorf("the report is %s", out)
	}
}
