package host_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/host"
)

func ours(object json.RawMessage) bool {
	var handler struct{ Command string }
	return json.Unmarshal(object, &handler) == nil && host.IsHook(host.ShellWords(handler.Command), "demo")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func edit(t *testing.T, path string, change func(*host.JSONFile)) host.Change {
	t.Helper()
	file, err := host.OpenJSON(path)
	must(t, err)
	change(file)
	must(t, file.Change().Apply())
	return file.Change()
}

func register(t *testing.T, path, binary string) host.Change {
	t.Helper()
	return edit(t, path, func(file *host.JSONFile) {
		group := map[string]any{"matcher": "*", "hooks": []any{map[string]string{"command": binary + " hook demo || exit 2"}}}
		must(t, file.Ensure(group, ours, "hooks", "Before"))
		must(t, file.Ensure(group, ours, "hooks", "After"))
		must(t, file.Set(true, "gate", "on"))
	})
}

func unregister(t *testing.T, path string) host.Change {
	t.Helper()
	return edit(t, path, func(file *host.JSONFile) {
		file.Drop(ours, "hooks")
		file.Delete("gate", "on")
	})
}

func settings(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "settings.json")
	must(t, os.WriteFile(path, []byte(text), 0o640))
	return path
}

func TestRemovingWhatWasAddedGivesTheOriginalBytes(t *testing.T) {
	for name, original := range map[string]string{
		"empty file":       "",
		"blank file":       "\ufeff\r\n",
		"empty object":     "{}",
		"open object":      "{\n}\n",
		"only a comment":   "{ // nothing yet\n}\n",
		"one line":         `{"model":"x","hooks":{"Before":[{"hooks":[{"command":"lint"}]}]}}`,
		"one spaced line":  `{ "model": "x" }`,
		"windows":          "\ufeff{\r\n\t\"model\": \"x\"\r\n}\r\n",
		"comments":         "// mine\n{\n    \"model\": \"x\" // the best\n    /* more */\n}\n",
		"trailing comma":   "{\n  \"model\": \"x\", // why\n}\n",
		"trailing blanks":  "{\n  \"model\": \"x\" \n\n}",
		"empty containers": "{\n  \"hooks\": {\n    \"Before\": [ ],\n    \"Other\": []\n  },\n  \"gate\": {}\n}\n",
		"empty hooks":      `{"hooks":{}}`,
		"repeated key":     "{\n \"hooks\": {},\n \"hooks\": {}\n}",
	} {
		t.Run(name, func(t *testing.T) {
			path := settings(t, original)
			if unregister(t, path).Alters() {
				t.Error("removing nothing changed the file")
			}
			register(t, path, "/old/gardefou")
			installed := register(t, path, "/new/gardefou").After
			var read struct{ Hooks map[string][]any }
			must(t, host.ReadJSON(path, &read))
			if len(read.Hooks["After"]) != 1 || strings.Count(string(installed), "/new/gardefou") != 2 ||
				strings.Contains(string(installed), "/old/") {
				t.Errorf("installed:\n%s", installed)
			}
			if strings.Contains(original, "\r\n") && strings.Count(string(installed), "\n") != strings.Count(string(installed), "\r\n") {
				t.Errorf("mixed line ends: %q", installed)
			}
			if register(t, path, "/new/gardefou").Alters() {
				t.Error("adding it again changed the file")
			}
			unregister(t, path)
			if got, err := os.ReadFile(path); err != nil || string(got) != original {
				t.Errorf("got %q, %v; want %q", got, err, original)
			}
		})
	}
}

func TestAdditionsFollowTheFilesLayout(t *testing.T) {
	path := settings(t, "{\n\t\"a\": 1 // one\n}\n")
	got := edit(t, path, func(file *host.JSONFile) { must(t, file.Set([]int{2}, "b", "c")) }).After
	if want := "{\n\t\"a\": 1, // one\n\t\"b\": {\n\t\t\"c\": [\n\t\t\t2\n\t\t]\n\t}\n}\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFileThatWasCreatedIsRemoved(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "settings.json")
	register(t, path, "gardefou")
	unregister(t, path)
	if _, err := os.Stat(path); !os.IsNotExist(err) {
		t.Errorf("the file is still there: %v", err)
	}
}

func TestAnotherHandlerInOurGroupStays(t *testing.T) {
	path := settings(t, `{"hooks":{"Before":[{"hooks":[{"command":"gardefou hook demo"},{"command":"lint"}]}]}}`)
	if got, want := string(unregister(t, path).After), `{"hooks":{"Before":[{"hooks":[{"command":"lint"}]}]}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestLinksAndModesAreKept(t *testing.T) {
	target := settings(t, "{}")
	link := filepath.Join(t.TempDir(), "link.json")
	must(t, os.Symlink(target, link))
	register(t, link, "gardefou")
	info, err := os.Stat(target)
	must(t, err)
	if to, _ := os.Readlink(link); to != target || info.Mode().Perm() != 0o640 || info.Size() == 2 {
		t.Errorf("link to %q, mode %v, size %d", to, info.Mode(), info.Size())
	}
}

func TestAFileThatChangedMeanwhileIsLeftAlone(t *testing.T) {
	path := settings(t, "{}")
	change, err := host.Replace(path, []byte("[]"))
	must(t, err)
	must(t, os.WriteFile(path, []byte(`{"a":1}`), 0o600))
	if err := change.Apply(); err == nil {
		t.Error("the newer file was overwritten")
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\" 1}":        "line 2",
		"[]":                 "must be a JSON object",
		"\xff\xfe{\x00}\x00": "UTF-16",
		`{"hooks":[]}`:       "hooks must be an object",
		`{"hooks":{"a":1}}`:  "hooks.a must be a list",
	} {
		file, err := host.OpenJSON(settings(t, text))
		if err == nil {
			err = file.Ensure(1, ours, "hooks", "a")
		}
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "settings.json") {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
	var into struct{ Deny []string }
	err := host.ReadJSON(settings(t, "{\n\"Deny\": \"x\"}"), &into)
	if err == nil || !strings.HasSuffix(err.Error(), "line 2: Deny: found string where there must be a list") {
		t.Errorf("got %v", err)
	}
}
