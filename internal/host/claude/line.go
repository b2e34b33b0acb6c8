package claude

import (
	"bytes"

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
		case "sessionId":
			l.run = value.Str
		case "cwd":
			l.dir = value.Str
		case "agentId":
			l.agent = value.Str
		}
		return true
	})
	return l
}

// block is one content block of a message.
type block struct {
	kind, text string
	id, tool   string       // of a tool_use; id is also that of the call which a tool_result answers
	body       gjson.Result // a tool_use's input, or a tool_result's content
	failed     bool
}

// blocks reads a message's content, of which a plain string is one block of text.
func blocks(content gjson.Result) (all []block) {
	if content.Type == gjson.String {
		return []block{{kind: "text", text: content.Str}}
	}
	for _, element := range content.Array() {
		var b block
		element.ForEach(func(key, value gjson.Result) bool {
			switch key.Str {
			case "type":
				b.kind = value.Str
			case "text":
				b.text = value.Str
			case "id", "tool_use_id":
				b.id = value.Str
			case "name":
				b.tool = value.Str
			case "input", "content":
				b.body = value
			case "is_error":
				b.failed = value.Bool()
			}
			return true
		})
		all = append(all, b)
	}
	return all
}

func (l *line) blocks() []block { return blocks(l.message.Get("content")) }
