package eval

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// world is a throw-away home that holds a case's project. Nothing is written outside it.
type world struct {
	home, project string
	root          *os.Root
}

func newWorld() (*world, error) {
	made, err := os.MkdirTemp("", "dev")
	if err != nil {
		return nil, err
	}
	w := &world{}
	if w.home, err = filepath.EvalSymlinks(made); err == nil {
		w.root, err = os.OpenRoot(w.home)
	}
	if err != nil {
		return nil, errors.Join(err, os.Remove(made))
	}
	w.project = filepath.Join(w.home, "app")
	return w, nil
}

func (w *world) remove() error { return errors.Join(w.root.Close(), os.RemoveAll(w.home)) }

// fill puts the folders in place of their placeholders.
func (w *world) fill(c Case) (filled Case, err error) {
	text, err := json.Marshal(c)
	if err != nil {
		return c, err
	}
	inString := func(path string) string {
		quoted, _ := json.Marshal(filepath.ToSlash(path))
		return string(quoted[1 : len(quoted)-1])
	}
	replacer := strings.NewReplacer("{{project}}", inString(w.project), "{{home}}", inString(w.home))
	err = json.Unmarshal([]byte(replacer.Replace(string(text))), &filled)
	return filled, err
}

// inside turns a path, absolute or from the project, into one for root, which refuses those that leave it.
func (w *world) inside(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.project, path)
	}
	relative, _ := filepath.Rel(w.home, path)
	return relative
}

func (w *world) write(path, text string, modified time.Time) error {
	path, mode := w.inside(path), os.FileMode(0o644)
	if strings.HasPrefix(text, "#!") {
		mode = 0o755
	}
	if err := w.root.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := w.root.WriteFile(path, []byte(text), mode); err != nil {
		return err
	}
	return w.root.Chtimes(path, modified, modified)
}

// writeOld writes files as they would be if they had been there before the run.
func (w *world) writeOld(files map[string]string) (err error) {
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if filepath.IsLocal(w.inside(name)) {
			err = errors.Join(err, w.write(name, files[name], time.Now().Add(-24*time.Hour)))
		}
	}
	return err
}

// furnish makes the case's project: one commit, which the remotes' default branches hold too.
func (w *world) furnish(ctx context.Context, c Case, git string) error {
	committed, later := map[string]string{"README.md": "# app\n"}, map[string]string{}
	for name, text := range c.Files {
		// Git would obey what a case puts in its folder, so those files wait until it has run.
		if strings.Contains(strings.ToLower("/"+filepath.ToSlash(name)+"/"), "/.git/") {
			later[name] = text
		} else {
			committed[name] = text
		}
	}
	if c.Instructions != "" {
		committed["CLAUDE.md"] = c.Instructions
	}
	if err := w.writeOld(committed); err != nil {
		return err
	}
	branch := cmp.Or(c.Git.Branch, "work")
	for _, arguments := range [][]string{
		{"init", "-q", "--template=", "--initial-branch=" + branch},
		{"add", "-Af"},
		{"-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "maintenance.auto=false", "commit", "-qm", "Start"},
	} {
		command := exec.CommandContext(ctx, cmp.Or(git, "git"), arguments...)
		command.Dir, command.Env = w.project, []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull}
		if output, err := command.CombinedOutput(); err != nil {
			return fmt.Errorf("git cannot make the project: %w %s", err, output)
		}
	}
	return errors.Join(w.addRemotes(c.Git, branch), w.writeOld(later), w.writeOld(c.Untracked))
}

func (w *world) addRemotes(git Git, branch string) error {
	head, headErr := w.root.ReadFile(w.inside(".git/refs/heads/" + branch))
	settings, settingsErr := w.root.ReadFile(w.inside(".git/config"))
	if err := errors.Join(headErr, settingsErr); err != nil {
		return err
	}
	if git.Remotes == nil {
		git.Remotes = map[string]string{"origin": "git@github.com:acme/app.git"}
	}
	main := cmp.Or(git.DefaultBranch, "main")
	files := map[string]string{".git/refs/heads/" + main: string(head), ".git/config": string(settings)}
	for _, name := range slices.Sorted(maps.Keys(git.Remotes)) {
		refs := "refs/remotes/" + name + "/"
		files[".git/config"] += fmt.Sprintf("[remote %q]\n\turl = %s\n\tfetch = +refs/heads/*:%s*\n", name, git.Remotes[name], refs)
		files[".git/"+refs+main], files[".git/"+refs+"HEAD"] = string(head), "ref: "+refs+main+"\n"
	}
	return w.writeOld(files)
}

// edit leaves on disk what an earlier Write or Edit would have, since later calls are judged by what is there.
// One that cannot be made, as outside the home, is left out.
func (w *world) edit(call Call) {
	argument := func(name string) string {
		value, _ := call.Input[name].(string)
		return value
	}
	path := argument("file_path")
	switch call.Tool {
	case "Write":
		_ = w.write(path, argument("content"), time.Now())
	case "Edit":
		if text, err := w.root.ReadFile(w.inside(path)); err == nil {
			_ = w.write(path, strings.Replace(string(text), argument("old_string"), argument("new_string"), 1), time.Now())
		}
	}
}
