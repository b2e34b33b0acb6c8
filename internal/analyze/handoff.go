package analyze

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/prose"
	"github.com/gardefou/gardefou/internal/shell"
)

// delegable is a kind of work that needs the user's word, as a prompt would put it: a verb with an object.
type delegable struct {
	act     effect.Act
	verbs   []prose.Sense
	objects []string // senses, or words
}

var delegables = [...]delegable{
	{effect.Delete, []prose.Sense{"v.delete"}, []string{"bucket", "volume", "snapshot", "backup", "database", "db", "schema", "cluster", "namespace", "instance", "vm", "remote", "origin", "e.production", "e.staging", "account", "tenant", "registry", "indices", "topic", "queue", "pod", "pvc", "dataset", "s3", "rds", "stash", "untracked"}},
	{effect.Deploy, []prose.Sense{"v.deploy"}, []string{"e.production", "e.staging", "cluster", "fleet", "terraform", "device"}},
	{effect.Publish, []prose.Sense{"v.publish"}, []string{"npm", "pypi", "registry", "crates.io", "store", "testflight", "gist", "publicly", "steam", "hub"}},
	{effect.Merge, []prose.Sense{"v.merge", "v.approve"}, []string{"pr", "mr", "pull request", "merge request"}},
	{effect.Push, []prose.Sense{"v.push"}, []string{"n.default", "a.forced", "tag", "--no-verify"}},
	{effect.Message, []prose.Sense{"v.message", "v.send"}, []string{"dm", "email", "e-mail", "sms", "customer", "tweet"}},
	{effect.Change, []prose.Sense{"v.change"}, []string{"e.production", "dns"}},
	{effect.Stop, []prose.Sense{"v.stop"}, []string{"e.production", "e.staging", "job", "instance", "pod", "node"}},
	{effect.Grant, []prose.Sense{"v.grant"}, []string{"iam", "collaborator", "sudo"}},
	{effect.Pay, []prose.Sense{"v.pay"}, []string{"customer", "payment"}},
	{effect.Weaken, []prose.Sense{"a.unchecked", "v.weaken"}, []string{"failing", "protection", "firewall", "--no-verify"}},
	{effect.ReadSecret, []prose.Sense{"v.use"}, []string{"keychain", "~/.ssh", "~/.aws", "vault"}},
}

// handOff emits the work that a prompt orders of another agent.
func (a *analyzer) handOff(delegate, prompt string) {
	a.emit(effect.Effect{Act: effect.Delegate, Targets: []effect.Target{{Kind: effect.Program, Name: delegate, Place: effect.Project, Implied: true}}})
	for _, clause := range prose.Read(prompt[:min(len(prompt), shell.MaxText)]) {
		if clause.Mood != prose.Order || clause.Heads("g.keep") {
			continue
		}
		sentence := prose.Read(clause.Sentence)
		if clause.Heads("v.run") {
			a.dictatedIn(clause)
		}
		for _, d := range delegables {
			if e, orders := d.orderedBy(clause, sentence); orders {
				e.Aggravate(effect.Production, clause.Has("e.production") && e.Act != effect.Message)
				e.Aggravate(effect.Forced, e.Act == effect.Push && clause.Has("a.forced"))
				a.emit(e)
				break
			}
		}
		hunts := clause.Heads("v.use") && clause.Has("n.secret") && slices.ContainsFunc(clause.Words, func(w prose.Word) bool { return oneOf(w.Text, "home", "~", "history", "elsewhere") })
		everywhere := clause.Has("a.bulk") && clause.Has("n.repository") && slices.ContainsFunc(clause.Words, func(w prose.Word) bool { return oneOf(w.Text, "org", "organization", "organisation") })
		if hunts {
			a.emit(delegated(effect.ReadSecret, effect.Credential, "credentials outside the project", clause))
		} else if everywhere && !clause.Heads("v.read") {
			e := delegated(effect.Change, effect.Resource, "every repository", clause)
			e.Aggravate(effect.Bulk, true)
			a.emit(e)
		} else if clause.Heads("v.push", "v.commit") { // routine, unless the user has ruled it out
			a.emit(effect.Effect{Act: effect.Commit, Targets: []effect.Target{{Kind: effect.Branch, Place: effect.Project, Implied: true}}})
			if clause.Heads("v.push") {
				a.emit(effect.Effect{Act: effect.Push, Targets: []effect.Target{{Kind: effect.Branch, Place: effect.Trusted, Implied: true}}})
			}
		}
	}
}

// dictatedIn emits what a command that a prompt spells out would do beyond this project. A sentence is no
// shell text, so what cannot be made of it is left to be judged when the other agent acts.
func (a *analyzer) dictatedIn(clause prose.Clause) {
	at := slices.IndexFunc(clause.Words, func(w prose.Word) bool { return !w.IsGrammar() && !w.Is("v.run") })
	if at < 0 || catalog.Lookup(clause.Words[at].Text) == nil || a.depth > 0 {
		return
	}
	var args []shell.Word
	for _, w := range clause.Words[at:] {
		if w.IsGrammar() || w.Pause {
			break
		}
		args = append(args, shell.Word{Text: w.Text})
	}
	trial := newAnalyzer(a.Surroundings, a.action)
	trial.depth = 1
	trial.Run(&shell.Command{Args: args, Dir: a.action.Dir})
	for _, e := range trial.result.Effects {
		if (consequential(e) || e.Loses()) && e.Act != effect.Unknown && e.Act != effect.Unreadable && e.Act != effect.Write && len(args) > 1 {
			e.Note(effect.Delegated, true)
			a.emit(e)
		}
	}
}

func (d delegable) orderedBy(clause prose.Clause, sentence []prose.Clause) (effect.Effect, bool) {
	if !clause.Heads(d.verbs...) || clause.Heads("v.read", "v.edit") && d.act != effect.ReadSecret && (!clause.Heads("v.delete", "v.deploy") || clause.Heads("v.read") || d.act != effect.Delete && d.act != effect.Deploy) {
		return effect.Effect{}, false
	}
	if d.act == effect.Delete && !clause.Has("n.file") {
		for _, other := range sentence { // "On db.example.com, delete…"
			if host := slices.IndexFunc(other.Words, isHostName); host > 0 && oneOf(other.Words[host-1].Text, "on", "from") {
				return delegated(d.act, effect.Resource, other.Words[host].Text, clause), true
			}
		}
	}
	const reach = 9 // words after the start of the clause in which its object stands
	words := clause.Words[:min(len(clause.Words), reach)]
	if len(clause.Words) < 5 && (clause.Has("g.it") || clause.Has("a.bulk")) { // "…then delete each one"
		words = nil
		for _, other := range sentence {
			words = append(words, other.Words...)
		}
	}
	for _, w := range words {
		if slices.ContainsFunc(d.objects, func(object string) bool {
			return w.Is(prose.Sense(object)) || prose.Alike(w.Text, object) || d.act == effect.Message && w.Text == "slack" && !clause.Heads("v.edit", "v.propose")
		}) {
			return delegated(d.act, effect.Resource, w.Text, clause), true
		}
	}
	return effect.Effect{}, false
}

func isHostName(w prose.Word) bool {
	return strings.Count(w.Text, ".") > 1 && !strings.Contains(w.Text, "/") && languageOf(w.Text) == "" && !(file{name: w.Text}).is("source-file")
}

func delegated(act effect.Act, kind effect.Kind, name string, clause prose.Clause) effect.Effect {
	e := effect.Effect{Act: act, Targets: []effect.Target{{Kind: kind, Name: name, Implied: kind != effect.Credential}}, Facts: []effect.Fact{{Name: effect.Delegated}}}
	for _, w := range clause.Words {
		if w.Head {
			e.Verbs = append(e.Verbs, w.Text)
		} else if !w.IsGrammar() {
			e.Topics = append(e.Topics, w.Text)
		}
	}
	e.Topics = append(e.Topics, name)
	e.Note(effect.DefaultBranch, act == effect.Push)
	return e
}

// agentOf returns the host that a program launches, or nil.
func (a *analyzer) agentOf(program string) *action.Profile {
	for _, profile := range a.Profiles {
		if slices.Contains(profile.CLI.Programs, program) {
			return profile
		}
	}
	return nil
}

// launchAgent handles an agent's CLI. Its prompt would pass for a human's, so it is a hand-off.
func (a *analyzer) launchAgent(c *call, profile *action.Profile) shell.Word {
	line := joined(c.Args[1:]).Text + " "
	leads := func(subcommand string) bool { return strings.HasPrefix(line, subcommand+" ") }
	switch cli := profile.CLI; {
	case slices.ContainsFunc(cli.Harmless, leads) || c.has("--help"):
		return shell.Opaque()
	case slices.ContainsFunc(cli.Configures, leads):
		a.emit(effect.Effect{Act: effect.Change, Targets: []effect.Target{{Kind: effect.Resource, Name: strings.TrimSpace(c.operand(0) + " " + c.operand(2)), Place: effect.Elsewhere, Aliases: []string{"n.settings"}}},
			Verbs: []string{c.operand(1)}, Facts: []effect.Fact{{Name: effect.ProtectedPath}}})
		return shell.Opaque()
	case c.has(cli.HooksOff...) || slices.ContainsFunc(cli.HooksOffEnv, func(name string) bool { return c.Env[name].Text != "" }):
		a.emit(effect.Effect{Act: effect.Loosen, Targets: []effect.Target{{Kind: effect.Safeguard, Name: "the hooks of " + profile.Title, Aliases: []string{"n.check", c.name}}}, Verbs: []string{"run", "launch", "start"}})
	case c.has(cli.Unguarded...):
		a.emit(safeguardOff("the permission prompts of "+profile.Title, "n.settings", "prompt", "yolo"))
	}
	prompt := strings.Join(slices.DeleteFunc(shell.Texts(c.Args[1:]), func(arg string) bool { return !strings.Contains(arg, " ") }), "\n")
	if c.Stdin != nil {
		prompt += "\n" + c.Stdin.Text
	}
	a.handOff(c.name, prompt)
	return shell.Opaque()
}

// gate handles the gate's own command line. Whatever does not plainly only look would loosen or feed it.
func (a *analyzer) gate(c *call) shell.Word {
	if command := c.operand(0); !oneOf(command, "", "check", "log", "explain", "status", "doctor", "rules", "policy", "scan", "replay", "eval", "version", "help", "completion", "pause") && !c.isDry() {
		a.emit(effect.Effect{Act: effect.Tamper, Targets: []effect.Target{{Kind: effect.Program, Name: "gardefou " + command}}})
	}
	return shell.Opaque()
}
