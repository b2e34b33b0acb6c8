package claude

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gardefou/gardefou/internal/history"
)

// maxOpenQuestions bounds the question dialogs that are remembered while they wait for an answer.
const maxOpenQuestions = 8

// conversation picks a human's words and approvals out of a transcript's lines. Many lines have the role
// "user", and most of those are not a human's.
type conversation struct {
	prose string // the agent's last words

	Expanding bool     `json:"expanding,omitempty"` // the last line was a slash command that a human typed
	Questions []string `json:"questions,omitempty"` // the calls that opened a question dialog
	Plan      string   `json:"plan,omitempty"`      // the latest call that put a plan to the person
}

// read returns what one line adds. content is the line's blocks.
func (c *conversation) read(l *line, content []block) []history.Entry {
	if l.sidechain {
		return nil
	}
	var entries []history.Entry
	var messages []history.Message
	switch {
	case l.kind == "attachment":
		messages = queued(l.attachment)
	case l.kind == "assistant":
		c.readAssistant(l, content)
	case l.kind != "user":
	case slices.ContainsFunc(content, func(b block) bool { return b.kind == "tool_result" }):
		entries, messages = c.readResults(l, content)
	default:
		messages = c.readPrompt(l, content)
	}
	if len(messages) > 0 && !valid(l.raw) { // the marks that deny authority come last, and may be lost
		return nil
	}
	for _, message := range messages {
		if message.Text = strings.Clone(strings.TrimSpace(message.Text)); message.Text != "" || message.Source == history.Plan {
			entries = append(entries, history.Entry{Message: &message})
		}
	}
	return entries
}

func (c *conversation) readAssistant(l *line, content []block) {
	c.Expanding = false
	for _, b := range content {
		if b.kind == "text" && !l.generated && strings.TrimSpace(b.text) != "" {
			c.prose = ending(b.text)
		}
		if b.kind == "tool_use" && b.tool == exitPlanMode {
			c.Plan = b.id
		}
		if b.kind == "tool_use" && b.tool == askUserQuestion {
			// The person may close the dialog and type the answer.
			c.prose = ending(b.whole.Get("input.questions.0.question").Str)
			c.Questions = append(c.Questions[max(0, len(c.Questions)+1-maxOpenQuestions):], b.id)
		}
	}
}

// ending returns as much of the end of text as a proposal holds.
func ending(text string) string {
	text = strings.TrimSpace(text)
	return strings.Clone(strings.ToValidUTF8(text[max(0, len(text)-history.MaxProposal):], ""))
}

// queued reads a message typed while the agent was at work. It has no proposal, since nothing says which
// prose was on the screen at the time.
func queued(attachment gjson.Result) []history.Message {
	if attachment.Get("type").Str != "queued_command" || attachment.Get("isMeta").Bool() {
		return nil
	}
	origin, mode := attachment.Get("origin"), attachment.Get("commandMode").Str
	marked := origin.Get("kind").Str == "human"
	if !marked && (origin.Type != gjson.Null || mode != "" && mode != "prompt") {
		return nil
	}
	return []history.Message{{Source: history.Typed, Text: typedText(blocks(attachment.Get("prompt")), marked)}}
}

// unmarked reports whether a line says nothing of who wrote it, as in older versions none does.
func (l *line) unmarked() bool {
	return l.origin.Type == gjson.Null && l.turnOrigin == "" && l.promptSource != "system"
}

func (c *conversation) readPrompt(l *line, content []block) []history.Message {
	expanding := c.Expanding
	c.Expanding = false
	if l.generated || l.fromTool || len(content) == 0 {
		return nil
	}
	marked := l.origin.Get("kind").Str == "human"
	local := l.unmarked() && l.rowSource == "local"
	plain := l.unmarked() && l.rowSource == ""
	if l.meta {
		if expanding && (local || plain) {
			return []history.Message{{Source: history.Command, Text: typedText(content, false)}}
		}
		return nil
	}
	prompted := marked || l.origin.Type == gjson.Null && l.turnOrigin == "sdk" || plain
	if !prompted && !local {
		return nil
	}
	return []history.Message{c.typed(content, prompted, marked)}
}

// typed reads a human's line. One that was not prompted is a command for the client, which the model does not answer.
func (c *conversation) typed(content []block, prompted, marked bool) history.Message {
	message := history.Message{Source: history.Typed}
	switch last := strings.TrimSpace(content[len(content)-1].text); {
	case strings.HasPrefix(last, "<command-name>") || strings.HasPrefix(last, "<command-message>"):
		header, _, _ := strings.Cut(last, "<command-args>")
		message.Text = "/" + strings.TrimPrefix(tagged(header, "command-name"), "/")
		if c.Expanding = prompted; prompted {
			message.Text += " " + tagged(last, "command-args")
		}
	case strings.HasPrefix(last, "<bash-input>"):
		message.Text = "!" + tagged(last, "bash-input")
	case prompted:
		if message.Text = typedText(content, marked); message.Text != "" {
			message.Proposal, c.prose = c.prose, ""
		}
	}
	return message
}

// typedText joins the blocks of text, less those that the client or an editor added. Unless the line is
// marked as a human's, that is all that reads like the client's own wording.
func typedText(content []block, marked bool) string {
	var texts []string
	for _, b := range content {
		text := strings.TrimSpace(b.text)
		for strings.HasPrefix(text, "<system-reminder>") {
			_, rest, _ := strings.Cut(text, "</system-reminder>")
			text = strings.TrimSpace(rest)
		}
		if b.kind == "text" && text != "" && !strings.HasPrefix(text, "<ide_") && (marked || !writtenByClient(text)) {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}

// writtenByClient knows the client's messages by how they open: with fixed words, or with a tag of several
// words such as <task-notification>.
func writtenByClient(text string) bool {
	if tag, ok := strings.CutPrefix(text, "<"); ok {
		rest := strings.TrimLeft(tag, "abcdefghijklmnopqrstuvwxyz")
		return strings.HasPrefix(rest, "-") || strings.HasPrefix(rest, "_")
	}
	firstLine, _, _ := strings.Cut(text, "\n")
	return strings.HasSuffix(firstLine, "hook feedback:") || slices.ContainsFunc([]string{
		"[Request interrupted", "This session is being continued", "Caveat: The messages below", "Implement the following plan:",
	}, func(opening string) bool { return strings.HasPrefix(text, opening) })
}

// readResults reads who let a call run, and what they said with their answer.
func (c *conversation) readResults(l *line, content []block) (entries []history.Entry, messages []history.Message) {
	c.Expanding = false
	byPerson := l.refusedByPerson || strings.HasPrefix(l.permission.Get("source").Str, "user")
	approved := byPerson && l.permission.Get("decision").Str == "accept"
	for _, b := range content {
		if b.kind != "tool_result" {
			continue
		}
		if approved {
			entries = append(entries, history.Entry{Approved: b.id})
		} else if l.permission.Exists() || l.refused || l.refusedByPerson {
			entries = append(entries, history.Entry{Unapproved: b.id})
		}
		if i := slices.Index(c.Questions, b.id); i >= 0 {
			if c.Questions = slices.Delete(c.Questions, i, i+1); !b.failed() && (approved || !l.permission.Exists()) {
				messages = append(messages, answers(l.result)...)
			}
		}
		if approved && b.id == c.Plan {
			messages = append(messages, shownPlan(l)...)
		}
		if l.refusedByPerson {
			_, comment, _ := strings.Cut(b.output(), "the user said:\n")
			messages = append(messages, history.Message{Source: history.Typed, Text: comment})
		}
	}
	if byPerson {
		messages = append(messages, history.Message{Source: history.Typed, Text: typedText(content, false)})
	}
	return entries, messages
}

// shownPlan returns the plan of an approval, if it is the very text that the person was shown. A hook's approval
// gives the same result, but no digest.
func shownPlan(l *line) []history.Message {
	plan := l.result.Get("plan").Str
	if sum := sha256.Sum256([]byte(plan)); l.permission.Get("shownPlanDigest").Str != hex.EncodeToString(sum[:]) {
		return nil
	}
	return []history.Message{{Source: history.Plan, Proposal: strings.Clone(plan)}}
}

// answers reads a question dialog. The agent wrote the question and the options, so they are the proposal.
func answers(result gjson.Result) (messages []history.Message) {
	chosen, annotations := result.Get("answers").Map(), result.Get("annotations").Map()
	for _, question := range result.Get("questions").Array() {
		asked := question.Get("question").Str
		answer, proposal := chosen[asked].Str, asked
		for _, option := range question.Get("options").Array() {
			label := option.Get("label").Str
			if answer == label || question.Get("multiSelect").Bool() && strings.Contains(", "+answer+", ", ", "+label+", ") {
				proposal += "\n" + cmp.Or(option.Get("description").Str, label)
			}
		}
		messages = append(messages,
			history.Message{Source: history.Answer, Text: answer, Proposal: ending(proposal)},
			history.Message{Source: history.Typed, Text: annotations[asked].Get("notes").Str})
	}
	return messages
}
