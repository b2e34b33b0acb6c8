//go:build e2e && linux

package fleet

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host/protocol"
)

const token = "a-token-for-tests"

// site is a built gardefou, and a project for its callers.
type site struct{ binary, project string }

func newSite(t testing.TB) site {
	s := site{filepath.Join(t.TempDir(), "gardefou"), t.TempDir()}
	if out, err := exec.Command("go", "build", "-o", s.binary, "../../cmd/gardefou").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	check(t, os.WriteFile(filepath.Join(s.project, "main.go"), []byte("package main\n"), 0o600))
	return s
}

// command runs gardefou with a home of its own, so that nothing but the database is shared.
func (s site) command(t testing.TB, args ...string) *exec.Cmd {
	command := exec.Command(s.binary, args...)
	command.Dir = t.TempDir()
	command.Env = []string{"HOME=" + command.Dir, "GARDEFOU_TOKEN=" + token}
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return command
}

// replica is a running "gardefou serve".
type replica struct {
	*exec.Cmd
	url, project string
	client       *http.Client
}

func (s site) serve(t testing.TB, args ...string) *replica {
	r := &replica{
		Cmd:     s.command(t, append([]string{"serve", "--listen=127.0.0.1:0", "--root=" + s.project}, args...)...),
		project: s.project,
		client:  &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}},
	}
	pipe, err := r.StderrPipe()
	check(t, err)
	check(t, r.Start())
	t.Cleanup(r.kill)
	output := bufio.NewReader(pipe)
	line, _ := output.ReadString('\n')
	_, address, found := strings.Cut(strings.TrimSpace(line), "listening on ")
	if !found {
		t.Fatalf("serve said %q", line)
	}
	go func() { _, _ = io.Copy(os.Stderr, output) }()
	r.url = address
	return r
}

func (r *replica) kill() {
	_ = r.Process.Kill() // it may have ended already
	_ = r.Wait()
}

func (r *replica) send(event protocol.Event) (answer protocol.Answer, err error) {
	event.Version, event.Project = protocol.Version, r.project
	body, err := json.Marshal(event)
	if err != nil {
		return answer, err
	}
	request, err := http.NewRequest("POST", r.url+"/v1/events", bytes.NewReader(body))
	if err != nil {
		return answer, err
	}
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := r.client.Do(request)
	if err != nil {
		return answer, err
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		return answer, err
	}
	if response.StatusCode != http.StatusOK {
		return answer, fmt.Errorf("%s: %s", response.Status, body)
	}
	return answer, json.Unmarshal(body, &answer)
}

func (r *replica) hear(run, text string) error {
	_, err := r.send(protocol.Event{Event: "message", Run: run, Text: &text})
	return err
}

func (r *replica) decide(run, presence string, call protocol.Call) (action.Decision, error) {
	answer, err := r.send(protocol.Event{Event: "decide", Run: run, Presence: presence, Call: call})
	if err != nil {
		return action.Decision{}, err
	}
	return *answer.Decision, nil
}

func (r *replica) healthy(t testing.TB) bool {
	response, err := r.client.Get(r.url + "/healthz")
	check(t, err)
	response.Body.Close()
	return response.StatusCode == http.StatusOK
}

func shell(id int, command string) protocol.Call {
	return protocol.Call{ID: fmt.Sprint(id), Tool: "Bash", Input: fmt.Appendf(nil, `{"command":%q}`, command)}
}
