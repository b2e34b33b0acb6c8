package workspace

import (
	"slices"
	"strings"
)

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
