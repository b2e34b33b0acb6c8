package patch_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/patch"
)

func wrap(body string) string { return "*** Begin Patch\n" + body + "\n*** End Patch\n" }

var sound = []struct {
	name, text string
	want       []action.Change
}{
	{"several files", wrap("*** Add File: a.txt\n+one\n+\n*** Delete File: b c.txt\n*** Update File: /d\n@@\n-old\n+new"), []action.Change{
		{Op: action.Overwrite, Path: "a.txt", New: "one\n\n"},
		{Op: action.Remove, Path: "b c.txt"},
		{Op: action.Replace, Path: "/d", Old: "old\n", New: "new\n"},
	}},
	{"hunks keep their context", wrap("*** Update File: a\n@@ class A\n@@ def f():\n x\n\n-y\n@@\n+z\n*** End of File"), []action.Change{
		{Op: action.Replace, Path: "a", Old: "x\n\ny\n", New: "x\n\n"},
		{Op: action.Replace, Path: "a", New: "z\n"},
	}},
	{"first hunk without a marker", wrap("*** Update File: a\n-x\n+y"),
		[]action.Change{{Op: action.Replace, Path: "a", Old: "x\n", New: "y\n"}}},
	{"moved and changed", wrap("*** Update File: a\n*** Move to: ../b\n@@\n-x\n+y"),
		[]action.Change{{Op: action.Replace, Path: "a", Old: "x\n", New: "y\n", MoveTo: "../b"}}},
	{"only moved", wrap("*** Update File: a\n*** Move to: b\n@@\n x"), []action.Change{{Op: action.Replace, Path: "a", MoveTo: "b"}}},
	{"empty file", wrap("*** Add File: a"), []action.Change{{Op: action.Overwrite, Path: "a"}}},
	{"header as content", wrap("*** Add File: a\n+*** Delete File: b"),
		[]action.Change{{Op: action.Overwrite, Path: "a", New: "*** Delete File: b\n"}}},
	{"CRLF", strings.ReplaceAll(wrap("*** Add File: a\n+x"), "\n", "\r\n"), []action.Change{{Op: action.Overwrite, Path: "a", New: "x\n"}}},
	{"here-document", "<<'EOF'\n" + wrap("*** Delete File:a") + "EOF\n", []action.Change{{Op: action.Remove, Path: "a"}}},
}

var unsound = []struct{ name, text, want string }{
	{"empty", "", "must start with"},
	{"cut off", "*** Begin Patch\n*** Add File: a\n+x", "must start with"},
	{"no file", "*** Begin Patch\n*** End Patch", "names no file"},
	{"no path", wrap("*** Delete File: "), "line 2 of the patch: the file's path is missing"},
	{"padded path", wrap("*** Delete File: \ufeff.env"), "blank characters"},
	{"indented header", wrap("*** Update File: a\n@@\n-x\n *** Delete File: b"), "line 5 of the patch: a file's header is indented"},
	{"indented move", wrap("*** Update File: a\n *** Move to: b"), "is indented"},
	{"late move", wrap("*** Update File: a\n@@\n-x\n*** Move to: b"), "straight after"},
	{"second patch", wrap("*** Delete File: a") + wrap("*** Delete File: b"), "line 3"},
	{"unknown header", wrap("*** Environment ID: other\n*** Delete File: a"), "expected"},
	{"unmarked line", wrap("*** Update File: a\n@@\nx"), "must start with a space"},
}

func TestParse(t *testing.T) {
	for _, c := range sound {
		if got, err := patch.Parse(c.text); err != nil || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, %v; want %+v", c.name, got, err, c.want)
		}
	}
	for _, c := range unsound {
		if got, err := patch.Parse(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %+v, %v; want an error with %q", c.name, got, err, c.want)
		}
	}
}

func TestInShell(t *testing.T) {
	plain, expanding := wrap("*** Add File: a\n+x"), wrap("*** Add File: a\n+$(date) \\$")
	for command, want := range map[string]string{
		"apply_patch <<'EOF'\n" + expanding + "EOF":          expanding,
		"apply_patch <<EOF\n" + plain + "EOF\n":              plain,
		"apply_patch <<EOF\n" + expanding + "EOF":            "",
		"apply_patch <<'EOF'\n" + plain + "EOF\ntouch b":     "",
		"apply_patch <<'EOF' >log\n" + plain + "EOF":         "",
		"PATH=. apply_patch <<'EOF'\n" + plain + "EOF":       "",
		"cd sub && apply_patch <<'EOF'\n" + plain + "EOF":    plain + "sub",
		"cd ~ && apply_patch <<'EOF'\n" + plain + "EOF":      "",
		"cd $(pwd) && apply_patch <<'EOF'\n" + plain + "EOF": "",
		"touch b && apply_patch <<'EOF'\n" + plain + "EOF":   "",
		"sh <<'EOF'\n" + plain + "EOF":                       "",
	} {
		if text, dir := patch.InShell(command); text+dir != want {
			t.Errorf("InShell(%q) = %q, %q; want %q", command, text, dir, want)
		}
	}
}

// FuzzParse checks that no line which a host could take for a header goes unreported.
func FuzzParse(f *testing.F) {
	for _, c := range sound {
		f.Add(c.text)
	}
	for _, c := range unsound {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		changes, err := patch.Parse(text)
		if err != nil {
			return
		}
		_, body, _ := strings.Cut(text, "*** Begin Patch")
		for line := range strings.Lines(body[:strings.LastIndex(body, "\n")+1]) {
			for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
				path, ok := strings.CutPrefix(strings.TrimSpace(line), header)
				named := func(c action.Change) bool {
					return slices.Contains([]string{c.Path, c.MoveTo}, strings.TrimSpace(path))
				}
				if ok && strings.Contains(body[strings.Index(body, line):], "*** End Patch") && !slices.ContainsFunc(changes, named) {
					t.Fatalf("%q is missing from %+v", line, changes)
				}
			}
		}
	})
}
