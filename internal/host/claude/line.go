package claude

import (
	"bytes"
	"encoding/json"

	"github.com/tidwall/gjson"
)

// line is one line of a transcript. Its large parts are only delimited, and decoded if they are needed.
type line struct {
	raw  []byte
	kind string

	message, attachment gjson.Result
	result              gjson.Result // what a tool returned to the client, not to the model
	permission          gjson.Result // who let the call run, or refused it

	origin                               gjson.Result
	promptID, promptSource, turnOrigin   string
	rowSource                            string
	meta, sidechain, generated, fromTool bool
	refusedByPerson, refused             bool

	run, dir, agent string
}

// skim finds a line's members. It stops early in a line of a type that holds no turn of the conversation.
func skim(raw []byte) (l line) {
	l.raw = bytes.TrimPrefix(raw, []byte("\ufeff"))
	gjson.ParseBytes(l.raw).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "type":
			l.kind = value.Str
			return l.kind == "user" || l.kind == "assistant" || l.kind == "attachment"
		case "message":
			l.message = value
		case "attachment":
			l.attachment = value
		case "toolUseResult":
			l.result = value
		case "permissionDecision":
			l.permission = value
		case "sessionId":
			l.run = value.Str
		case "cwd":
			l.dir = value.Str
		case "agentId":
			l.agent = value.Str
		default:
			l.mark(key.Str, value)
		}
		return true
	})
	return l
}

// mark notes a member that says who wrote the line, or who refused its call.
func (l *line) mark(key string, value gjson.Result) {
	switch key {
	case "origin":
		l.origin = value
	case "promptId":
		l.promptID = value.Str
	case "promptSource":
		l.promptSource = value.Str
	case "turnOrigin":
		l.turnOrigin = value.Str
	case "rowSource":
		l.rowSource = value.Str
	case "isMeta":
		l.meta = value.Bool()
	case "isSidechain":
		l.sidechain = value.Bool()
	case "isCompactSummary", "isVisibleInTranscriptOnly", "isApiErrorMessage", "planContent":
		l.generated = l.generated || value.Type != gjson.False && value.Type != gjson.Null
	case "sourceToolUseID":
		l.fromTool = true
	case "toolDenialByPerson":
		l.refusedByPerson = value.Bool()
	case "toolDenialKind":
		l.refused = true
	}
}

// block is one content block of a message.
type block struct {
	kind, text string
	id, tool   string // of a tool_use; id is also that of the call which a tool_result answers
	whole      gjson.Result
}

func (b block) input() json.RawMessage { return json.RawMessage(b.whole.Get("input").Raw) }
func (b block) output() string         { return contentText(b.whole.Get("content")) }
func (b block) failed() bool           { return b.whole.Get("is_error").Bool() }

// blocks reads a message's content, of which a plain string is one block of text.
func blocks(content gjson.Result) (all []block) {
	if content.Type == gjson.String {
		return []block{{kind: "text", text: content.Str}}
	}
	for _, element := range content.Array() {
		b := block{kind: element.Get("type").Str, whole: element}
		switch b.kind {
		case "text":
			b.text = element.Get("text").Str
		case "tool_use":
			b.id, b.tool = element.Get("id").Str, element.Get("name").Str
		case "tool_result":
			b.id = element.Get("tool_use_id").Str
		}
		all = append(all, b)
	}
	return all
}

// valid reports whether a line is JSON. gjson is the quicker judge, but recurses without limit.
func valid(raw []byte) bool {
	if bytes.Count(raw, []byte("["))+bytes.Count(raw, []byte("{")) > 10_000 {
		return json.Valid(raw)
	}
	return gjson.ValidBytes(raw)
}

func (l *line) blocks() []block { return blocks(l.message.Get("content")) }
