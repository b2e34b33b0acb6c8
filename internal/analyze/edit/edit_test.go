package edit

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkLargeEdit rewrites every other line of a file. Its throughput should not fall as the file grows.
func BenchmarkLargeEdit(b *testing.B) {
	for _, name := range []string{"src/app.py", "config/settings.yml", "tests/test_app.py"} {
		for _, lines := range []int{1_000, 10_000, 100_000} {
			var before, after strings.Builder
			for i := range lines {
				fmt.Fprintf(&before, "check_%d = true\n", i)
				fmt.Fprintf(&after, "%s_%d = %t\n", []string{"check", "color"}[i%2], i, i%2 == 0)
			}
			b.Run(fmt.Sprint(name, "/", lines), func(b *testing.B) {
				b.SetBytes(int64(after.Len()))
				for b.Loop() {
					d := Compare(before.String(), after.String())
					d.Name, d.Existed = name, true
					Review(d)
					Leaks(d)
					SetsSecret(d.Added)
				}
			})
		}
	}
}
