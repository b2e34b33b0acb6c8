// These spare each hook a goroutine and some system calls at start-up.
//go:debug updatemaxprocs=0
//go:debug decoratemappings=0

// Command gardefou is auto mode for coding agents: it lets routine work through, and stops what the user did
// not ask for.
package main

import (
	"os"

	"github.com/gardefou/gardefou/internal/cli"
)

func main() {
	os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr, os.Getenv))
}
