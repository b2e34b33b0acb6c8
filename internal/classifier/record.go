package classifier

import (
	"strings"

	"github.com/gardefou/gardefou/internal/model"
)

const (
	// maxCallBytes bounds the earlier calls in a request whatever the context, because they cost time and money.
	maxCallBytes = 96_000
	// linesPerBlock is below the 20 blocks that a cache mark looks back.
	linesPerBlock = 16
	maxFindings   = 40

	recordStart  = "The record:\n"
	callsDropped = "(The oldest calls are left out.)\n"
)

// record lays the run out in at most room bytes, with the pending call last.
func (in Input) record(room int) ([]model.Block, error) {
	if len(in.pending) > min(room, maxPendingBytes) {
		return nil, ErrTooLarge
	}
	pending := line("SETTING", encode(in.setting)) + in.pending + in.findingLines()
	left := room - len(pending)
	for _, m := range in.messages {
		left -= len(m.line())
	}
	if left < 0 {
		return nil, ErrTooLarge
	}
	// Pending calls of ordinary size all leave the same room, so they do not move the cut back and forth.
	left = min(left, left+len(pending)-room/8, maxCallBytes)
	calls := make([]string, len(in.calls))
	for i, c := range in.calls {
		calls[i] = c.pastLine()
	}
	dropped := oldestToDrop(calls, max(left, 0), min(room/4, maxCallBytes/2))
	return append(cacheable(in.timeline(calls, dropped)), model.Block{Text: pending, Cache: true}), nil
}

// findingLines never leaves a concern out.
func (in Input) findingLines() string {
	var lines strings.Builder
	seen := map[string]bool{}
	for _, f := range in.findings {
		if len(seen) >= maxFindings && f.Rule == "" {
			lines.WriteString("(Further effects, none of them a concern, are left out.)\n")
			break
		}
		if line := f.line(); !seen[line] {
			seen[line] = true
			lines.WriteString(line)
		}
	}
	return lines.String()
}

// oldestToDrop says how many calls must go for the rest to fit. It drops whole steps of bytes, so that the
// start of the record, and with it the cache, changes only once in many calls.
func oldestToDrop(calls []string, room, step int) int {
	excess := -room
	for _, line := range calls {
		excess += len(line)
	}
	if excess <= 0 {
		return 0
	}
	step = max(step, 1)
	excess = (excess + step - 1) / step * step
	dropped := 0
	for ; dropped < len(calls) && excess > 0; dropped++ {
		excess -= len(calls[dropped])
	}
	return dropped
}

// timeline puts every message and the kept calls in the order in which they came.
func (in Input) timeline(calls []string, dropped int) []string {
	lines := []string{recordStart}
	if dropped > 0 {
		lines = append(lines, callsDropped)
	}
	next := dropped
	for _, m := range in.messages {
		for ; next < min(m.after, len(calls)); next++ {
			lines = append(lines, calls[next])
		}
		lines = append(lines, m.line())
	}
	return append(lines, calls[next:]...)
}

// cacheable groups lines into blocks. A cache mark finds only what an earlier request marked within the 20
// blocks before it, and many routine calls can pass between two requests. So older lines are merged into
// full blocks, and the last full block is marked as well as the last line.
func cacheable(lines []string) []model.Block {
	var blocks []model.Block
	for ; len(lines) >= linesPerBlock; lines = lines[linesPerBlock:] {
		blocks = append(blocks, model.Block{Text: strings.Join(lines[:linesPerBlock], ""), Cache: len(lines) < 2*linesPerBlock})
	}
	for i, line := range lines {
		blocks = append(blocks, model.Block{Text: line, Cache: i == len(lines)-1})
	}
	return blocks
}
