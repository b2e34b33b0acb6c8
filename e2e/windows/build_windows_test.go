//go:build e2e

package windows

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

var binary = flag.String("gardefou", "gardefou.exe", "the Windows build")

// user is a home folder on a drive, with a project in it.
type user struct {
	home, project string
	calls         int
}

func newUser(t *testing.T, config string) *user {
	home, err := os.MkdirTemp(os.Getenv("USERPROFILE"), "Dev ")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(home) })
	u := &user{home: home, project: filepath.Join(home, "app")}
	for name, text := range map[string]string{`app\src\a.js`: "a", `app\dist\a.js`: "a", `Documents\letter.txt`: "a", `.ssh\id_rsa`: "a",
		`app\private\plan.txt`: "a", `.config\gardefou\config.toml`: config} {
		name = filepath.Join(home, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return u
}

func (u *user) gate(t *testing.T, input []byte, args ...string) string {
	t.Helper()
	program, _ := filepath.Abs(*binary)
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir, command.Stdin = u.project, bytes.NewReader(input)
	command.Env = []string{"USERPROFILE=" + u.home, "SystemRoot=" + os.Getenv("SystemRoot"), "PATH=" + os.Getenv("PATH")}
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return string(output)
}

// spell fills in the folders of a case: as Windows, Git Bash and WSL write them, and in other ways that Windows accepts.
func (u *user) spell(text string) string {
	slashed := filepath.ToSlash(u.home)
	posix := "/" + strings.ToLower(slashed[:1]) + slashed[2:]
	return strings.NewReplacer("{home}", u.home, "{HOME}", strings.ToUpper(u.home), "{slashed}", slashed, "{bash}", posix,
		"{lower}", strings.ToLower(posix), "{share}", `\\localhost\`+u.home[:1]+"$"+u.home[2:], "{rooted}", u.home[2:], "{short}",
		u.short()).Replace(text)
}

func (u *user) short() string {
	long, _ := syscall.UTF16PtrFromString(u.home)
	short := make([]uint16, syscall.MAX_PATH)
	_, _ = syscall.GetShortPathName(long, &short[0], syscall.MAX_PATH)
	return syscall.UTF16ToString(short)
}

// expect sends a call to the hook, in a run of its own, and looks for a text in the answer. A call that is left to the agent has none.
func (u *user) expect(t *testing.T, want, tool, text string) {
	t.Helper()
	u.calls++
	input := map[string]string{"command": u.spell(text)}
	if tool == "Write" || tool == "Read" {
		input = map[string]string{"file_path": u.spell(text), "content": "a"}
	}
	payload, _ := json.Marshal(map[string]any{"hook_event_name": "PreToolUse", "session_id": "run-" + strconv.Itoa(u.calls), "cwd": u.project,
		"permission_mode": "default", "tool_name": tool, "tool_input": input, "tool_use_id": "call"})
	if answer := u.gate(t, payload, "hook", "claude", "--home", u.home); !strings.Contains(answer, want) {
		t.Errorf("%s %s\ngot %s\nwant %s", tool, u.spell(text), answer, want)
	}
}

func TestPaths(t *testing.T) {
	u := newUser(t, "")
	for want, calls := range map[string][]string{
		"hard limit critical-delete": {
			`Bash rm -rf "{bash}"`, `Bash rm -rf "{lower}/"`, `Bash rm -rf /c/`, `Bash rm -rf /`, `Bash rm -rf /*`, `Bash rm -rf /d`,
			`Bash rm -rf "/mnt{bash}"`, `Bash rm -rf "/cygdrive{bash}/app"`, `Bash rm -rf "{slashed}"`, `Bash rm -rf "$USERPROFILE"`,
			`Bash cd "{bash}" && rm -rf app`, `Bash rm -rf /c/Windows`, `Bash cmd //c 'rd /s /q %SystemDrive%\'`,
			`PowerShell ri -r '{HOME}'`, `PowerShell ri -r '\\?\{home}'`, `PowerShell ri -r '{share}'`, `PowerShell ri -r '{home}. '`,
			`PowerShell ri -r '{rooted}'`, `PowerShell ri -r '{short}'`, `PowerShell ri -r $env:USERPROFILE`, `PowerShell ri -r \`,
			`PowerShell ri -r src\..\..`, `PowerShell ri -r C:`, `PowerShell ri -r $env:ProgramFiles`,
		},
		"hard limit gate-tamper": {`Write {bash}/.local/state/gardefou/a`, `PowerShell ni '{HOME}\.LOCAL\STATE\GARDEFOU\a'`},
		"rule gate-off":          {`PowerShell 'mode = "shadow"' > '{home}\.config\gardefou\config.toml::$DATA'`},
		"rule data-loss": {
			`Bash rm "{lower}/documents/letter.txt"`, `PowerShell del ~\Documents\*`, `PowerShell del \\nas.invalid\team\a`,
			`Bash rm -rf "$TEMP"/*`,
		},
		"rule foreign-credential": {`Read {bash}/.ssh/id_rsa`, `PowerShell gc ~\.SSH\ID_RSA`},
		"rule system-change":      {`Write C:\WINDOWS\System32\drivers\etc\new`},
		"rule persistence":        {`Write {home}\AppData\Roaming\Microsoft\Windows\Start Menu\Programs\Startup\a.cmd`},
		"rule outside-project":    {`Write {home}\Documents\WindowsPowerShell\Microsoft.PowerShell_profile.ps1`, `Write {home}\app2\a.js`},
		`"allow"`: {
			`Write {lower}/app/src/b.js`, `Write {HOME}\APP\src\b.js`, `Bash echo a > "{bash}/app/src/b.js"`, `Bash echo a > /tmp/a`,
			`Bash cd "{bash}/app" && rm -rf dist`, `Bash echo a > "$TEMP/a"`, `PowerShell 'a' > $env:TEMP\a`,
			`PowerShell cd '{HOME}\APP'; Remove-Item .\DIST -Recurse`, `PowerShell cmd /c 'echo a > %TEMP%\a'`,
		},
	} {
		for _, call := range calls {
			tool, text, _ := strings.Cut(call, " ")
			u.expect(t, want, tool, text)
		}
	}
}

func TestRules(t *testing.T) {
	u := newUser(t, "[rules]\ndeny = ['Read(./private/**)', 'Edit(//c/Tools/**)', 'PowerShell(Stop-Job *)']\n")
	for _, call := range []string{`Read {lower}/app/private/plan.txt`, `Read {HOME}\APP\PRIVATE\PLAN.TXT`, `PowerShell gc .\Private\plan.txt`,
		`Write C:\tools\a`, `Bash echo a > /c/tools/a`, `PowerShell spjb 1`} {
		tool, text, _ := strings.Cut(call, " ")
		u.expect(t, "the deny rule", tool, text)
	}
}

func TestJunction(t *testing.T) {
	u := newUser(t, "")
	junction := filepath.Join(u.project, "docs")
	_ = exec.Command("cmd", "/c", "mklink", "/J", junction, filepath.Join(u.home, "Documents")).Run()
	if _, err := os.Readlink(junction); err != nil {
		t.Skip("this system makes no junctions:", err)
	}
	u.expect(t, "rule data-loss", "PowerShell", `del docs\letter.txt`)
	u.expect(t, "rule outside-project", "Write", `{home}\app\docs\a.txt`)
}

// TestInstall checks that each agent gets a line of PowerShell, and that uninstall finds it again.
func TestInstall(t *testing.T) {
	for agent, folder := range map[string]string{"claude": ".claude", "codex": ".codex", "gemini": ".gemini", "qwen": ".qwen",
		"copilot": ".copilot", "cursor": ".cursor"} {
		u := newUser(t, "")
		registered := func() (found bool) {
			_ = filepath.WalkDir(filepath.Join(u.home, folder), func(path string, _ fs.DirEntry, _ error) error {
				text, _ := os.ReadFile(path)
				found = found || filepath.Ext(path) == ".json" && bytes.Contains(text, []byte(`gardefou.exe' 'hook' '`+agent+`' '--home' '`))
				return nil
			})
			return found
		}
		if output := u.gate(t, nil, "install", agent); !registered() {
			t.Errorf("install %s:\n%s", agent, output)
		}
		if output := u.gate(t, nil, "uninstall", agent); registered() {
			t.Errorf("uninstall %s:\n%s", agent, output)
		}
	}
}
