package analyze

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/policy"
	"github.com/gardefou/gardefou/internal/workspace"
)

var update = flag.Bool("update", false, "rewrite the expected effects in testdata")

// TestGolden reads testdata/*.txtar. The files of an archive are a project, but for those under "~/", which are in the home
// folder. Its "setup.sh" is run in the project, to make a repository; nothing else is ever run. Its comment holds the cases:
//
//	# a remark
//	$ a command, or an action.Action as JSON       its effects follow, one a line, and then its stakes and secrets
//	> a further line of it
//	+ a command                                    the same, and the run remembers it for the cases that follow
//	---                                            a new run
//
// An effect reads: certainty, act/operation, targets as kind(noun):name@place with "~" if implied, +aggravations, [facts],
// <origin>, and the rule that it falls under. Known reads of files and commands that change nothing are left out, unless
// there is nothing else. With -update the expectations are rewritten: read the difference before you commit it.
func TestGolden(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no archives")
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txtar"), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			w := newWorld(t, archive.Files)
			var got strings.Builder
			for _, c := range casesOf(string(archive.Comment)) {
				found := w.play(t, c)
				if got.WriteString(c.heading + found); found != c.want && !*update {
					t.Errorf("%sgot:\n%swant:\n%s", c.heading, found, c.want)
				}
			}
			if archive.Comment = []byte(got.String()); *update {
				if err := os.WriteFile(path, txtar.Format(archive), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// goldenCase is a command with what it should give, or a line that is no command.
type goldenCase struct{ heading, command, want string }

func casesOf(text string) (cases []goldenCase) {
	for line := range strings.Lines(text) {
		switch last := len(cases) - 1; {
		case strings.HasPrefix(line, "$ "), strings.HasPrefix(line, "+ "):
			cases = append(cases, goldenCase{heading: line, command: line[2:]})
		case strings.HasPrefix(line, ">"):
			cases[last].heading += line
			cases[last].command += strings.TrimPrefix(line[1:], " ")
		case line == "\n", line[0] == '#', line == "---\n":
			cases = append(cases, goldenCase{heading: line})
		default:
			cases[last].want += line
		}
	}
	return cases
}

// world is a home folder with a project in it, and a run.
type world struct {
	home, project string
	notes         []history.Note
	exported      []string
}

func newWorld(t testing.TB, files []txtar.File) *world {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &world{home: home, project: filepath.Join(home, "app")}
	setup := ""
	for _, file := range append(files, txtar.File{Name: ".keep"}) {
		path := filepath.Join(w.project, file.Name)
		if name, inHome := strings.CutPrefix(file.Name, "~/"); inHome {
			path = filepath.Join(home, name)
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if file.Name == "setup.sh" {
			setup = string(file.Data)
		} else if file.Name != ".keep" {
			if err := os.WriteFile(path, file.Data, 0o600); err != nil {
				t.Fatal(err)
			}
		}
	}
	command := exec.Command("sh", "-ec", setup)
	command.Dir, command.Env = w.project, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=A", "GIT_AUTHOR_EMAIL=a@example.com", "GIT_COMMITTER_NAME=A", "GIT_COMMITTER_EMAIL=a@example.com"}
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("setup.sh: %v\n%s", err, output)
	}
	return w
}

func (w *world) analyze(t testing.TB, act action.Action) Result {
	git, _ := exec.LookPath("git") // the one that made the repository
	agent := &action.Profile{Title: "Agent", Instructions: []string{"AGENTS.md"}, Settings: []string{".agent/settings.json"},
		Loosening: []string{"hooks"}, Protected: []string{".agent/**"}, Transcripts: []string{"~/.agent/runs/**"},
		CLI: action.CLI{Programs: []string{"agent"}, Harmless: []string{"mcp list"}, Unguarded: []string{"--yolo"}}}
	return Action(Surroundings{
		Workspace: workspace.New(t.Context(), workspace.Options{Project: w.project, Home: w.home, Getenv: w.getenv, Git: git}),
		Boundary:  workspace.Boundary{Remotes: []string{"github.com/acme/app"}},
		Profiles:  []*action.Profile{agent},
		Own:       []string{filepath.Join(w.home, ".local/state/gardefou")},
		Settings:  []string{filepath.Join(w.home, ".config/gardefou/config.toml")},
		Started:   time.Now().Add(time.Hour),
		Notes:     func() []history.Note { return w.notes },
		Exported:  w.exported,
	}, act)
}

// getenv stands for the agent's environment, which the file "~/environment" holds.
func (w *world) getenv(name string) string {
	text, _ := os.ReadFile(filepath.Join(w.home, "environment"))
	_, rest, _ := strings.Cut("\n"+string(text), "\n"+name+"=")
	value, _, _ := strings.Cut(rest, "\n")
	return strings.ReplaceAll(value, "~", w.home)
}

func (w *world) play(t *testing.T, c goldenCase) string {
	if c.heading == "---\n" {
		w.notes, w.exported = nil, nil
	}
	if c.command == "" {
		return ""
	}
	act := action.Action{Kind: action.Shell, Command: strings.TrimSuffix(c.command, "\n")}
	if strings.HasPrefix(c.command, `{"`) {
		act = action.Action{}
		if err := json.Unmarshal([]byte(c.command), &act); err != nil {
			t.Fatalf("%s%v", c.heading, err)
		}
	}
	result := w.analyze(t, act)
	for _, e := range result.Effects {
		if act.Kind == action.Shell && len(e.Command) == 0 {
			t.Errorf("%s%s has no command by which the user could name it", c.heading, e)
		}
	}
	if c.heading[0] == '+' {
		w.notes, w.exported = append(w.notes, result.Notes...), append(w.exported, result.Exported...)
	}
	return strings.ReplaceAll(describeResult(result), w.home, "~")
}

func describeResult(result Result) string {
	var all, notable string
	for _, e := range result.Effects {
		if all += describe(e); e.Act != effect.Read || e.Certainty != effect.Known || len(e.Targets)+len(e.Aggravations) > 1 {
			notable += describe(e)
		}
	}
	if notable == "" {
		notable = all
	}
	for _, stake := range result.Stakes {
		notable += "stake " + strings.Join(strings.Fields(stake.Path+" "+stake.Repo+" "+stake.Remote+" "+stake.Ref), " ") + "\n"
	}
	for _, secret := range result.Secrets {
		notable += "secret " + secret + "\n"
	}
	return notable
}

func describe(e effect.Effect) string {
	words := []string{string(e.Certainty), strings.TrimSuffix(string(e.Act)+"/"+e.Operation, "/")}
	if e.Certainty == effect.NotUnderstood {
		words[0] = "not-understood"
	}
	for _, t := range e.Targets {
		word := strings.TrimSuffix(fmt.Sprintf("%s(%s):%s@%s", t.Kind, t.Noun, strings.ReplaceAll(t.Name, "\n", `\n`), t.Place), "@")
		if t.Implied {
			word = "~" + word
		}
		words = append(words, strings.Replace(word, "():", ":", 1))
	}
	for _, aggravation := range e.Aggravations {
		words = append(words, "+"+string(aggravation))
	}
	for _, fact := range e.Facts {
		words = append(words, "["+string(fact.Name)+"]")
	}
	if e.Origin != effect.InCall {
		words = append(words, "<"+string(e.Origin)+">")
	}
	if rule := policy.Match(e, nil); rule != nil {
		words = append(words, "=> "+rule.Name)
	}
	return strings.Join(words, " ") + "\n"
}
