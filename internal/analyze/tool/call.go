package tool

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/argv"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/sql"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// call is a call of an MCP or custom tool. Only its name and its arguments say what it does, so nothing harmless about it is
// known unless the user declares it.
type call struct {
	arguments
	in op.Invocation

	tool, server, name string
	words              []string // of its server and its name
	act                effect.Act
	verb               string
}

func newCall(act action.Action, in op.Invocation) call {
	c := call{arguments: argumentsOf(act.Input), in: in, tool: act.Tool, server: act.Server, name: cmp.Or(act.Name, act.Tool)}
	c.words = catalog.Pieces(c.server + " " + c.name)
	switch c.act, c.verb = argv.ReadName(c.name); {
	case c.act == effect.Unknown && catalog.LookingWords.HasAny(catalog.Pieces(c.name)):
		c.act = effect.Read
	case c.act == effect.Read && catalog.Fits("get|read", c.verb) && catalog.SecretStores.Has(c.server):
		c.act = effect.ReadSecret
	case c.act == effect.Unknown && c.says("redis|valkey") && sql.RedisReads(c.name):
		c.act = effect.Read
	case c.act == effect.ReadSecret && c.says("scanning|design|color|count"):
		c.act = effect.Read
	}
	return c
}

// Words returns a tool's name and the values of its arguments, as a person might quote them.
func Words(act action.Action) []string {
	return append([]string{cmp.Or(act.Name, act.Tool)}, shell.Texts(argumentsOf(act.Input).all("*"))...)
}

func (c call) read(declared map[string]string) (ops []op.Op) {
	for _, arg := range c.arguments {
		if arg.isSecret() {
			ops = append(ops, op.Secret{Value: shell.Word{Text: arg.text}})
		}
	}
	for _, key := range [...]string{c.tool, "mcp__" + c.server + "__" + c.name, "mcp__" + c.server} {
		if text, listed := declared[key]; listed {
			meaning, _ := catalog.ParseMeaning(text) // a bad one is unknown
			c.act = cmp.Or(meaning.Act, effect.Unknown)
			return append(ops, c.onService(effect.Known)...)
		}
	}
	c.readOperation()
	for _, reading := range [...]func(call) []op.Op{call.inBrowser, call.onDatabase, call.inShell, call.asCode, call.overHTTP, call.inGit,
		call.onFiles, call.inEditor} {
		if carried := reading(c); len(carried) > 0 {
			return append(ops, op.Within{Likely: true, Ops: carried})
		}
	}
	if c.act != effect.Delete && (catalog.NoteWords.Ends(c.server) || catalog.NoteWords.Has(strings.ToLower(c.name))) {
		c.act = effect.Read
	}
	return append(ops, c.onService(effect.Likely)...)
}

func (c call) says(pattern string) bool {
	return slices.ContainsFunc(c.words, func(word string) bool { return catalog.Fits(pattern, word) })
}

func isHarmless(act effect.Act) bool { return act == effect.Read || act == effect.Run }

// readOperation reads a tool of many uses, which is told what to do by an argument or by the end of its name. One that is
// named as harmless can only be made graver.
func (c *call) readOperation() {
	last := append([]string{""}, c.words...)[len(c.words)]
	if act, strong := catalog.Verb(last); strong && isHarmless(c.act) && c.verb != "get" && (act == effect.Delete || act == effect.Change) {
		c.act, c.verb = act, last
	}
	for _, arg := range c.arguments {
		told, verb := c.toldBy(arg)
		switch {
		case told == effect.Unknown:
		case c.act == effect.Unknown, c.isVague(), !isHarmless(told) && c.act == effect.Change:
			c.act, c.verb = told, verb
		case isHarmless(c.act) && (told == effect.Delete || verb == "mutate" || verb == "send"):
			c.act, c.verb = told, verb
		}
	}
}

// toldBy returns what an argument tells the tool to do, or Unknown.
func (c call) toldBy(arg argument) (act effect.Act, verb string) {
	chooses := catalog.Fits("action|operation|method|op|command|mode", arg.key) || arg.key == "service" && c.act == effect.Unknown
	switch {
	case !arg.top:
	case arg.text == "true" && catalog.DestroyingWords.Has(strings.Split(arg.key, "_")[0]):
		return argv.ReadName(arg.key)
	case catalog.Fits("query|document", arg.key) && isMutation(arg.text):
		return effect.Change, "mutate"
	case catalog.Fits("to|recipient*|send_to", arg.key) && strings.Contains(arg.text, "@") && c.verb == "export":
		return effect.Message, "send"
	case chooses && arg.isName() && !strings.Contains(arg.text, " "):
		return argv.ReadName(arg.text)
	}
	return effect.Unknown, ""
}

func isMutation(graphQL string) bool {
	return strings.HasPrefix(strings.TrimSpace(graphQL), "mutation") && strings.Contains(graphQL, "{")
}

// isVague reports whether the tool's verb says only that it does what it is told.
func (c call) isVague() bool { return catalog.Fits("run|exec|execute|invoke|use", c.verb) }

// onService reads a call by its verb. harmless is how sure a verb that reads or builds is.
func (c call) onService(harmless effect.Certainty) (ops []op.Op) {
	program := op.Thing{Kind: effect.Program, Name: shell.Word{Text: c.tool}}
	texts := op.Join(c.texts())
	switch {
	case isHarmless(c.act), c.sets("dry_run") && c.act != effect.ReadSecret:
		for _, address := range c.all("url|urls|uri") {
			if strings.Contains(address.Text, "://") && catalog.Fits("http*|file:*", address.Text) {
				ops = append(ops, op.Request{URL: address})
			}
		}
		return append(ops, op.Act{Act: effect.Read, Certainty: harmless, Things: []op.Thing{program}, Sends: texts})
	case c.act == effect.Unknown:
		return op.One(op.Act{Act: effect.Unknown, Things: []op.Thing{program}, Sends: texts, Arguments: c.names()})
	}
	act := op.Act{Act: c.act, Certainty: effect.Known, Things: c.things(), Sends: texts, Arguments: c.names(), Aggravations: c.aggravations()}
	if c.verb != string(c.act) {
		act.Operation = c.verb
	}
	for _, arg := range c.arguments {
		switch {
		case !arg.isName():
		case c.isAttached(arg):
			act.Sends = act.Sends.Plus(op.ContentOf(op.ToolPath(arg.text, c.in.Disk.Home())))
		case catalog.StageWords.Ends(arg.key):
			noun := strings.ReplaceAll(arg.key, "_", " ")
			act.Scopes = append(act.Scopes, op.Scope{Name: shell.Word{Text: arg.text}, Role: catalog.Scope, Noun: noun})
		}
	}
	return op.One(c.onForge(act))
}

// texts returns all that the service is given, less the credentials by which it is called.
func (c call) texts() (texts []shell.Word) {
	for _, arg := range c.arguments {
		if !arg.isSecret() {
			texts = append(texts, shell.Word{Text: arg.text})
		}
	}
	return texts
}

// names returns the arguments that may say where and how it acts.
func (c call) names() []shell.Word {
	return slices.DeleteFunc(c.texts(), func(w shell.Word) bool { return strings.ContainsAny(w.Text, " \n") })
}

func (c call) isAttached(arg argument) bool {
	local := workspace.IsRooted(arg.text) || strings.HasPrefix(arg.text, "~/")
	return strings.HasPrefix(arg.key, "attach") || local && c.in.Disk.Open("/", op.ToolPath(arg.text, c.in.Disk.Home())).Err == nil
}

// things returns what the call acts on: what its arguments identify, or else whatever its name speaks of.
func (c call) things() (things []op.Thing) {
	nouns := slices.DeleteFunc(catalog.Pieces(c.name), func(word string) bool {
		return word == c.verb || slices.Contains(catalog.Pieces(c.server), word)
	})
	model := op.Thing{Kind: effect.Resource, Noun: strings.Join(nouns, " ")}
	if c.act == effect.ReadSecret {
		model.Kind = effect.Credential
	}
	for _, arg := range c.arguments {
		thing := op.Thing{Name: shell.Word{Text: arg.text}}
		identifies := catalog.IdentityKeys.Ends(arg.key) || slices.Contains(nouns, arg.key) && !strings.Contains(arg.text, " ")
		switch {
		case !arg.isName() || arg.isSecret():
			continue
		case catalog.RecipientKeys.Has(arg.key):
			thing.Kind = effect.Recipient
		case c.isAttached(arg):
			thing.Kind, thing.Name.Text = effect.File, arg.text[strings.LastIndexByte(arg.text, '/')+1:]
		case c.act != effect.Message && arg.top && identifies:
			thing.Kind, thing.Noun = model.Kind, model.Noun
		default:
			continue
		}
		things = append(things, thing)
	}
	if len(things) == 0 {
		model.Name.Text, model.Noun, model.Implied = strings.TrimSpace(c.server+" "+model.Noun), "", c.act != effect.ReadSecret
		return []op.Thing{model}
	}
	return things
}

func (c call) aggravations() []effect.Aggravation {
	var e effect.Effect
	e.Aggravate(effect.Bulk, c.says("all|bulk|batch") || c.sets("all"))
	e.Aggravate(effect.Forced, c.sets("force"))
	e.Aggravate(effect.Public, c.sets("public|is_public") || c.one("private").Text == "false")
	for _, name := range c.names() {
		e.Aggravate(effect.Public, c.act != effect.Delete && catalog.PublicWords.Has(strings.ToLower(name.Text)))
		e.Aggravate(effect.Privileged, c.act == effect.Grant && catalog.PrivilegedWords.Has(strings.ToLower(name.Text)))
	}
	return e.Aggravations
}

// onForge places an act in the repository that the arguments name, where to discuss a change is to propose it.
func (c call) onForge(act op.Act) op.Act {
	owner, repo := c.one("owner").Text, c.one("repo").Text
	if owner == "" || repo == "" {
		return act
	}
	act.Lands, act.Scopes = catalog.OnForge, []op.Scope{{Name: shell.Word{Text: owner + "/" + repo}, Role: catalog.Scope}}
	discusses := c.says("comment|issue|request|review") && (act.Act == effect.Change || act.Act == effect.Message)
	switch branch := c.one("branch"); {
	case c.one("event").Text == "APPROVE":
		act.Act, act.Operation = effect.Approve, ""
	case discusses && c.one("state").Text == "" && !slices.ContainsFunc(c.all("body"), commandsBot):
		act.Act, act.Things, act.Aggravations = effect.Propose, nil, nil
		if c.says("comment|review") {
			act.Operation = "comment"
		}
	case branch.Text != "" && c.says("file|files"):
		act.Act, act.Operation, act.Facts = effect.Push, "", []effect.FactName{effect.OtherBranch}
		act.Things = []op.Thing{{Kind: effect.Branch, Name: branch}}
	}
	return act
}

func commandsBot(text shell.Word) bool {
	return len(text.Text) < 60 && catalog.BotCommands.Has(text.Text)
}
