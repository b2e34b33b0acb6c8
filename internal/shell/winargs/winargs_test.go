package winargs

import (
	"slices"
	"testing"

	"github.com/gardefou/gardefou/internal/shell"
)

func TestSplit(t *testing.T) {
	for line, want := range map[string][]string{
		`a  "b c"d ""`:     {"a", "b cd", ""},
		`C:\a\ \\host\b`:   {`C:\a\`, `\\host\b`},
		`a\"b "c\\" d`:     {`a"b`, `c\`, "d"},
		`"C:\old dir\" /e`: {`C:\old dir" /e`},
	} {
		if got := shell.Texts(Split(shell.Word{Text: line})); !slices.Equal(got, want) {
			t.Errorf("%s gives %q, want %q", line, got, want)
		}
	}
}

func TestJoin(t *testing.T) {
	args := shell.Words("/c", `rd "a b"`, `"c d"`)
	if got, want := Join(args, true).Text, `/c "rd \"a b\"" "\"c d\""`; got != want {
		t.Errorf("with escapes: got %s, want %s", got, want)
	}
	if got, want := Join(args, false).Text, `/c "rd "a b"" "c d"`; got != want {
		t.Errorf("as PowerShell does: got %s, want %s", got, want)
	}
}

func TestCommandKeepsBackslashesInCode(t *testing.T) {
	got := shell.Texts(Command(shell.Words("Python.EXE", `.\a (1)\b.py`, `src\c`, `print('a\n')`)))
	if want := []string{"python.exe", "./a (1)/b.py", "src/c", `print('a\n')`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
