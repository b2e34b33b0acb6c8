package workspace

import (
	"slices"
	"testing"
)

func TestPlainConfigNeedsNoGit(t *testing.T) {
	got, plain := scanConfig("# a\n[Core]\n\tbare ; b\n[remote \"Up\"]\n\turl = \"a \\\"#\" b\\\n c # d\n\tpush =\n[Branch.Main]\nx=1")
	want := Config{{Key: "core.bare", Value: "true"}, {Key: "remote.Up.url", Value: `a "# b c`}, {Key: "remote.Up.push"},
		{Key: "branch.main.x", Value: "1"}}
	if !plain || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, plain, want)
	}
	if _, plain := scanConfig("[core] bare = true\n"); plain {
		t.Error("a key on its section's line passes for plain")
	}
}
