package edit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/analyze/edit"
)

// BenchmarkCompare changes every second line. The speed in bytes should hardly fall as the file grows.
func BenchmarkCompare(b *testing.B) {
	for _, lines := range []int{1000, 10_000, 100_000} {
		var before, after strings.Builder
		for i := range lines {
			fmt.Fprintf(&before, "total += price(%d)\n", i)
			fmt.Fprintf(&after, "total += price(%d)\n", i+i%2*lines)
		}
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			b.SetBytes(int64(before.Len()))
			for b.Loop() {
				if diff := edit.Compare(before.String(), after.String()); strings.Count(diff.Added, "\n") != lines/2 {
					b.Fatal("the added lines are wrong")
				}
			}
		})
	}
}
