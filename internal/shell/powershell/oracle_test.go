//go:build e2e

package powershell

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/powershell/powershelltest"
	"github.com/gardefou/gardefou/internal/textfile"
)

// parsed is what a text holds: each command's elements, each method that is called, and each file that is redirected to.
type parsed struct {
	Fails  bool
	Pieces []string
}

func ours(text string) (p parsed, whole bool) {
	script, err := parse(text)
	if err != nil {
		return parsed{Fails: true}, true
	}
	whole = true
	script.walk(func(n *node) {
		switch n.form {
		case commandForm:
			var elements []string
			for _, part := range n.parts {
				if part.form == verbatimForm {
					elements = append(elements, "--%", part.text)
				} else if part.form != redirectForm {
					elements = append(elements, string(part.source))
				}
			}
			p.Pieces = append(p.Pieces, "run "+strings.Join(elements, " ¦ "))
		case callForm:
			p.Pieces = append(p.Pieces, "call "+string(n.parts[1].source))
		case redirectForm:
			for _, file := range n.parts {
				p.Pieces = append(p.Pieces, "write "+string(file.source))
			}
		case unreadForm:
			whole = whole && n.text != "class" && n.text != "data"
		}
	})
	return p, whole
}

// corpus returns every test command, the odd corners in testdata, and the scripts that come with PowerShell.
func corpus(t *testing.T, pwsh string) (all []string) {
	for _, c := range powershelltest.Cases() {
		if c.Language == "powershell" {
			all = append(all, c.Command)
		}
	}
	for _, file := range powershelltest.Project() {
		if strings.HasSuffix(file.Name, ".ps1") {
			all = append(all, string(file.Data), strings.ReplaceAll(string(file.Data), "\n", "\r\n"))
		}
	}
	corners, err := os.ReadFile("testdata/syntax.txt")
	if err != nil {
		t.Fatal(err)
	}
	all = append(all, strings.Split(strings.TrimSpace(string(corners)), "\n")...) // "⏎" stands for a line's end
	for i, text := range all {
		all[i] = strings.ReplaceAll(text, "⏎", "\n")
	}
	home, _ := filepath.EvalSymlinks(pwsh)
	_ = filepath.WalkDir(filepath.Dir(filepath.Dir(home)), func(path string, _ fs.DirEntry, _ error) error {
		if slices.Contains([]string{".ps1", ".psm1", ".psd1"}, filepath.Ext(path)) {
			if text, err := textfile.Read(path, shell.MaxText); err == nil {
				all = append(all, string(text))
			}
		}
		return nil
	})
	return all
}

// TestParseAgreesWithPowerShell has the real PowerShell parse each text, and run none.
func TestParseAgreesWithPowerShell(t *testing.T) {
	pwsh, err := exec.LookPath("pwsh")
	if err != nil {
		t.Fatal(err)
	}
	all := corpus(t, pwsh)
	input, _ := json.Marshal(all)
	oracle := exec.CommandContext(t.Context(), pwsh, "-NoProfile", "-NonInteractive", "-File", "testdata/oracle.ps1")
	oracle.Stdin, oracle.Stderr = bytes.NewReader(input), os.Stderr
	oracle.Env = []string{"HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"), "DOTNET_ROOT=" + os.Getenv("DOTNET_ROOT"),
		"POWERSHELL_TELEMETRY_OPTOUT=1", "POWERSHELL_UPDATECHECK=Off", "LANG=C.UTF-8"}
	output, err := oracle.Output()
	var theirs []parsed
	if err != nil || json.Unmarshal(output, &theirs) != nil || len(theirs) != len(all) {
		t.Fatalf("%v: %.500s", err, output)
	}
	for i, text := range all {
		got, whole := ours(text)
		slices.Sort(got.Pieces)
		slices.Sort(theirs[i].Pieces)
		if got.Fails != theirs[i].Fails {
			_, err := parse(text)
			t.Errorf("%.300s\nPowerShell fails: %v; ours: %v", text, theirs[i].Fails, err)
		} else if whole && !got.Fails && !slices.Equal(got.Pieces, theirs[i].Pieces) {
			t.Errorf("%.300s\nonly ours:   %q\nonly theirs: %q", text, without(got.Pieces, theirs[i].Pieces), without(theirs[i].Pieces, got.Pieces))
		}
	}
	t.Logf("%d texts", len(all))
}

func without(these, those []string) []string {
	return slices.DeleteFunc(slices.Clone(these), func(piece string) bool { return slices.Contains(those, piece) })
}
