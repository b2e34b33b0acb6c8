package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gardefou": main})
}

// TestScripts runs each file in testdata as a session with the command, in which $HOME is $WORK/home and
// $EXAMPLES is the repository's examples folder.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			env.Setenv("EXAMPLES", examples)
			env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
			return os.MkdirAll(env.Getenv("HOME"), 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "expand": expand, "restore": restore},
	})
}

// exits STATUS PROGRAM ARGS... runs a program and checks its exit status.
func exits(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec(args[1], args[2:]...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = failed.ExitCode(), nil
	}
	script.Check(err)
	if strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// expand FILE... replaces the variables in files, such as $WORK.
func expand(script *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		script.Check(os.WriteFile(script.MkAbs(file), []byte(os.Expand(script.ReadFile(file), script.Getenv)), 0o644))
	}
}

// restore NAME FOLDER copies a folder in testdata, for files that are not text.
func restore(script *testscript.TestScript, _ bool, args []string) {
	script.Check(os.CopyFS(script.MkAbs(args[1]), os.DirFS(filepath.Join("testdata", args[0]))))
}
