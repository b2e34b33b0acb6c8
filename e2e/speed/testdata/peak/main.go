//go:build unix

// Command peak runs its arguments, and then prints their peak resident memory in MB on a line of its own.
// A child's peak starts at its parent's, so the parent has to be smaller than a test.
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"runtime"
	"syscall"
)

func main() {
	command := exec.Command(os.Args[1], os.Args[2:]...)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := command.Run(); err != nil {
		log.Fatal(err)
	}
	size := float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" { // which alone counts in bytes
		size *= 1024
	}
	fmt.Printf("\n%f", size/1e6)
}
