package cli

import (
	"os"
	"os/exec"
)

// readAheadFlag marks the hook's own second process, which answers nothing.
const readAheadFlag = "--read-ahead"

// startReader runs this hook again on the same event, apart from the agent, so that the model reads a prompt
// while the agent thinks. If that fails, the next action has it read.
func (a *app) startReader() {
	binary, err := os.Executable()
	if err != nil {
		return
	}
	reader := exec.Command(binary, append(a.hookLine, readAheadFlag)...)
	reader.SysProcAttr = detached()
	if input, err := reader.StdinPipe(); err == nil && reader.Start() == nil {
		_, _ = input.Write(a.payload) // a reader that gets less reads nothing
		_ = input.Close()
	}
}
