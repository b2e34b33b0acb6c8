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

// Source is the kind of place that a setting of git's comes from.
type Source int

// The sources.
const (
	FromCommand    Source = iota // an option, a variable, or an earlier command that has not run yet
	FromUser                     // the machine's and the user's files, and those that they include
	FromRepository               // the repository's own configuration file
	FromInclude                  // a file which that one includes, or a worktree's
)

// Setting is one line of git's configuration. A key without a value has the value "true".
type Setting struct {
	Key, Value string // the key is as ConfigKey gives it
	Source     Source
}

// Config is git's configuration, in the order in which git reads it.
type Config []Setting

// ConfigKey returns a key with its section and its variable in lower case. A subsection keeps its case.
func ConfigKey(key string) string {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first < 0 {
		return strings.ToLower(key)
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

// Get returns the last value of a key, or the empty string.
func (c Config) Get(key string) string {
	for _, s := range slices.Backward(c) {
		if s.Key == key {
			return s.Value
		}
	}
	return ""
}

// All returns the values of a key that can have several. An empty value drops those before it.
func (c Config) All(key string) (values []string) {
	for _, s := range c {
		if s.Key == key && s.Value == "" {
			values = nil
		} else if s.Key == key {
			values = append(values, s.Value)
		}
	}
	return values
}

// Bool reports whether a key is set, and not to one of git's words for false.
func (c Config) Bool(key string) bool { return IsTrue(c.Get(key)) }

// IsTrue reports whether a value is none of git's words for false.
func IsTrue(value string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

// Subsection returns what stands between a section and a variable in the key: "origin" in remote.origin.url.
func (s Setting) Subsection(section, variable string) (string, bool) {
	rest, begins := strings.CutPrefix(s.Key, section+".")
	name, ends := strings.CutSuffix(rest, "."+variable)
	return name, begins && ends
}

// Renamed returns the settings of a subsection under another name.
func (c Config) Renamed(section, from, to string) (renamed Config) {
	for _, s := range c {
		if variable, in := strings.CutPrefix(s.Key, section+"."+from+"."); in && !strings.Contains(variable, ".") {
			renamed = append(renamed, Setting{Key: section + "." + to + "." + variable, Value: s.Value})
		}
	}
	return renamed
}

// SplitAlias cuts the value of an alias into words. Git knows quotation marks and backslashes there, and nothing else.
func SplitAlias(text string) (words []string) {
	var word []byte
	quote, open := byte(0), false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote == 0 && (c == ' ' || c == '\t' || c == '\n'):
			if open {
				words, word, open = append(words, string(word)), nil, false
			}
		case quote == 0 && (c == '"' || c == '\''), c == quote:
			quote, open = quote^c, true
		default:
			if c == '\\' && quote != '\'' && i+1 < len(text) {
				i++
			}
			word, open = append(word, text[i]), true
		}
	}
	if open {
		words = append(words, string(word))
	}
	return words
}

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
