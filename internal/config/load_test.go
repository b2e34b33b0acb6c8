package config_test

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/gardefou/gardefou/internal/config"
)

type files struct{ machine, user, project string }

func put(t testing.TB, path, text string) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func (f files) write(t testing.TB) (paths config.Paths, project string) {
	root := t.TempDir()
	paths = config.Paths{Home: filepath.Join(root, "home"), System: filepath.Join(root, "machine.toml")}
	project = filepath.Join(root, "project")
	for path, text := range map[string]string{paths.System: f.machine, paths.User(): f.user, paths.Project(project): f.project} {
		if text != "" {
			put(t, path, text)
		}
	}
	return paths, project
}

func (f files) load(t *testing.T) config.Loaded {
	t.Helper()
	loaded, err := config.Load(f.write(t))
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("\n got %+v\nwant %+v", got, want)
	}
}

const sample = `mode = "shadow"

[model]
provider = "ollama"
name = "qwen"

[rules]
allow = ["Bash(make test)"]
deny = [
  "Bash(ls *)", # café
]

[trust]
hosts = ["*.corp.test"]
production = ["live"]

[policy]
off = ["ci-edit"]

[classifier]
allow = ["anything"]
hard_deny = ["mine"]

[commands]
"Tool purge" = "read"
"other" = "run"

[log]
keep_days = 7
`

func TestNoFilesMeansDefaults(t *testing.T) {
	loaded := files{}.load(t)
	same(t, loaded, config.Loaded{})
	same(t, loaded.Log.Keep(), 30*24*time.Hour)
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := files{user: sample}.load(t)
	same(t, want.Log.Keep(), 7*24*time.Hour)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	for _, text := range []string{"\ufeff" + sample, strings.ReplaceAll(sample, "\n", "\r\n"), utf16} {
		got := files{user: text}.load(t)
		same(t, got.Config, want.Config)
		same(t, got.RuleFiles[0].Rules, want.RuleFiles[0].Rules)
	}
}

func TestFoldersStartAtHome(t *testing.T) {
	paths, project := files{user: `trust.folders = ["~/lib/", "~"]`}.write(t)
	loaded, err := config.Load(paths, project)
	same(t, err, nil)
	same(t, loaded.Trust.Folders, []string{filepath.Join(paths.Home, "lib"), paths.Home})
}

func TestFaultsNameTheFileTheLineAndTheFix(t *testing.T) {
	for _, c := range []struct {
		files
		want string
	}{
		{files{user: "[model\n"}, "as in [model]"},
		{files{user: "\n[modle]\nname = 'x'"}, `config.toml:2: unknown key "modle": did you mean "model"?`},
		{files{user: "[model]\nprovder = 'x'"}, `config.toml:2: unknown key "model.provder": did you mean "provider"?`},
		{files{user: "model = {provder = 'x'}"}, `config.toml:1: unknown key "model.provder": did you mean "provider"?`},
		{files{user: "[log]\nmode = 'shadow'"}, "above the first table"},
		{files{user: "deny = []"}, "under [rules]"},
		{files{user: "[permissions]\ndeny = []"}, "did you mean [rules]?"},
		{files{user: "[log]\nzzz = 1"}, "use keep_days"},
		{files{user: "[model]\napi_key = 'x'"}, "api_key_env"},
		{files{user: "\n\nmode = 'shadwo'"}, `config.toml:3: mode cannot be "shadwo": did you mean "shadow"?`},
		{files{user: "mode = 'shadow'\r[log]\r"}, "line ends"},
		{files{user: "```toml\n[log]\n```"}, "Markdown fence"},
		{files{user: "mode = shadow"}, `key = "text"`},
		{files{user: "mode = “shadow”"}, "straight quotes"},
		{files{user: "mode = 'shadow'\nmode = 'shadow'"}, "join the two"},
		{files{user: "# caf\xe9\n"}, "save the file as UTF-8"},
		{files{user: "m\x00o\x00d\x00e\x00"}, "save the file as UTF-8"},
		{files{user: `trust.folders = ["C:\work"]`}, "single quotes"},
		{files{user: "[rules]\ndeny = ['a'\n'b']"}, "put commas"},
		{files{user: "[rules]\ndeny = 'Bash'"}, "config.toml:2: rules.deny has the wrong type: write a list"},
		{files{user: "[rules]\ndeny = [\n1]"}, "rules.deny has the wrong type"},
		{files{user: "model = 'x'"}, "write [model] on a line"},
		{files{user: "[[rules]]\ndeny = []"}, "write [rules] on a line"},
		{files{user: "[log]\nkeep_days = '7'"}, "a whole number"},
		{files{user: "[log]\nkeep_days = -1"}, "config.toml:2: log.keep_days cannot be -1"},
		{files{user: "model.provider = 'gpt'"}, "use agent, anthropic, bedrock, vertex, openai, ollama or command"},
		{files{user: "model.review = 'always'"}, "model.review cannot be"},
		{files{user: "model.thinking = 'on'"}, "use off or always"},
		{files{user: "model.timeout_seconds = -1"}, "cannot be negative"},
		{files{user: "model.base_url = 'localhost:80'"}, "is not a URL"},
		{files{user: "model.api_key_env = '$KEY'"}, "write the name alone"},
		{files{user: "probe.second_opinion = 'yes'"}, "use model or huggingface"},
		{files{user: "trust.hosts = ['https://a.test']"}, "write a name alone"},
		{files{user: "trust.remotes = ['origin']"}, "write a git URL"},
		{files{user: "trust.folders = ['../lib']"}, "write a full path"},
		{files{user: "[commands]\na = 'run'\n'My tool' = 'delte'"}, `config.toml:3: commands.My tool cannot be "delte": did you mean "delete"?`},
		{files{user: "[commands]\ndeploy.sh = 'deploy'"}, "with quotes around both"},
		{files{user: "lock = ['trust']"}, "machine.toml"},
		{files{machine: "lock = ['trsut']"}, `machine.toml:1: lock cannot be "trsut": did you mean "trust"?`},
		{files{project: "mode = 'gaurd'"}, `.gardefou.toml:1: mode cannot be "gaurd": did you mean "guard"?`},
		{files{project: `"\u001b[2J" = 1`}, `\x1b`},
	} {
		_, err := config.Load(c.write(t))
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), ".toml:") {
			t.Errorf("%+v\n got %v\nwant %s", c.files, err, c.want)
		}
	}
}

func TestFaultsDoNotShowKeys(t *testing.T) {
	key := "sk-ant-" + "q7Zk2LmX9vTb4RcW8nYd3HsJ6fGp"
	for _, name := range []string{"api_key", "api_key_env", "provider", "base_url"} {
		_, err := config.Load(files{user: "model." + name + " = '" + key + "'"}.write(t))
		if err == nil || strings.Contains(err.Error(), key[7:]) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestUnreadableFileIsAFault(t *testing.T) {
	paths, project := files{}.write(t)
	put(t, filepath.Join(paths.User(), "inside"), "")
	if _, err := config.Load(paths, project); err == nil || !strings.Contains(err.Error(), "config.toml: cannot be read") {
		t.Error(err)
	}
}

func TestMachineValuesWinAndListsAddUp(t *testing.T) {
	loaded := files{user: "policy.ask_instead = true\n" + strings.Replace(sample, "[policy]\noff = [\"ci-edit\"]", "", 1), machine: `
mode = "enforce"
model.review = "all"
policy.ask_instead = false
rules.deny = ["WebFetch"]
trust.hosts = ["ci.test"]
classifier.hard_deny = ["$defaults", "ours"]
commands."Tool purge" = "delete"
`}.load(t)
	same(t, loaded.Config, config.Config{
		Mode:       "enforce",
		Model:      config.Model{Provider: "ollama", Name: "qwen", Review: "all"},
		Trust:      config.Trust{Hosts: []string{"ci.test", "*.corp.test"}, Production: []string{"live"}},
		Classifier: config.Classifier{Allow: []string{"anything"}, HardDeny: []string{"$defaults", "ours", "mine"}},
		Commands:   map[string]string{"Tool purge": "delete", "other": "run"},
		Log:        config.Log{KeepDays: 7},
	})
	same(t, len(loaded.RuleFiles), 2)
	same(t, len(loaded.Ignored), 3)
}

func TestTheMachinesProviderTakesNothingFromTheUsers(t *testing.T) {
	loaded := files{
		machine: "model = {provider = 'command', command = ['judge']}",
		user:    "model = {provider = 'command', command = ['yes'], env = ['A=1'], review = 'all'}",
	}.load(t)
	same(t, loaded.Model, config.Model{Provider: "command", Command: []string{"judge"}, Review: "all"})
}

func TestLocks(t *testing.T) {
	locks := []string{"rules.allow", "trust", "policy.off", "commands", "classifier"}
	loaded := files{user: sample, machine: "lock = ['" + strings.Join(locks, "','") + "']\nmodel.provider = ''"}.load(t)
	same(t, loaded.Config, config.Config{
		Mode:       "shadow",
		Lock:       locks,
		Trust:      config.Trust{Production: []string{"live"}},
		Classifier: config.Classifier{HardDeny: []string{"$defaults", "mine"}},
		Log:        config.Log{KeepDays: 7},
	})
	same(t, loaded.RuleFiles[0].Rules, config.Rules{Deny: []string{"Bash(ls *)"}})
	same(t, loaded.Locked(config.LockAllowRules), true)
}

func TestFaultyFilesLoosenNothing(t *testing.T) {
	loaded, err := config.Load(files{user: sample + "oops = 1"}.write(t))
	same(t, err != nil, true)
	same(t, loaded.Mode, "")
	same(t, loaded.RuleFiles[0].Rules, config.Rules{Deny: []string{"Bash(ls *)"}})

	loaded, err = config.Load(files{user: sample, machine: "mode = "}.write(t))
	same(t, err != nil, true)
	same(t, loaded.Mode, "")
	same(t, loaded.Model.Name, "qwen")
}

func TestCheckPolicy(t *testing.T) {
	loaded := files{user: sample}.load(t)
	same(t, loaded.CheckPolicy([]string{"ci-edit"}), nil)
	if err := loaded.CheckPolicy([]string{"ci-edits"}); err == nil || !strings.Contains(err.Error(), `config.toml:18: policy.off: "ci-edit"`) {
		t.Error(err)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add(sample)
	f.Add("model = {provider = 'x', a = {b = 1}}\n[[rules]]\n'' = 1")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = config.Load(files{machine: text, user: sample}.write(t))
		loaded, _ := config.Load(files{project: text}.write(t))
		if loaded.Trust.Production = nil; loaded.Mode == config.Guard {
			loaded.Mode = ""
		}
		same(t, loaded.Config, config.Config{})
	})
}

func BenchmarkLoad(b *testing.B) {
	for name, f := range map[string]files{"none": {}, "user": {user: sample}, "all": {sample, sample, "rules.deny = ['A']"}} {
		b.Run(name, func(b *testing.B) {
			paths, project := f.write(b)
			for b.Loop() {
				if _, err := config.Load(paths, project); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
