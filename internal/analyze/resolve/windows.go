package resolve

import (
	"path/filepath"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/shell"
)

// WindowsVariable is Variable for a shell of Windows. The folders are where Windows puts them by default.
func (s Site) WindowsVariable(name string) shell.Word {
	home := func(folder string) shell.Word {
		return shell.Word{Text: filepath.ToSlash(s.posixVariable("HOME").Text) + folder}
	}
	switch name {
	case "HOME", "USERPROFILE", "HOMEPATH":
		return home("")
	case "APPDATA":
		return home("/AppData/Roaming")
	case "LOCALAPPDATA":
		return home("/AppData/Local")
	case "TEMP", "TMP", "TMPDIR":
		return home("/AppData/Local/Temp")
	case "ONEDRIVE":
		return home("/OneDrive")
	case "HOMEDRIVE":
		return shell.Word{}
	case "SYSTEMDRIVE":
		return shell.Word{Text: "C:"}
	case "SYSTEMROOT", "WINDIR":
		return shell.Word{Text: "C:/Windows"}
	case "PROGRAMFILES", "PROGRAMFILES(X86)":
		return shell.Word{Text: "C:/Program Files" + onlyIf(name != "PROGRAMFILES", " (x86)")}
	case "PROGRAMDATA", "ALLUSERSPROFILE":
		return shell.Word{Text: "C:/ProgramData"}
	case "PUBLIC":
		return shell.Word{Text: "C:/Users/Public"}
	case "COMSPEC":
		return shell.Word{Text: "cmd"}
	case "USERNAME":
		if s.remote == nil {
			return shell.Word{Text: filepath.Base(s.Workspace.Home)}
		}
		return op.Variable(name)
	}
	return s.posixVariable(name)
}
