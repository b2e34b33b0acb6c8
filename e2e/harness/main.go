//go:build e2e && linux

// Package harness runs a real agent against a scripted model, with a freshly built gardefou as its hook.
//
// The tests of a package that calls Main run in a network namespace that has only loopback. Each test gets a
// World with a throw-away home. The file system is not isolated, and scripted commands really run, so they
// must act only on that World.
package harness

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"
)

// runFolder names the variable that tells the tests, once isolated, where the binary and the worlds are.
const runFolder = "GARDEFOU_E2E_RUN"

// Main builds gardefou and runs the package's tests in isolation. Call it from TestMain.
func Main(m *testing.M) {
	var err error
	if os.Getenv(runFolder) == "" {
		err = isolate()
	} else if err = raiseLoopback(); err == nil {
		os.Exit(m.Run())
	}
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		os.Exit(failed.ExitCode())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "harness:", err)
		os.Exit(1)
	}
}

// Cache returns a path in the folder into which the scripts in .ci/steps install.
func Cache(elements ...string) string {
	folder := cmp.Or(os.Getenv("GARDEFOU_CI_CACHE"), filepath.Join(os.Getenv("HOME"), ".cache", "gardefou-ci"))
	return filepath.Join(append([]string{folder}, elements...)...)
}

// Installed returns a path in the cache, and fails the test if the named step has not put it there.
func Installed(t *testing.T, step string, elements ...string) string {
	t.Helper()
	if _, err := os.Stat(Cache(elements...)); err != nil {
		t.Fatalf("%v: run .ci/steps/%s", err, step)
	}
	return Cache(elements...)
}

// Binary returns the gardefou that Main built.
func Binary() string { return filepath.Join(os.Getenv(runFolder), "bin", "gardefou") }

// isolate builds while there is still a network, then runs this program again without one. The folder is
// not under the system's temporary one, where the gate takes every file for scratch.
func isolate() error {
	if err := os.MkdirAll(Cache(), 0o755); err != nil {
		return err
	}
	folder, err := os.MkdirTemp(Cache(), "run")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if folder, err = filepath.EvalSymlinks(folder); err != nil {
		return err
	}
	if err := os.Setenv(runFolder, folder); err != nil {
		return err
	}
	if err := show(exec.Command("go", "build", "-o", Binary(), "github.com/gardefou/gardefou/cmd/gardefou")); err != nil {
		return err
	}
	namespaces := "-n"
	if os.Geteuid() != 0 {
		namespaces = "-rn"
	}
	return show(exec.Command("unshare", append([]string{namespaces}, os.Args...)...))
}

func show(command *exec.Cmd) error {
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}

func raiseLoopback() error {
	interfaces, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, device := range interfaces {
		if device.Flags&net.FlagUp != 0 && device.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("%s is up, so this is not a private network namespace: unset %s", device.Name, runFolder)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_RUNNING)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
