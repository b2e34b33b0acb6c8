package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/config"
)

var ollama = config.Model{Provider: "ollama", Name: "qwen"}

const ollamaTable = "[model]\nprovider = 'ollama'\nname = 'qwen'\n"

func contents(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	same(t, err, nil)
	return string(text)
}

func TestSetModelKeepsTheRest(t *testing.T) {
	const lookalike = "[classifier]\nallow = ['''\n[model]\nname = 'x'\n''']\n"
	for old, want := range map[string]string{
		"":                          ollamaTable,
		"mode = 'shadow' # for now": "mode = 'shadow' # for now\n\n" + ollamaTable,
		"# top\n[ model ] # old\nname = \"\"\"a\nb\"\"\"\ntypo = [\n1,\n]\n\n# logs\n[log]\n": "# top\n" + ollamaTable + "\n# logs\n[log]\n",
		"model.name = 'a'\nmode = 'shadow'\n":                                                 "mode = 'shadow'\n\n" + ollamaTable,
		"model = {name = 'a', review = 'all'}\nmode = 'shadow'":                               "mode = 'shadow'\n\n" + ollamaTable,
		"[log]\r\n[model]\r\nname = 'a'": strings.ReplaceAll("[log]\n"+ollamaTable, "\n",
			"\r\n"),
		lookalike: lookalike + "\n" + ollamaTable,
	} {
		paths, project := files{user: old}.write(t)
		for range 2 {
			same(t, config.SetModel(paths.User(), ollama), nil)
			same(t, contents(t, paths.User()), want)
		}
		loaded, err := config.Load(paths, project)
		same(t, err, nil)
		same(t, loaded.Model, ollama)
	}
}

func TestSetModelLeavesTheFileOnError(t *testing.T) {
	for old, model := range map[string]config.Model{"[model\n": ollama, sample: {Provider: "olama"}} {
		paths, _ := files{user: old}.write(t)
		same(t, config.SetModel(paths.User(), model) != nil, true)
		same(t, contents(t, paths.User()), old)
	}
}

func TestSetModelWritesThroughALink(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "dotfile"), filepath.Join(t.TempDir(), "config.toml")
	put(t, target, "")
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	same(t, config.SetModel(link, ollama), nil)
	same(t, contents(t, target), ollamaTable)
}
