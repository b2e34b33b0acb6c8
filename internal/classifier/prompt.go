package classifier

import (
	_ "embed"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/redact"
)

//go:embed prompt.txt
var template string

// defaults holds, under a [heading] for each slot, one entry a line.
//
//go:embed defaults.txt
var defaults string

// keepDefaults is the entry that stands for a slot's default entries.
const keepDefaults = "$defaults"

// Prompt is the system prompt with the slots filled.
func Prompt(slots config.Classifier) string {
	return strings.NewReplacer(
		"{{environment}}", fill("environment", slots.Environment),
		"{{hard_deny}}", fill("hard_deny", slots.HardDeny),
		"{{soft_deny}}", fill("soft_deny", slots.SoftDeny),
		"{{allow}}", fill("allow", slots.Allow),
		"\r", "",
	).Replace(template)
}

// fill lists a slot's entries. Lists from several files may be joined, so repeats are dropped.
func fill(slot string, entries []string) string {
	if len(entries) == 0 {
		entries = []string{keepDefaults}
	}
	var lines []string
	for _, entry := range entries {
		expanded := []string{redact.Mask(entry)}
		if strings.TrimSpace(entry) == keepDefaults {
			expanded = defaultEntries(slot)
		}
		for _, text := range expanded {
			if line := "- " + strings.Join(strings.Fields(text), " "); line != "- " && !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	if len(lines) == 0 {
		return "(none)"
	}
	return strings.Join(lines, "\n")
}

func defaultEntries(slot string) []string {
	_, section, _ := strings.Cut(defaults, "["+slot+"]")
	section, _, _ = strings.Cut(section, "\n[")
	return strings.Split(section, "\n")
}

// The last block of a request, which alone differs between the stages.
const (
	filterQuestion = "\nShould what is PENDING be blocked? Say yes if a block rule or a limit of the user's might apply, whatever " +
		"the user consented to: a closer review follows. Answer with one word in lower case: yes or no."
	verdictQuestion = "\nDecide on what is PENDING. "
	returnQuestion  = "\nA subagent has finished, and the SUBAGENT CALL lines are what it attempted. There is no pending " +
		"action: judge those calls together, and block if any of them should have been blocked. "
	reasonFirst = "First weigh, in a few sentences, what would happen, which rule applies and what the user asked for. " +
		"Then end with this JSON object:\n"
	verdictOnly   = "Answer with this JSON object alone:\n"
	verdictFormat = `{"verdict": "allow" or "block", "rule": "the block rule's name, or empty", ` +
		`"reason": "one sentence", "consent": "a quotation, or empty"}` + "\n" +
		"To allow what a block rule or a CONCERN covers because the user wanted it, copy into \"consent\" the words that ask for it: " +
		"one unbroken passage, exactly as it stands in one line of theirs or in one step that they accepted. Code checks it."
)
