package host_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
)

func TestACommandSurvivesTheShell(t *testing.T) {
	command := []string{"/opt/my tools/gardefou", "hook", "demo", "--home", "/home/o'neil/$x*\n"}
	if got := host.ShellWords(host.ShellLine(command) + " || exit 2"); !slices.Equal(got, command) {
		t.Errorf("got %q", got)
	}
}

func TestASubstitutionHasNoWords(t *testing.T) {
	for _, line := range []string{"lint $(git ls-files)", "diff <(sort a) b"} {
		if got := host.ShellWords(line); got != nil {
			t.Errorf("%s: got %q", line, got)
		}
	}
}

func TestAnOversizedEventKeepsItsLeadingMembers(t *testing.T) {
	input := strings.NewReader(`{"event":"After","n":{"a":1},"text":"` + strings.Repeat("x", 2*host.MaxPayload) + `"}`)
	payload, err := host.ReadPayload(input)
	if !errors.Is(err, host.ErrTooLarge) || input.Len() != 0 {
		t.Fatalf("got %v with %d bytes unread", err, input.Len())
	}
	if got := string(host.Leading(payload)); got != `{"event":"After","n":{"a":1}}` {
		t.Errorf("got %s", got)
	}
}

func TestTextSkipsKeys(t *testing.T) {
	if got := host.Text([]byte(`[{"type":"text","text":"a"},{"deep":{"n":1,"b":"b"}}]`), "type"); got != "a\nb" {
		t.Errorf("got %q", got)
	}
}

func TestLinesCutsHugeOnesAndLeavesAPartialOne(t *testing.T) {
	whole := strings.Repeat("a", 100) + "\n" + strings.Repeat("b", host.MaxLine) + "\nc\n"
	lines := host.NewLines(strings.NewReader(whole+"partial"), 64)
	for _, want := range []struct {
		length int
		err    error
	}{{101, nil}, {host.MaxLine, host.ErrDamaged}, {2, nil}, {7, io.EOF}} {
		if line, err := lines.Next(); len(line) != want.length || !errors.Is(err, want.err) {
			t.Fatalf("got %d bytes, %v; want %v", len(line), err, want)
		}
	}
	if lines.Offset != int64(len(whole)) {
		t.Errorf("offset %d, want %d", lines.Offset, len(whole))
	}
}
