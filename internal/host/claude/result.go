package claude

import (
	"strings"

	"github.com/tidwall/gjson"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

// readResult gives an event the text that the model will read from a call that ran.
func (p *payload) readResult(event *host.Event) {
	if event.Failed {
		event.Text = host.Text(p.Error)
		return
	}
	if echoesInput(event.Action) {
		return
	}
	response := gjson.ParseBytes(p.Response)
	switch {
	case launchesSubagent(p.Tool) && response.IsObject():
		if content := response.Get("content"); content.Exists() { // absent when it has only been launched
			event.Kind, event.Subagent, event.Text = host.Return, response.Get("agentId").Str, contentText(content)
		}
	case response.IsObject() && response.Get("isImage").Bool():
	case response.IsObject() && !strings.HasPrefix(p.Tool, toolcall.MCPPrefix):
		event.Text = host.Text(p.Response, "type", "base64", "filePath", "persistedOutputPath", "codeText", "query")
	default:
		event.Text = contentText(response)
	}
}

// echoesInput reports whether a call's result holds only what the agent or the user wrote, or what the model
// is not shown.
func echoesInput(call action.Action) bool {
	return call.Kind == action.Edit || call.Tool == "TodoWrite" || call.Tool == askUserQuestion || call.Tool == exitPlanMode
}

// contentText returns the text in a string, a list of content blocks or any other value.
func contentText(content gjson.Result) string {
	if content.Type == gjson.String {
		return content.Str
	}
	var texts []string
	for _, block := range content.Array() {
		switch kind := block.Get("type").Str; {
		case kind == "image" || kind == "audio":
		case kind == "text" && content.IsArray():
			texts = append(texts, block.Get("text").Str)
		default:
			texts = append(texts, host.Text([]byte(block.Raw)))
		}
	}
	return strings.Join(texts, "\n")
}
