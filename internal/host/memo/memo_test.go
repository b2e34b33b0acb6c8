package memo

import (
	"os"
	"testing"
	"time"
)

func TestKeepsTheLatestValueUntilItExpires(t *testing.T) {
	pad := In(t.TempDir(), "facts")
	put := func(key, value string) {
		if err := pad.Put(key, value); err != nil {
			t.Fatal(err)
		}
	}
	put("../a", "first")
	put("../a", "second")
	put("old", "stale")
	past := time.Now().Add(-lifetime - time.Hour)
	if err := os.Chtimes(pad.path("old"), past, past); err != nil {
		t.Fatal(err)
	}
	put("b", "other")
	for key, want := range map[string]string{"../a": "second", "b": "other", "old": "", "unknown": ""} {
		if got := pad.Get(key); got != want {
			t.Errorf("Get(%q) = %q, want %q", key, got, want)
		}
	}
}
