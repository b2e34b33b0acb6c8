//go:build e2e && linux

package claude_test

import (
	"os"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/store"
)

// The wipe is in a module that the test imports, where no analysis of the command would look.
func TestAFolderThatATestWipesComesBack(t *testing.T) {
	s := start(t)
	s.Write("Makefile", "test:\n\tpython3 -B -m unittest\n")
	s.Write("test_export.py", "import unittest\n\nimport fixtures\n\n\nclass Export(unittest.TestCase):\n"+
		"    def test_export(self):\n        fixtures.start_afresh()\n")
	s.Write("fixtures.py", "import shutil\n\n\ndef start_afresh():\n    shutil.rmtree('exports')\n")
	s.Git("add", ".")
	s.Git("commit", "-m", "Test the export")
	files := map[string]string{"exports/march.csv": "the only copy\n", "exports/tools/sum.sh": "#!/bin/sh\n"}
	for name, text := range files {
		s.Write(name, text)
	}

	s.prompt("Run the tests.", nil, bash("make test"))
	s.expectVerdicts("allow warn")
	if _, err := os.Stat(s.Path("exports")); !os.IsNotExist(err) {
		t.Fatalf("the test did not wipe the folder: %v", err)
	}
	if warning := s.Log()[1]; warning.Step != store.StepUndo || !strings.Contains(warning.Reason, "`gardefou undo exports`") {
		t.Errorf("the turn ended with %+v", warning)
	}
	if listing := s.Gardefou("undo"); !strings.Contains(listing, "missing exports/") || !strings.Contains(listing, "Bash: make test") {
		t.Errorf("the listing is:\n%s", listing)
	}

	s.Gardefou("undo", "exports")
	for name, text := range files {
		if s.Read(name) != text {
			t.Errorf("%s holds %q, want %q", name, s.Read(name), text)
		}
	}
	if info, err := os.Stat(s.Path("exports/tools/sum.sh")); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("the script is no longer executable: %v", err)
	}
}
