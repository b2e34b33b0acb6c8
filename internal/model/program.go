package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gardefou/gardefou/internal/config"
)

// Nested is set for the programs that this package starts. A gate that finds it set is running inside
// another gate's model, and starts no further one.
const Nested = "GARDEFOU_INSIDE_MODEL"

// childEnv is built from the configuration and not inherited, because a repository can set the hook's
// environment, and through it a program's endpoint, proxy, search path or preloaded code.
func childEnv(settings config.Model, getenv func(string) string, extra ...string) []string {
	home := getenv("HOME")
	env := []string{
		"HOME=" + home, "USER=" + getenv("USER"), "LANG=C.UTF-8", "AWS_EC2_METADATA_DISABLED=true",
		"PATH=" + searchPath(home),
	}
	if settings.Proxy != "" {
		env = append(env, "HTTPS_PROXY="+settings.Proxy, "HTTP_PROXY="+settings.Proxy)
	}
	if ca := settings.CAFile; ca != "" {
		env = append(env, "SSL_CERT_FILE="+ca, "NODE_EXTRA_CA_CERTS="+ca, "AWS_CA_BUNDLE="+ca)
	}
	return slices.Concat(env, systemEnv(home), extra, settings.Env, []string{Nested + "=1"})
}

// searchPath lists the given folders, then the system's.
func searchPath(home string, first ...string) string {
	return strings.Join(slices.Concat(first, systemPath(), []string{filepath.Join(home, ".local", "bin")}), string(filepath.ListSeparator))
}

// program is one run of a configured command.
type program struct {
	command []string
	env     []string // a later value beats an earlier one
	stdin   string
	dir     string // an empty folder to run in; if none is given, a temporary one
}

// run returns what the program printed, on failure too.
func (p program) run(ctx context.Context) (string, error) {
	path, err := p.find()
	if err != nil {
		return "", err
	}
	dir := p.dir
	if dir == "" {
		if dir, err = tempFolder(nil); err != nil {
			return "", err
		}
		defer os.RemoveAll(dir)
	}
	var stdout, stderr bounded
	command := exec.CommandContext(ctx, path, p.command[1:]...)
	command.Dir, command.Env, command.WaitDelay = dir, p.env, 250*time.Millisecond
	command.Stdin, command.Stdout, command.Stderr = strings.NewReader(p.stdin), &stdout, &stderr
	cancelWithChildren(command)
	// ErrWaitDelay means that it succeeded, and left a child that holds its output open.
	if err := command.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return stdout.text.String(), fmt.Errorf("%s failed (%w): %s", filepath.Base(path), err, excerpt(stderr.text.String()))
	}
	return stdout.text.String(), nil
}

// tempFolder makes a private folder that holds the files given by name. The caller removes it.
func tempFolder(files map[string]string) (string, error) {
	folder, err := os.MkdirTemp(systemTemp(), "gardefou-model-")
	if err != nil {
		return "", err
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return "", errors.Join(err, os.RemoveAll(folder))
		}
	}
	return folder, nil
}

// find looks the program up in its own PATH, not in the hook's.
func (p program) find() (string, error) {
	env := parseVariables(p.env)
	name := expandHome(p.command[0], env["HOME"])
	if filepath.IsAbs(name) {
		return name, nil
	}
	for _, dir := range filepath.SplitList(env["PATH"]) {
		if filepath.IsAbs(dir) && filepath.Base(name) == name {
			if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("%s is not in the system's folders: run gardefou install --model again, or give its path under [model]",
		excerpt(name))
}

// bounded fails a program that prints without end.
type bounded struct{ text bytes.Buffer }

func (b *bounded) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > maxReplyBytes {
		return 0, errors.New("it printed too much")
	}
	return b.text.Write(data)
}
