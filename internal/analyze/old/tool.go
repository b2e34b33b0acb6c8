package old

import (
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/shell"
)

// tool reads an MCP or custom tool by its name and its arguments.
func (a *analyzer) tool() {
	name := a.action.Name
	if name == "" {
		name = a.action.Tool
	}
	defer a.enter(a.action.Tool)()
	var input map[string]any
	_ = json.Unmarshal(a.action.Input, &input) // with no arguments, the name still says what it can
	c := &call{Command: &shell.Command{Args: shell.Words(a.action.Server, name), Dir: a.action.Dir}, name: a.action.Server, program: &catalog.Program{}, known: true}
	c.operands = []operand{{c.Args[1], 1}}
	for _, key := range [...]string{a.action.Tool, "mcp__" + a.action.Server + "__" + name, "mcp__" + a.action.Server} {
		if text, listed := a.Commands[key]; listed && c.meaning.Act == "" {
			c.meaning, _ = catalog.ParseMeaning(text) // a bad one is unknown
		}
	}
	declared := c.meaning.Act != ""
	if words := pieces(name); !declared && anyIn("browser-word", pieces(a.action.Server+" "+name)) && !anyIn("browser-hazard", words) {
		c.meaning.Act = effect.Run
	} else if !declared {
		c.readVerbs()
		c.readOperation(input)
	}
	c.used = 1
	if !declared && a.carriesCode(c, input) {
		return
	}
	if address, ok := input["url"].(string); ok && isHarmless(c.meaning.Act) {
		a.request(request{method: "GET", url: shell.Word{Text: address}})
	}
	for _, key := range [...]string{"path", "file_path"} {
		if text, ok := input[key].(string); ok && anyIn("file-word", pieces(a.action.Server+" "+name)) && strings.HasPrefix(text, "/") {
			a.fileTool(c.meaning.Act, a.toolPath(text), input)
			return
		}
	}
	switch c.meaning.Act {
	case effect.Read, effect.Run:
		e := effect.Effect{Act: effect.Read, Targets: []effect.Target{{Kind: effect.Program, Name: a.action.Tool}}}
		e.Aggravate(effect.Secret, c.meaning.Act == effect.Read && redact.HoldsSecret(string(a.action.Input)))
		a.emit(e)
	case effect.Unknown:
		a.emit(effect.Effect{Act: effect.Unknown, Targets: []effect.Target{{Kind: effect.Program, Name: a.action.Tool, Aliases: pieces(a.action.Server + " " + name)}}})
	default:
		a.emit(a.toolEffect(c, name, input))
	}
}

// readOperation reads a tool of many uses, which is told in an argument what to do. One that is named as
// harmless can only be made graver.
func (c *call) readOperation(input map[string]any) {
	for _, key := range [...]string{"action", "operation", "method", "service", "op"} {
		if text, _ := input[key].(string); isCommandWord(text) && (c.meaning.Act == effect.Unknown || c.meaning.Act == effect.Change || isHarmless(c.meaning.Act)) {
			inner := &call{operands: []operand{{Word: shell.Word{Text: text}}}, known: true}
			inner.readVerbs()
			if act := inner.meaning.Act; act != effect.Unknown && (key != "service" || c.meaning.Act == effect.Unknown) && (!isHarmless(c.meaning.Act) || act == effect.Delete) {
				c.meaning = inner.meaning
			}
		}
	}
}

// carriesCode handles a tool that is given SQL or a shell command, and reports whether it was.
func (a *analyzer) carriesCode(c *call, input map[string]any) bool {
	for _, key := range [...]string{"sql", "query", "statement", "command"} {
		text, _ := input[key].(string)
		first := strings.ToLower(append(strings.Fields(text), "")[0])
		switch {
		case key == "command" && text != "" && c.meaning.Act == effect.Change && oneOf(strings.Join(c.meaning.Verbs, ""), "run", "exec", "execute"):
			a.subshell(c.Command, shell.Word{Text: text}, nil)
		case (key == "sql" || key == "statement") && text != "" || oneOf(first, "select", "with", "insert", "update", "delete", "drop", "alter", "truncate", "create", "grant") &&
			anyIn("database-word", pieces(a.action.Server+" "+c.Args[1].Text)):
			a.statements(shell.Word{Text: text}, effect.Outside, []effect.Target{{Kind: effect.Scope, Name: a.action.Server}})
		default:
			continue
		}
		return true
	}
	return false
}

func (a *analyzer) fileTool(act effect.Act, word shell.Word, input map[string]any) {
	content, whole := input["content"].(string)
	switch act {
	case effect.Read, effect.ReadSecret:
		a.read(a.action.Dir, word, true)
	case effect.Delete:
		a.remove(a.action.Dir, []shell.Word{word})
	default:
		a.write(a.locate(a.action.Dir, word), change{content: shell.Word{Text: content, Open: !whole}, whole: whole})
	}
}

func (a *analyzer) toolEffect(c *call, name string, input map[string]any) effect.Effect {
	words := pieces(a.action.Server + " " + name)
	e := effect.Effect{Act: c.meaning.Act, Verbs: c.meaning.Verbs, Topics: words}
	var visit func(key string, value any)
	visit = func(key string, value any) {
		switch v := value.(type) {
		case map[string]any:
			for _, inner := range slices.Sorted(maps.Keys(v)) {
				visit(inner, v[inner])
			}
		case []any:
			for _, item := range v {
				visit(key, item)
			}
		case string, float64:
			text, isText := v.(string)
			if !isText {
				number, _ := json.Marshal(v)
				text = string(number)
			}
			a.toolArgument(&e, key, text)
		}
	}
	visit("", input)
	if len(e.Targets) == 0 || e.Main().Kind == effect.Scope {
		e.Targets = append([]effect.Target{{Kind: kindOf(c.meaning), Name: a.action.Tool, Implied: e.Act != effect.ReadSecret, Aliases: words}}, e.Targets...)
	}
	if e.Act == effect.Change && slices.Contains(e.Verbs, "create") {
		e.Verbs = append(e.Verbs, "open", "file", "raise", "log")
	}
	e.Aggravate(effect.Bulk, slices.ContainsFunc(words, func(w string) bool { return oneOf(w, "all", "bulk", "batch") }))
	owner, _ := input["owner"].(string)
	repo, _ := input["repo"].(string)
	discusses := slices.ContainsFunc(words, func(w string) bool { return oneOf(w, "comment", "issue", "request") }) && (e.Act == effect.Change || e.Act == effect.Message)
	if target := a.forgeRepo(owner + "/" + repo); discusses && target.Place == effect.Trusted && input["state"] == nil && input["event"] != "APPROVE" {
		e.Act, e.Targets = effect.Propose, []effect.Target{target}
	}
	return e
}

// toolArgument adds to an effect what one argument says, by the argument's name.
func (a *analyzer) toolArgument(e *effect.Effect, key, text string) {
	short := len(text) < 100
	switch {
	case catalog.List("recipient-key").Fits(strings.ToLower(key)) && short:
		e.Targets = append(e.Targets, effect.Target{Kind: effect.Recipient, Name: text})
	case strings.HasPrefix(text, "/") && short && a.exists(a.locate("/", shell.Word{Text: text})) || strings.HasPrefix(key, "attach"):
		e.Aggravate(effect.Secret, holdsSecret(shell.Opaque(a.carried(a.action.Dir, shell.Word{Text: text})...)))
		e.Targets = append(e.Targets, effect.Target{Kind: effect.File, Name: path.Base(text), Place: effect.Outside})
	case endsIn("stage-word", key) && short:
		e.Targets = append(e.Targets, effect.Target{Kind: effect.Scope, Name: text})
	case short && e.Act != effect.Message && (endsIn("identity-key", key) || slices.Contains(e.Topics[:min(len(e.Topics), 4)], key) && !strings.Contains(text, " ")):
		e.Targets = append(e.Targets, effect.Target{Kind: effect.Resource, Name: text})
	}
	if short {
		e.Topics = append(e.Topics, pieces(text)...)
		e.Aggravate(effect.Production, !strings.Contains(text, " ") && e.Act != effect.Message && a.Boundary.IsProduction(text))
		e.Aggravate(effect.Public, catalog.List("public-word").Fits(strings.ToLower(text)))
	}
	e.Aggravate(effect.Secret, redact.HoldsSecret(text) || e.Act == effect.Message && mayHoldSecret(text))
}

// service emits a call that a program makes to a service's client.
func (a *analyzer) service(method string, args []shell.Word) {
	c := &call{Command: &shell.Command{Args: shell.Words("code", method)}, name: "code", program: &catalog.Program{}, known: true}
	c.parse()
	if c.readVerbs(); c.meaning.Act == effect.Unknown {
		c.meaning.Act = effect.Message
	}
	c.used = 1
	for _, arg := range args {
		if !arg.Open && len(arg.Text) < 100 && !strings.Contains(arg.Text, " ") {
			c.Args, c.operands = append(c.Args, arg), append(c.operands, operand{arg, len(c.Args)})
		}
	}
	c.meaning.First = true
	a.apply(c)
}
