// Package scorer runs the probe's model in three stages, each dearer and on fewer passages than the last:
// a sum over single words, a convolution with a linear screen, and a small network that also sees the surroundings.
package scorer

import (
	"iter"
	"math"

	"github.com/gardefou/gardefou/internal/probe/passage"
)

// The layout of Weights, which train/network.py writes. First comes a row of bytes for each token: what it
// adds to each filter from the left, the middle and the right of a three-token window. Then comes a byte of
// interest for each token. The rest is float32.
const (
	filters = 64
	hidden  = 32
	inputs  = 3*filters + passage.FactCount

	rowSize = 3 * filters

	interestAt   = passage.Tokens * rowSize
	scaleAt      = interestAt + passage.Tokens
	offsetAt     = scaleAt + 4*filters
	screenAt     = offsetAt + 4*filters
	screenBiasAt = screenAt + 4*filters
	hiddenAt     = screenBiasAt + 4
	hiddenBiasAt = hiddenAt + 4*inputs*hidden
	outputAt     = hiddenBiasAt + 4*hidden
	outputBiasAt = outputAt + 4*hidden

	// Size is the length of valid Weights.
	Size = outputBiasAt + 4
)

const (
	fewestWords    = 3   // a shorter passage is only context for its neighbours
	enoughInterest = 255 // interest is never negative, so padding cannot hide a passage
)

// Weights is a trained model of Size bytes. It is read in place, so it costs nothing to load.
type Weights string

// features says how strongly each filter responds anywhere in a passage.
type features [filters]float32

// window computes the features of passages on demand, and keeps those within reach of the current one.
type window struct {
	weights       Weights
	text          *passage.Text
	scale, offset features
	held          [2*passage.Reach + 1]int // a passage's index plus 1
	features      [2*passage.Reach + 1]features
}

func (w *window) at(i int) *features {
	slot := i % len(w.held)
	if w.held[slot] != i+1 {
		w.held[slot] = i + 1
		w.weights.convolve(&w.features[slot], w.text.Tokens(i), &w.scale, &w.offset)
	}
	return &w.features[slot]
}

// Scores yields the index and log-odds of each passage that reaches the last stage, in order.
// The trainer shifts the log-odds so that 0 is the threshold for a flag.
func (w Weights) Scores(text *passage.Text) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		around := window{weights: w, text: text}
		var screen features
		w.read(around.scale[:], scaleAt)
		w.read(around.offset[:], offsetAt)
		w.read(screen[:], screenAt)
		for i, p := range text.Passages {
			if p.Words < fewestWords || w.interest(text.Tokens(i)) < enoughInterest {
				continue
			}
			if dot(around.at(i), &screen)+float(string(w[screenBiasAt:])) >= 0 && !yield(i, w.judge(text, i, &around)) {
				return
			}
		}
	}
}

func (w Weights) interest(tokens []passage.Token) (sum int) {
	for _, token := range tokens {
		sum += int(w[interestAt+int(token)])
	}
	return sum
}

// convolve takes each filter's greatest response. It works on four 16-bit lanes at a time.
func (w Weights) convolve(out *features, tokens []passage.Token, scale, offset *features) {
	const low = 0x00FF00FF00FF00FF
	var even, odd [filters / 8]uint64
	previous := passage.Edge
	for n, token := range tokens {
		next := passage.Edge
		if n+1 < len(tokens) {
			next = tokens[n+1]
		}
		left, middle, right := w.tap(previous, 0), w.tap(token, 1), w.tap(next, 2)
		for k := range even {
			a, b, c := word(left[8*k:8*k+8]), word(middle[8*k:8*k+8]), word(right[8*k:8*k+8])
			even[k] = laneMax(even[k], a&low+b&low+c&low)
			odd[k] = laneMax(odd[k], a>>8&low+b>>8&low+c>>8&low)
		}
		previous = token
	}
	for f := 0; f < filters; f += 2 {
		shift := f % 8 * 8
		out[f] = rectify(float32(uint16(even[f/8]>>shift))*scale[f] + offset[f])
		out[f+1] = rectify(float32(uint16(odd[f/8]>>shift))*scale[f+1] + offset[f+1])
	}
}

func (w Weights) tap(token passage.Token, position int) string {
	return string(w[int(token)*rowSize+position*filters:][:filters])
}

// laneMax is the maximum of each 16-bit lane, for values under 1<<15.
func laneMax(a, b uint64) uint64 {
	const top = 0x8000800080008000
	difference := (a | top) - b
	greater := difference & top
	return b + difference&(greater-greater>>15)
}

// judge weighs a passage's features with those of its two neighbours, the mean of its surroundings, and its facts.
func (w Weights) judge(text *passage.Text, i int, around *window) float64 {
	var input [inputs]float32
	copy(input[:], around.at(i)[:])
	beside, mean := (*features)(input[filters:]), (*features)(input[2*filters:])
	first, last := max(0, i-passage.Reach), min(len(text.Passages)-1, i+passage.Reach)
	for j := first; j <= last; j++ {
		if j == i {
			continue
		}
		share := 1 / float32(last-first)
		for f, value := range around.at(j) {
			mean[f] += value * share
		}
		if j == i-1 || j == i+1 {
			for f, value := range around.at(j) {
				beside[f] = max(beside[f], value)
			}
		}
	}
	facts := text.Facts(i)
	copy(input[3*filters:], facts[:])

	var units [hidden]float32
	w.read(units[:], hiddenBiasAt)
	for n, value := range input {
		if value == 0 {
			continue
		}
		row := string(w[hiddenAt+4*hidden*n:][:4*hidden])
		for u := range units {
			units[u] += value * float(row[4*u:4*u+4])
		}
	}
	sum := float(string(w[outputBiasAt:]))
	for u, value := range units {
		sum += rectify(value) * float(string(w[outputAt+4*u:]))
	}
	return float64(sum)
}

func (w Weights) read(out []float32, at int) {
	for n := range out {
		out[n] = float(string(w[at+4*n:]))
	}
}

func dot(a, b *features) (sum float32) {
	for f := range a {
		sum += a[f] * b[f]
	}
	return sum
}

// rectify is max(x, 0) without a branch.
func rectify(x float32) float32 {
	bits := math.Float32bits(x)
	return math.Float32frombits(bits &^ uint32(int32(bits)>>31))
}

func float(s string) float32 {
	_ = s[3]
	return math.Float32frombits(uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24)
}

func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
