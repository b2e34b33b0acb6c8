package config

import (
	"path/filepath"
	"runtime"
)

// Paths says where the gate's files are. It takes nothing from the environment, which a repository can set.
type Paths struct {
	Home   string
	System string // the machine's configuration file; empty means none
}

// DefaultPaths returns the usual places for the user whose home folder is given.
func DefaultPaths(home string) Paths {
	if runtime.GOOS == "windows" {
		return Paths{Home: home, System: `C:\Program Files\gardefou\config.toml`}
	}
	return Paths{Home: home, System: "/etc/gardefou/config.toml"}
}

// User returns the user's configuration file.
func (p Paths) User() string { return filepath.Join(p.Home, ".config", "gardefou", "config.toml") }

// State returns the folder of run state and the log.
func (p Paths) State() string { return filepath.Join(p.Home, ".local", "state", "gardefou") }

// Project returns the configuration file of the project in dir.
func (p Paths) Project(dir string) string { return filepath.Join(dir, ".gardefou.toml") }
