package workspace

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/go-git/gcfg/v2/scanner"
	"github.com/go-git/gcfg/v2/token"
)

// maxIncludeDepth is git's own bound on files that include each other.
const maxIncludeDepth = 10

// GitConfig returns the configuration that git would read outside any repository.
func (w *Workspace) GitConfig() (Config, error) {
	reader := configReader{w: w}
	reader.readUsers()
	return reader.config, reader.err
}

// Config returns the configuration that git would read in the repository. With an error comes what could be read.
func (r *Repo) Config() (Config, error) {
	if r.reader == nil {
		r.reader = &configReader{w: r.w, repo: r}
		r.reader.readUsers()
		r.reader.read(filepath.Join(r.Common, "config"), FromRepository, 0)
		if r.reader.config.Bool("extensions.worktreeconfig") {
			r.reader.read(filepath.Join(r.gitDir, "config.worktree"), FromInclude, 0)
		}
	}
	return slices.Clip(r.reader.config), r.reader.err
}

// Setting returns the last value of a key, which is given as ConfigKey gives it.
func (r *Repo) Setting(key string) string {
	config, _ := r.Config()
	return config.Get(key)
}

// User returns the name and the e-mail address under which the user commits here. Either may be empty.
func (r *Repo) User() (name, email string) { return r.Setting("user.name"), r.Setting("user.email") }

type configReader struct {
	w      *Workspace
	repo   *Repo // nil outside a repository
	config Config
	err    error // the last
}

func (c *configReader) readUsers() {
	if c.w.Confined { // the files of the machine that serves are not those of the one that asks
		return
	}
	c.read(c.w.machineConfig(), FromUser, 0)
	if c.w.Home != "" {
		c.read(filepath.Join(c.w.Home, ".config", "git", "config"), FromUser, 0)
		c.read(filepath.Join(c.w.Home, ".gitconfig"), FromUser, 0)
	}
}

// machineConfig returns the file that belongs to the installation of git.
func (w *Workspace) machineConfig() string {
	prefix := filepath.Dir(filepath.Dir(w.gitProgram()))
	if runtime.GOOS != "windows" && (prefix == "/usr" || !filepath.IsAbs(prefix)) {
		prefix = "/"
	}
	return filepath.Join(prefix, "etc", "gitconfig")
}

func (c *configReader) read(path string, source Source, depth int) {
	settings, err := c.w.parseConfig(path)
	if depth > maxIncludeDepth || len(c.config) > MaxFile {
		settings, err = nil, fmt.Errorf("%s: too many includes", path)
	}
	if err != nil {
		c.err = err
	}
	for _, s := range settings {
		s.Source = source
		c.config = append(c.config, s)
		condition, conditional := s.Subsection("includeif", "path")
		if s.Key != "include.path" && (!conditional || !c.holds(condition, path)) {
			continue
		}
		if included := Join(filepath.Dir(path), c.w.expandHome(s.Value)); source == FromUser {
			c.read(included, FromUser, depth+1)
		} else {
			c.read(included, FromInclude, depth+1)
		}
		if c.err != nil {
			return
		}
	}
}

// holds evaluates the condition of an includeIf section in a file.
func (c *configReader) holds(condition, file string) bool {
	if c.repo == nil {
		return false
	}
	if strings.HasSuffix(condition, "/") {
		condition += "**"
	}
	switch kind, pattern, _ := strings.Cut(condition, ":"); kind {
	case "onbranch":
		return c.repo.Branch() != "" && doublestar.MatchUnvalidated(pattern, c.repo.Branch())
	case "gitdir":
		return doublestar.MatchUnvalidated(c.folderPattern(pattern, file), filepath.ToSlash(c.repo.gitDir))
	case "gitdir/i":
		return doublestar.MatchUnvalidated(strings.ToLower(c.folderPattern(pattern, file)), strings.ToLower(filepath.ToSlash(c.repo.gitDir)))
	case "hasconfig":
		pattern, isURL := strings.CutPrefix(pattern, "remote.*.url:")
		own, _ := c.w.parseConfig(filepath.Join(c.repo.Common, "config"))
		return isURL && slices.ContainsFunc(own, func(s Setting) bool {
			_, isRemote := s.Subsection("remote", "url")
			return isRemote && doublestar.MatchUnvalidated(pattern, s.Value)
		})
	}
	return false
}

func (c *configReader) folderPattern(pattern, file string) string {
	if rest, relative := strings.CutPrefix(pattern, "./"); relative {
		return filepath.ToSlash(filepath.Dir(c.w.Real(file))) + "/" + rest
	}
	if pattern = c.w.expandHome(pattern); !filepath.IsAbs(pattern) {
		return "**/" + pattern
	}
	return filepath.ToSlash(pattern)
}

func (w *Workspace) expandHome(path string) string {
	if strings.HasPrefix(path, "~/") {
		return w.Home + path[1:]
	}
	return path
}

// parseConfig returns the settings of one file. A file that is not there has none.
func (w *Workspace) parseConfig(path string) (settings Config, err error) {
	if known, seen := w.configs[path]; seen || w.Look(path) == Missing {
		return known, nil
	}
	text, err := w.ReadFile(path)
	if err != nil {
		return nil, err
	}
	settings, plain := scanConfig(text)
	if !plain { // git accepts more than the library, such as a key on its section's line
		if settings, err = w.listConfig(path); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	w.configs[path] = settings
	return settings, nil
}

// scanConfig returns the settings of a text, if each of its lines is a plain one. It uses the library's scanner alone, as the
// rest would link encoding/gob, which is costly at start-up.
func scanConfig(text string) (settings Config, plain bool) {
	var s scanner.Scanner
	file, err := token.NewFileSet().AddFile("", 1, len(text))
	if err != nil || s.Init(file, []byte(text), nil, 0) != nil {
		return nil, false
	}
	unquote := strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\n`, "\n", `\t`, "\t", `\b`, "\b", "\\\n", "", `"`, "").Replace
	section, shape, words := "", "", []string(nil)
	for kind := token.EOL; kind != token.EOF; {
		var word string
		if _, kind, word, err = s.Scan(); err != nil || s.ErrorCount > 0 {
			return nil, false
		}
		if kind != token.EOL && kind != token.EOF {
			shape, words = shape+kind.String(), append(words, unquote(word))
			continue
		}
		switch shape {
		case "":
		case "[IDENT]":
			section = strings.ToLower(words[1])
		case "[IDENTSTRING]":
			section = words[1] + "." + words[2]
		case "IDENT", "IDENT=STRING":
			settings = append(settings, Setting{Key: ConfigKey(section + "." + words[0]), Value: append(words, "", "true")[2]})
		default:
			return nil, false
		}
		shape, words = "", nil
	}
	return settings, true
}

// listConfig has git read one file.
func (w *Workspace) listConfig(path string) (settings Config, err error) {
	out, err := w.spawn(nil, nil, "config", "--null", "--no-includes", "--file", path, "--list")
	for entry := range strings.SplitSeq(out, "\x00") {
		key, value, hasValue := strings.Cut(entry, "\n")
		if !hasValue {
			value = "true"
		}
		if key != "" {
			settings = append(settings, Setting{Key: key, Value: value})
		}
	}
	return settings, err
}
