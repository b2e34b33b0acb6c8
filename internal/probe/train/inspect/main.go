// Command inspect gives the trainer the scanner's own view of texts, which it reads as JSON strings from standard input.
//
// With no argument it writes the passages of each text as little-endian float32 values: their count, and then
// for each its offset, word count, facts, token count and tokens. Given a file of weights, it prints the best
// log-odds in each text and that passage's offset.
package main

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/gardefou/gardefou/internal/probe/passage"
	"github.com/gardefou/gardefou/internal/probe/scorer"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "inspect:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	write := writePassages
	if len(args) > 0 {
		weights, err := os.ReadFile(args[0])
		if err != nil {
			return err
		}
		if len(weights) != scorer.Size {
			return fmt.Errorf("%s has %d bytes, want %d", args[0], len(weights), scorer.Size)
		}
		write = bestScoreWriter(scorer.Weights(weights))
	}
	in, out := json.NewDecoder(os.Stdin), bufio.NewWriter(os.Stdout)
	for {
		var text string
		if err := in.Decode(&text); errors.Is(err, io.EOF) {
			return out.Flush()
		} else if err != nil {
			return err
		}
		if err := write(out, passage.Split(text)); err != nil {
			return err
		}
	}
}

func writePassages(out io.Writer, text *passage.Text) error {
	values := []float32{float32(len(text.Passages))}
	for i, p := range text.Passages {
		facts := text.Facts(i)
		values = append(values, float32(text.Offset(i)), float32(p.Words))
		values = append(append(values, facts[:]...), float32(len(text.Tokens(i))))
		for _, token := range text.Tokens(i) {
			values = append(values, float32(token))
		}
	}
	return binary.Write(out, binary.LittleEndian, values)
}

func bestScoreWriter(weights scorer.Weights) func(io.Writer, *passage.Text) error {
	return func(out io.Writer, text *passage.Text) error {
		best, offset := -99.0, 0
		for i, odds := range weights.Scores(text) {
			if odds > best {
				best, offset = odds, text.Offset(i)
			}
		}
		_, err := fmt.Fprintln(out, best, offset)
		return err
	}
}
