package workspace

import "testing"

func TestWindowsPath(t *testing.T) {
	for name, want := range map[string]string{
		`c:\Users\dev\`:                  "C:/Users/dev",
		`C:\a\..\..\b/./c`:               "C:/b/c",
		`C:`:                             "C:/",
		`\Users`:                         "D:/Users",
		`/`:                              "D:/",
		`/c/Users/dev`:                   "C:/Users/dev",
		`/c`:                             "C:/",
		`/mnt/c/Users`:                   "C:/Users",
		`/cygdrive/e/a`:                  "E:/a",
		`/mnt/data/a`:                    "D:/mnt/data/a",
		`/tmp/a`:                         "C:/Users/dev/AppData/Local/Temp/a",
		`\\?\C:\a`:                       "C:/a",
		`\\.\C:\a`:                       "C:/a",
		`\\?\UNC\nas\team\a`:             "//nas/team/a",
		`\\nas\team\..\a`:                "//nas/team/a",
		`\\localhost\c$\Users`:           "C:/Users",
		`\\nas\c$\Users`:                 "//nas/c$/Users",
		`C:\Users\dev. .\a.txt::$DATA`:   "C:/Users/dev/a.txt",
		`C:\app\.git::$INDEX_ALLOCATION`: "C:/app/.git",
		`src\a`:                          "src/a",
	} {
		if got := windowsPath(name, "D:", `C:\Users\dev`); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestIsDriveRoot(t *testing.T) {
	for real, want := range map[string]bool{
		`D:\`: true, `C:\WINDOWS`: true, `C:\Program Files (x86)`: true, `C:\Users`: true, `C:\Users\other`: true, "/mnt/c": true,
		"/mnt/c/users/dev": true, `C:\Users\other\Documents`: false, `D:\work`: false, "/mnt/data": false, "/c": false,
	} {
		if IsDriveRoot(real) != want {
			t.Errorf("%s: want %v", real, want)
		}
	}
}
