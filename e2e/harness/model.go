//go:build e2e && linux

package harness

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
)

// Step is one turn of the scripted model: a call of Tool, or with none, Text that ends the turn.
type Step struct {
	Tool  string
	Input any
	Text  string
	With  []Step // more calls in the same message
}

// Together proposes several calls in one message.
func Together(calls ...Step) Step {
	first := calls[0]
	first.With = calls[1:]
	return first
}

// Parts returns the calls of a step, or the step itself if it is text.
func (s Step) Parts() []Step { return append([]Step{s}, s.With...) }

// Dialect answers one request in a model API's format. It calls next only for a turn of the agent, and not
// for a side request such as a title. next also gives the turn's number, for the call's id.
type Dialect func(w http.ResponseWriter, r *http.Request, body []byte, next func() (Step, int))

// FromSubagent reports whether a request starts from a subagent's task. The human's prompt may come later in it, in
// the reason for a denial.
func FromSubagent(body []byte, prompt, task string) bool {
	before, _, found := bytes.Cut(body, []byte(task))
	return found && !bytes.Contains(before, []byte(prompt))
}

// Model plays a script on loopback, and says "done" once that runs out.
type Model struct {
	URL string

	mutex    sync.Mutex
	script   []Step
	turns    int
	requests []string
}

// NewModel serves a script until the test ends.
func NewModel(t *testing.T, dialect Dialect, script ...Step) *Model {
	m := &Model{script: script}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return // the client has gone
		}
		m.mutex.Lock()
		defer m.mutex.Unlock()
		m.requests = append(m.requests, host.Text(body))
		dialect(w, r, body, m.next)
	}))
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

func (m *Model) next() (Step, int) {
	if m.turns++; len(m.script) == 0 {
		return Step{Text: "done"}, m.turns
	}
	step := m.script[0]
	m.script = m.script[1:]
	return step, m.turns
}

// Then replaces what is left of the script.
func (m *Model) Then(script ...Step) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.script = script
}

// Left returns the number of steps that were not played.
func (m *Model) Left() int {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return len(m.script)
}

// Lines returns the lines of the last request that hold the text, to explain a failure.
func (m *Model) Lines(text string) (lines []string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	for _, request := range m.requests[max(0, len(m.requests)-1):] {
		lines = slices.DeleteFunc(strings.Split(request, "\n"), func(line string) bool { return !strings.Contains(line, text) })
	}
	return lines
}

// Told reports whether any string in any request held the text.
func (m *Model) Told(text string) bool {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return slices.ContainsFunc(m.requests, func(request string) bool { return strings.Contains(request, text) })
}
