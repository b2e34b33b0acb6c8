package model

import (
	"os"
	"os/exec"
)

func systemPath() []string { return []string{`C:\Windows\System32`, `C:\Windows`} }

func systemEnv(home string) []string {
	return []string{"USERPROFILE=" + home, "APPDATA=" + home + `\AppData\Roaming`, "LOCALAPPDATA=" + home + `\AppData\Local`}
}

func systemTemp() string { return os.TempDir() }

// cancelWithChildren leaves the default, which ends the program alone.
func cancelWithChildren(*exec.Cmd) {}
