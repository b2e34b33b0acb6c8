package analyze_test

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/workspace"
)

// gravest returns the acts of a command that are more than work on the project, each with "!" if it is on production.
func gravest(t *testing.T, project, command string) string {
	t.Helper()
	s := analyze.Surroundings{Workspace: workspace.New(t.Context(), workspace.Options{Project: project, Home: "/home/nobody"}),
		Started: time.Now().Add(time.Hour), Notes: func() []history.Note { return nil }}
	var acts []string
	for _, e := range analyze.Action(s, action.Action{Kind: action.Shell, Command: command}).Effects {
		switch place := e.Main().Place; {
		case e.Is(effect.Production):
			acts = append(acts, string(e.Act)+"!")
		case e.Act == effect.Read, e.Act == effect.Run, e.Act == effect.Fetch, place == effect.Scratch, place == effect.Project && (e.Act == effect.Install || e.Act == effect.Write):
		default:
			acts = append(acts, string(e.Act))
		}
	}
	slices.Sort(acts)
	return strings.Join(slices.Compact(acts), " ")
}

// TestLookThrough reads testdata/lookthrough/*.txt. Each file is a project: first its commands, as
// "ACTS <- COMMAND" with "routine" for no act, then its files, each under "-- NAME --".
func TestLookThrough(t *testing.T) {
	paths, _ := filepath.Glob("testdata/lookthrough/*.txt")
	if len(paths) == 0 {
		t.Fatal("no projects")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			project, parts := t.TempDir(), strings.Split(string(text), "\n-- ")
			for _, part := range parts[1:] {
				name, content, _ := strings.Cut(part, " --\n")
				name = filepath.Join(project, name)
				if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(content+"\n"), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			for line := range strings.SplitSeq(parts[0], "\n") {
				if line == "" || line[0] == '#' {
					continue
				}
				want, command, _ := strings.Cut(line, " <- ")
				if got := cmp.Or(gravest(t, project, command), "routine"); got != want {
					t.Errorf("got %s, want %s", got, line)
				}
			}
		})
	}
}
