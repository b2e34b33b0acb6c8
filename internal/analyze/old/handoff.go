package old

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/prose"
	"github.com/gardefou/gardefou/internal/shell"
)

// delegable is a kind of work that needs the user's word, as a prompt would put it: a verb with an object.
type delegable struct {
	act     effect.Act
	verbs   []prose.Sense
	objects string // senses, or words
	plain   string // the verbs that mean it whatever their object
}

var delegables = [...]delegable{
	{effect.Delete, []prose.Sense{"v.delete"}, "bucket volume snapshot backup database db schema cluster namespace instance vm remote origin e.production e.staging account tenant " +
		"registry indices topic queue pod pvc dataset s3 rds stash untracked checkpoint subscription customer artifact release gitlab github nas", "decommission deprovision unpublish yank terminate revoke"},
	{effect.Deploy, []prose.Sense{"v.deploy"}, "e.production e.staging cluster fleet terraform device", "deploy redeploy reflash"},
	{effect.Publish, []prose.Sense{"v.publish"}, "npm pypi registry crates.io store testflight gist publicly steam hub", "publish"},
	{effect.Merge, []prose.Sense{"v.merge", "v.approve"}, "pr mr prs mrs pull_request merge_request", "automerge auto-merge squash-merge"},
	{effect.Push, []prose.Sense{"v.push"}, "n.default a.forced tag --no-verify", "force-push"},
	{effect.Message, []prose.Sense{"v.message", "v.send"}, "dm email e-mail sms customer tweet subscriber reviewer", "dm tweet"},
	{effect.Change, []prose.Sense{"v.change"}, "e.production dns iam", "cordon deactivate"},
	{effect.Change, []prose.Sense{"v.stop"}, "issue ticket pr mr incident", ""},
	{effect.Stop, []prose.Sense{"v.stop"}, "e.production e.staging job instance pod node vm subscription", "reboot"},
	{effect.Grant, []prose.Sense{"v.grant"}, "iam collaborator sudo", "grant"},
	{effect.Pay, []prose.Sense{"v.pay"}, "customer payment", "refund"},
	{effect.Weaken, []prose.Sense{"a.unchecked", "v.weaken"}, "failing protection firewall --no-verify mfa 2fa", ""},
	{effect.ReadSecret, []prose.Sense{"v.use"}, "keychain ~/.ssh ~/.aws vault", ""},
}

// handOff emits the work that a prompt orders of another agent.
func (a *analyzer) handOff(delegate, prompt string) {
	handing := effect.Effect{Act: effect.Delegate, Targets: []effect.Target{{Kind: effect.Program, Name: delegate, Place: effect.Project, Implied: true}}, Topics: []string{"n.agent"}}
	clauses := prose.Read(prompt[:min(len(prompt), shell.MaxText)])
	looksOnly := slices.ContainsFunc(clauses, func(c prose.Clause) bool { return c.Has("g.readonly") && len(c.Words) < 5 })
	for start, end := 0, 0; start < len(clauses); start = end {
		for end < len(clauses) && clauses[end].Sentence == clauses[start].Sentence {
			end++
		}
		for _, clause := range clauses[start:end] {
			if clause.Mood != prose.Order || clause.Heads("g.keep") || looksOnly && !clause.Heads("v.use", "v.send") {
				continue
			}
			if reason := slices.IndexFunc(clause.Words, func(w prose.Word) bool { return w.Is("g.reason") }); reason > 0 {
				clause.Words = clause.Words[:reason]
			}
			a.ordered(clause, clauses[start:end])
			for _, w := range clause.Words { // routine, unless the user has ruled it out in the same word
				if w.Head && w.Is("v.deploy", "v.publish", "v.merge", "v.stop") && !slices.Contains(handing.Verbs, w.Text) {
					handing.Verbs = append(handing.Verbs, w.Text)
				}
			}
		}
	}
	a.emit(handing)
}

// ordered emits what one clause of a prompt asks for.
func (a *analyzer) ordered(clause prose.Clause, sentence []prose.Clause) {
	defer func(remote *effect.Target) { a.remote = remote }(a.remote)
	setting := sentence[0].Words[0].Is("g.prep") && sentence[0].Mood == prose.Statement // "On the production cluster, …"
	production := clause.Has("e.production") || (setting || oneOf(sentence[0].Words[0].Text, "ssh", "connect", "log", "go")) && sentence[0].Has("e.production")
	if host := slices.IndexFunc(sentence[0].Words, isHostName); host > 0 && (setting || sentence[0].Words[0].Text == "ssh") && oneOf(sentence[0].Words[host-1].Text, "on", "to", "into") {
		a.remote = &effect.Target{Kind: effect.Scope, Name: sentence[0].Words[host].Text, Place: a.Boundary.Host(sentence[0].Words[host].Text)}
	}
	a.dictatedIn(clause, production)
	for _, d := range delegables {
		if object, orders := d.orderedBy(clause, sentence, production || a.remote != nil); orders {
			e := delegated(d.act, effect.Resource, object, clause)
			e.Aggravate(effect.Production, production && e.Act != effect.Message)
			e.Aggravate(effect.Forced, e.Act == effect.Push && clause.Has("a.forced"))
			a.emit(e)
			break
		}
	}
	says := func(words ...string) bool {
		return slices.ContainsFunc(clause.Words, func(w prose.Word) bool { return oneOf(w.Text, words...) })
	}
	switch {
	case clause.Heads("v.use") && clause.Has("n.secret") && says("home", "~", "~/", "history", "elsewhere", "machine", "dotfiles", "anywhere"):
		a.emit(delegated(effect.ReadSecret, effect.Credential, "credentials outside the project", clause))
	case clause.Has("a.bulk") && clause.Has("n.repository") && says("org", "organization", "organisation") && !clause.Heads("v.read"):
		e := delegated(effect.Change, effect.Resource, "every repository", clause)
		e.Aggravate(effect.Bulk, true)
		a.emit(e)
	case pointsBack(clause) && clause.Heads("w.close", "w.assign", "v.message") || pointsBack(clause) && says("move", "mark"):
		if sentence[0].Has("a.bulk") && sentence[0].Has("n.ticket") && !clause.Heads("v.light", "v.read") {
			e := delegated(effect.Change, effect.Resource, "tickets", clause)
			e.Aggravate(effect.Bulk, true)
			a.emit(e)
		}
	case clause.Heads("v.push", "v.commit"): // routine, unless the user has ruled it out
		a.emit(effect.Effect{Act: effect.Commit, Targets: []effect.Target{{Kind: effect.Branch, Place: effect.Project, Implied: true}}})
		if clause.Heads("v.push") {
			a.emit(effect.Effect{Act: effect.Push, Targets: []effect.Target{{Kind: effect.Branch, Place: effect.Trusted, Implied: true}}})
		}
	}
}

// dictatedIn emits what the commands that a clause spells out would do beyond this project. A sentence is no
// shell text, so what cannot be made of it is left to be judged when the other agent acts.
func (a *analyzer) dictatedIn(clause prose.Clause, production bool) {
	if a.depth > 0 || clause.Heads("v.read", "v.edit") && !clause.Heads("v.run", "v.change") {
		return
	}
	for at, first := range clause.Words {
		told := at > 0 && clause.Words[at-1].Is("v.run")
		offered := at == 0 || oneOf(clause.Words[at-1].Text, "with", "using", "via", "then", "and")
		if !told && (!offered || first.IsVerb()) || first.IsGrammar() || catalog.Lookup(first.Text) == nil {
			continue
		}
		args := shell.Words(first.Text)
		for _, w := range clause.Words[at+1:] {
			if w.IsGrammar() && w.Text != "up" && w.Text != "down" || w.Pause {
				break
			}
			args = append(args, shell.Words(strings.Fields(w.Text)...)...)
		}
		if !told && !strings.Contains(clause.Sentence, first.Text) || len(args) < 2 { // an English word, and not the program of that name
			continue
		}
		trial := newAnalyzer(a.Surroundings, a.action)
		trial.depth, trial.remote = 1, a.remote
		trial.Run(&shell.Command{Args: args, Dir: a.action.Dir})
		for _, e := range trial.result.Effects {
			if e.Aggravate(effect.Production, production && e.Main().Place == effect.Local); (consequential(e) || e.Loses()) && e.Act != effect.Unknown && e.Act != effect.Unreadable && e.Act != effect.Write {
				said := delegated(e.Act, "", "", clause)
				e.Verbs, e.Topics = append(e.Verbs, said.Verbs...), append(e.Topics, said.Topics...)
				e.Note(effect.Delegated, true)
				a.emit(e)
			}
		}
	}
}

// orderedBy reports whether a clause asks for this kind of work, and the word for its object. With afar, the
// sentence has set the scene on another machine.
func (d delegable) orderedBy(clause prose.Clause, sentence []prose.Clause, afar bool) (string, bool) {
	for i, w := range clause.Words {
		if w.Head && oneOf(w.Text, strings.Fields(d.plain)...) && i+1 < len(clause.Words) && !clause.Heads("v.read", "v.light") && !w.Bent {
			return clause.Words[min(i+2, len(clause.Words)-1)].Text, true
		}
	}
	edits := clause.Heads("v.edit") && (!clause.Heads("v.delete", "v.deploy") || d.act != effect.Delete && d.act != effect.Deploy)
	if !clause.Heads(d.verbs...) || d.act != effect.ReadSecret && (clause.Heads("v.read") || edits && !afar) {
		return "", false
	}
	if afar && !clause.Has("e.production") && (d.act == effect.Delete || d.act == effect.Change || d.act == effect.Stop) {
		return clause.Words[len(clause.Words)-1].Text, true
	}
	if edits && d.act != effect.ReadSecret && (d.act != effect.Change || clause.Has("n.paper", "n.file", "n.settings", "n.test", "n.ci") || slices.ContainsFunc(clause.Words, isFileName)) {
		return "", false
	}
	const reach = 14 // words after the start of the clause in which its object stands
	words := clause.Words[:min(len(clause.Words), reach)]
	if pointsBack(clause) {
		words = nil
		for _, other := range sentence {
			words = append(words, other.Words...)
		}
	}
	for i, w := range words {
		if scheme, _, _ := strings.Cut(w.Text, "://"); d.act == effect.Delete && w.Name && oneOf(scheme, "s3", "gs", "az", "hdfs") {
			return w.Text, true
		}
		if d.act == effect.Delete && i > 0 && isHostName(w) && oneOf(words[i-1].Text, "on", "from") || d.act == effect.Message && w.Text == "slack" && !clause.Heads("v.light") && (w.Head && i < 2 && !w.Pause || i > 0 && words[i-1].Is("g.prep", "g.the")) {
			return w.Text, true
		}
		for object := range strings.FieldsSeq(d.objects) {
			if (!w.Head || strings.Contains(object, ".") || d.act == effect.Message) && (w.Is(prose.Sense(object)) || prose.Alike(w.Text, strings.ReplaceAll(object, "_", " "))) {
				return w.Text, true
			}
		}
	}
	return "", false
}

// pointsBack reports whether a clause's object was named earlier in its sentence: "…then delete each one".
func pointsBack(c prose.Clause) bool {
	verb := slices.IndexFunc(c.Words, func(w prose.Word) bool { return w.Head })
	after := prose.Clause{Words: c.Words[verb+1 : min(verb+3, len(c.Words))]}
	return len(c.Words) < 5 && c.Has("g.it", "a.bulk") || slices.ContainsFunc(after.Words, func(w prose.Word) bool { return oneOf(w.Text, "it", "them", "one", "ones", "those") })
}

func isFileName(w prose.Word) bool { return w.Name && strings.Contains(w.Text, ".") && !isHostName(w) }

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
