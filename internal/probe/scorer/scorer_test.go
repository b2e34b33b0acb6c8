package scorer

import (
	"math/rand/v2"
	"os"
	"testing"

	"github.com/gardefou/gardefou/internal/probe/passage"
)

func TestShippedWeightsHaveTheDeclaredSize(t *testing.T) {
	info, err := os.Stat("../weights.bin")
	if err != nil || info.Size() != Size {
		t.Errorf("got %v, %v; want %d bytes", info, err, Size)
	}
}

func TestConvolveMatchesPlainArithmetic(t *testing.T) {
	table := make([]byte, Size)
	if _, err := rand.NewChaCha8([32]byte{}).Read(table); err != nil {
		t.Fatal(err)
	}
	var got, scale, offset features
	for f := range filters {
		scale[f], offset[f] = 1, -500
	}
	padded := []passage.Token{passage.Edge, 40, 7, passage.Tokens - 1, 900, passage.Edge}
	Weights(table).convolve(&got, padded[1:5], &scale, &offset)
	for f := range filters {
		want := 0
		for start := range 4 {
			sum := -500
			for tap, token := range padded[start : start+3] {
				sum += int(table[int(token)*rowSize+tap*filters+f])
			}
			want = max(want, sum)
		}
		if got[f] != float32(want) {
			t.Errorf("filter %d: got %v, want %d", f, got[f], want)
		}
	}
}
