package codex

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/textfile"
)

// wantsPrompt reports whether a "prompt" rule of the user's may cover the command. The gate leaves such a
// prompt to them. Rules are Starlark, so one that is not written out plainly is taken to cover everything.
func (h Host) wantsPrompt(env host.Env, project, command string) bool {
	if command == "" {
		return false
	}
	words := strings.FieldsFunc(command, func(r rune) bool { return strings.ContainsRune(" \t\n;&|()`'\"", r) })
	for _, word := range words {
		words = append(words, filepath.Base(word))
	}
	for _, folder := range h.layers(env, project) {
		entries, _ := os.ReadDir(filepath.Join(folder, "rules")) // most folders have none
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) != ".rules" {
				continue
			}
			text, err := textfile.Read(filepath.Join(folder, "rules", entry.Name()), maxSettings)
			if err != nil || anyRulePrompts(string(text), words) {
				return true
			}
		}
	}
	return false
}

func anyRulePrompts(rules string, words []string) bool {
	prompts := regexp.MustCompile(`decision\s*=\s*["']prompt["']`)
	pattern := regexp.MustCompile(`pattern\s*=\s*(\[(?:[^\[\]]|\[[^\[\]]*\])*\])`)
	rules = regexp.MustCompile(`(?m)^\s*#.*`).ReplaceAllString(rules, "")
	for rule := range strings.SplitSeq(rules, "prefix_rule") {
		if !prompts.MatchString(rule) {
			continue
		}
		found := pattern.FindStringSubmatch(rule)
		if found == nil {
			return true
		}
		var tokens []any // each is a word, or a list of alternatives
		list, _ := hujson.Standardize([]byte(found[1]))
		if json.Unmarshal(list, &tokens) != nil || !slices.ContainsFunc(tokens, func(token any) bool { return !among(token, words) }) {
			return true
		}
	}
	return false
}

func among(token any, words []string) bool {
	if alternatives, ok := token.([]any); ok {
		return slices.ContainsFunc(alternatives, func(alternative any) bool { return among(alternative, words) })
	}
	word, _ := token.(string)
	return slices.Contains(words, word)
}
