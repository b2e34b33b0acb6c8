// Package stack spares a short-lived process the cost of growing its stacks by doubling. Each doubling walks
// every frame, which in a fresh process takes page faults all over the binary's tables.
package stack

// The package imports nothing, so this runs ahead of most libraries' initialisation, on the stack that they use.
func init() { Reserve() }

// Reserve grows the calling goroutine's stack in one step, to what a routine decision needs.
func Reserve() { largeFrame(0) }

// largeFrame has a frame that the compiler cannot drop, and whose pages stay untouched when index is 0.
//
//go:noinline
func largeFrame(index int) byte {
	if index == 0 {
		return 0
	}
	var frame [48 << 10]byte
	frame[index/2] = 1
	return frame[index]
}
