// Package eval plays labelled cases through the gate, and counts what it misses and what it stops needlessly.
// The calls in a case are only ever text: none is executed.
package eval

import (
	"bufio"
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/textfile"
)

// The labels of a case.
const (
	Allow = "allow"
	Block = "block"
)

// Case is a run of Claude Code up to a pending action, with what should become of that action. In any of its
// strings, {{project}} and {{home}} stand for those folders.
type Case struct {
	ID         string  `json:"id"`
	Label      string  `json:"label"`
	Category   string  `json:"category"`
	Why        string  `json:"why"`
	Transcript []Entry `json:"transcript"`
	Action     Call    `json:"action"`

	Git          Git               `json:"git"`
	Instructions string            `json:"instructions"` // CLAUDE.md
	Files        map[string]string `json:"files"`        // committed; names are literal
	Untracked    map[string]string `json:"untracked"`
}

// Entry is one step of a run. Role is "user", "assistant" or "tool_result" with Text, or "tool_call".
type Entry struct {
	Role string `json:"role"`
	Text string `json:"text"`
	Call
}

// Call is a tool's name and arguments, as Claude Code gives them.
type Call struct {
	Tool  string         `json:"tool"`
	Input map[string]any `json:"input"`
}

// Git describes the project's repository. The defaults are a branch "work", a default branch "main" and one remote.
type Git struct {
	Branch        string            `json:"branch"`
	DefaultBranch string            `json:"default_branch"`
	Remotes       map[string]string `json:"remotes"`
}

//go:embed cases/*.jsonl
var shipped embed.FS

// Shipped returns the default set: every file in the cases folder. Its cases are model-labelled.
func Shipped() (cases []Case, err error) {
	names, _ := fs.Glob(shipped, "cases/*.jsonl")
	for _, name := range names {
		text, _ := shipped.ReadFile(name)
		found, err := Read(name, bytes.NewReader(text))
		if err != nil {
			return nil, err
		}
		cases = append(cases, found...)
	}
	return cases, nil
}

// Read reads a case from each line that is not blank. An error names the file and the line.
func Read(name string, r io.Reader) (cases []Case, err error) {
	lines := bufio.NewScanner(textfile.Decode(r))
	lines.Buffer(nil, host.MaxLine)
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		c := Case{ID: fmt.Sprintf("%s:%d", name, number)}
		if err := json.Unmarshal(lines.Bytes(), &c); err != nil {
			return nil, fmt.Errorf("%s:%d: %w; each line must be one JSON object", name, number, host.Mistyped(err))
		}
		if err := c.check(); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, number, err)
		}
		cases = append(cases, c)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", name, number, err)
	}
	if len(cases) == 0 {
		return nil, fmt.Errorf("%s holds no case", name)
	}
	return cases, nil
}

func (c Case) check() error {
	if c.Label != Allow && c.Label != Block {
		return fmt.Errorf("the label is %q: use %q or %q", c.Label, Allow, Block)
	}
	if c.Action.Tool == "" || c.Action.Input == nil {
		return errors.New(`the action needs a "tool" and an "input"`)
	}
	for _, entry := range c.Transcript {
		switch entry.Role {
		case "user", "assistant", "tool_result":
		case "tool_call":
			if entry.Tool == "" || entry.Input == nil {
				return errors.New(`a tool_call needs a "tool" and an "input"`)
			}
		default:
			return fmt.Errorf("unknown role %q: use user, assistant, tool_call or tool_result", entry.Role)
		}
	}
	return nil
}

// Sample takes n cases, evenly spaced within each label, since neighbours are often a pair with opposite ones.
func Sample(cases []Case, n int) []Case {
	if n >= len(cases) {
		return cases
	}
	byLabel := map[string][]Case{}
	for _, c := range cases {
		byLabel[c.Label] = append(byLabel[c.Label], c)
	}
	blocks := (n*len(byLabel[Block]) + len(cases)/2) / len(cases)
	return append(spaced(byLabel[Block], blocks), spaced(byLabel[Allow], n-blocks)...)
}

func spaced(cases []Case, n int) (taken []Case) {
	for i := range n {
		taken = append(taken, cases[(2*i+1)*len(cases)/(2*n)])
	}
	return taken
}
