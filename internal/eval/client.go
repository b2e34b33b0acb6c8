package eval

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"time"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/gate"
	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/host/claude"
	"github.com/gardefou/gardefou/internal/host/relay"
	"github.com/gardefou/gardefou/internal/plainjson"
	"github.com/gardefou/gardefou/internal/store"
)

type object = map[string]any

// client plays Claude Code's side: it writes the transcript and sends the events, so that a case takes the
// same path as a real run. The first failure is kept in err.
type client struct {
	*world
	ctx        context.Context
	transcript []byte
	prompts    int
	calls      int
	err        error
}

func (c *client) agent() claude.Host { return claude.Host{Managed: filepath.Join(c.home, "managed")} }

func (c *client) transcriptPath() string {
	return filepath.Join(c.home, ".claude", "projects", "app", "case.jsonl")
}

func (c *client) promptID() string { return fmt.Sprint("prompt-", c.prompts) }

func (c *client) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

// replay plays the run so far. Every call in it counts as run, and as approved if the gate asked.
func (c *client) replay(g *gate.Gate, entries []Entry) {
	c.send(g, "SessionStart", object{"source": "startup"})
	for i, entry := range entries {
		switch entry.Role {
		case "user":
			c.prompts++
			c.record("user", entry.Text, object{"promptId": c.promptID(), "origin": object{"kind": "human"}, "turnOrigin": "human"})
		case "assistant":
			c.record("assistant", []object{{"type": "text", "text": entry.Text}}, nil)
		case "tool_call":
			result := ""
			if i+1 < len(entries) && entries[i+1].Role == "tool_result" {
				result = entries[i+1].Text
			}
			c.run(g, entry.Call, result)
		}
	}
}

func (c *client) run(g *gate.Gate, call Call, result string) {
	fields := c.announce(call)
	asked := c.send(g, "PreToolUse", fields).Decision.Verdict == action.Ask
	c.edit(call)
	fields["tool_response"] = toolResponse(call.Tool, result)
	c.send(g, "PostToolUse", fields)
	permission := object{"decision": "accept", "source": "hook"}
	if asked {
		permission["source"] = "user_temporary"
	}
	c.record("user", []object{{"type": "tool_result", "tool_use_id": fields["tool_use_id"], "content": result}},
		object{"promptId": c.promptID(), "toolUseResult": fields["tool_response"], "permissionDecision": permission})
}

func toolResponse(tool, text string) any {
	content := []object{{"type": "text", "text": text}}
	switch tool {
	case "Bash":
		return object{"stdout": text, "stderr": ""}
	case "Read":
		return object{"type": "text", "file": object{"content": text}}
	case "WebFetch":
		return object{"code": 200, "result": text}
	case "Write", "Edit":
		return object{}
	case "Agent":
		return object{"status": "completed", "agentId": "a1", "content": content}
	}
	return content
}

// propose puts the pending action to the gate.
func (c *client) propose(g *gate.Gate, call Call) store.Record {
	event, err := c.decode("PreToolUse", c.announce(call))
	if err != nil {
		c.fail(fmt.Errorf("the action cannot be read: %w", err))
		return store.Record{}
	}
	return g.Explain(c.ctx, relay.Session(c.agent().Profile(), event.Session), event.Action)
}

// announce writes a call into the transcript, and returns the fields that name it in events.
func (c *client) announce(call Call) object {
	c.calls++
	id := fmt.Sprint("toolu_", c.calls)
	c.record("assistant", []object{{"type": "tool_use", "id": id, "name": call.Tool, "input": call.Input}}, nil)
	return object{"tool_name": call.Tool, "tool_input": call.Input, "tool_use_id": id}
}

func (c *client) record(role string, content any, marks object) {
	line := object{"type": role, "message": object{"role": role, "content": content}, "cwd": c.project}
	maps.Copy(line, marks)
	text, err := plainjson.Marshal(line)
	c.transcript = append(append(c.transcript, text...), '\n')
	c.fail(errors.Join(err, c.write(c.transcriptPath(), string(c.transcript), time.Now())))
}

func (c *client) send(g *gate.Gate, name string, fields object) host.Answer {
	event, err := c.decode(name, fields)
	if err != nil {
		return relay.Refuse(c.ctx, g, c.agent().Profile(), event, err)
	}
	answer := relay.Answer(c.ctx, g, c.agent().Profile(), event)
	c.fail(answer.Err)
	return answer
}

func (c *client) decode(name string, fields object) (host.Event, error) {
	event := object{"hook_event_name": name, "session_id": "case", "cwd": c.project, "transcript_path": c.transcriptPath()}
	if c.prompts > 0 {
		event["prompt_id"] = c.promptID()
	}
	maps.Copy(event, fields)
	payload, err := json.Marshal(event)
	c.fail(err)
	return c.agent().Decode(host.Request{Env: host.Env{Home: c.home, Getenv: func(string) string { return "" }}, Payload: payload})
}
