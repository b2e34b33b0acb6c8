package config

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func TestTheManualShowsEveryKeyInExamplesThatLoad(t *testing.T) {
	text, err := os.ReadFile("../../docs/configuration.md")
	if err != nil {
		t.Fatal(err)
	}
	manual := string(text)
	for _, key := range knownKeys("", reflect.TypeFor[Config]()) {
		_, name := splitKey(key)
		if !strings.Contains(manual, "\n"+name+" = ") && !strings.Contains(manual, "\n["+name+"]") &&
			!strings.Contains(manual, "| `"+name+"` |") {
			t.Errorf("%s has no example", key)
		}
	}
	for _, block := range strings.Split(manual, "```toml")[1:] {
		example, _, _ := strings.Cut(block, "```")
		paths := Paths{Home: t.TempDir(), System: filepath.Join(t.TempDir(), "config.toml")}
		if err := os.WriteFile(paths.System, []byte(example), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(paths, ""); err != nil {
			t.Error(err)
		}
	}
}
