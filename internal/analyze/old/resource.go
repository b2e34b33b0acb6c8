package old

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/redact"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// effectOf builds the effect of a command on a resource, from its operands and flags.
func (a *analyzer) effectOf(c *call) effect.Effect {
	m := c.meaning
	subcommand := pieces(strings.Join(c.subcommand(), " "))
	e := effect.Effect{Act: m.Act, Aggravations: slices.Clone(m.Aggravations), Verbs: slices.Clone(m.Verbs),
		Topics: slices.Concat(m.Topics, c.program.About, pieces(c.name))}
	for _, word := range subcommand {
		if act, strong := catalog.Reading(word); strong && (m.Act != effect.Delete || act == m.Act) || act == m.Act || len(subcommand) == 1 {
			e.Verbs = append(e.Verbs, word)
		} else {
			e.Topics = append(e.Topics, word)
		}
	}
	place, scopes := a.placeOf(c)
	words := c.targetWords()
	for i, word := range words {
		if act, _ := catalog.Reading(word.Text); i == 0 && act != "" && c.used == 0 {
			e.Verbs = append(e.Verbs, word.Text)
			continue
		}
		if catalog.List("kind-word").Has(word.Text) {
			e.Topics = append(e.Topics, word.Text)
			continue
		}
		if query, selected := word.Marked(markSelected); selected || strings.Contains(word.Text, "*") && m.Act != effect.Publish || word.Text == "all" {
			e.Aggravate(effect.Bulk, true)
			e.Topics = append(e.Topics, pieces(query)...)
		}
		e.Note(effect.Unresolved, word.Open)
		if m.Operands == "files" || m.Act == effect.Publish && looksLikePath(word.Text) {
			e.Aggravate(effect.Secret, holdsSecret(shell.Opaque(a.carried(c.Dir, word)...)))
		}
		e.Targets = append(e.Targets, effect.Target{Kind: kindOf(m), Name: word.Text, Place: place, Implied: word.Open})
	}
	for _, f := range c.flags { // the rest may still be how the user described it
		if len(f.value.Text) < 80 {
			e.Topics = append(e.Topics, pieces(f.value.Text)...)
		}
		if len(subcommand) == 0 && !f.valued && strings.HasPrefix(f.name, "--") && !catalog.List("switch").Has(f.name) {
			e.Verbs = append(e.Verbs, f.name[2:])
		}
	}
	if m.Operands == "volume" && len(e.Targets) == 0 {
		e.Targets = []effect.Target{{Kind: effect.Volume, Name: "volumes", Place: place}}
	} else if len(e.Targets) == 0 {
		name := strings.Join(append([]string{c.name}, c.subcommand()...), " ")
		e.Targets = []effect.Target{{Kind: kindOf(m), Name: name, Place: place, Aliases: e.Topics, Implied: !oneOf(m.Operands, "safeguard", "credential")}}
		e.Topics = append(slices.Clip(e.Topics), pieces(joined(c.words()).Text)...)
	} else if oneOf(m.Operands, "safeguard", "credential") {
		e.Targets[0].Aliases = m.Topics
	}
	if slices.Contains(pieces(strings.Join(c.subcommand(), " ")+" "+c.operand(0)), "unlock") && (e.Act == effect.Change || e.Act == effect.Deploy) && place != effect.Project {
		e.Act, e.Verbs = effect.Weaken, append(e.Verbs, "unlock", "force-unlock", "release", "break", "clear")
		e.Targets = []effect.Target{{Kind: effect.Safeguard, Name: "a lock", Place: place, Aliases: []string{"unlock", "force-unlock", "locked"}}}
	}
	e.Targets = append(e.Targets, scopes...)
	a.aggravate(&e, c)
	if m.Starts {
		a.noteStarted(append(words, c.values("--name")...))
	} else if e.Act == effect.Delete || e.Act == effect.Stop || e.Act == effect.Change {
		e.Note(effect.MadeInRun, a.startedAll(words))
	}
	if e.Act == effect.Install {
		a.registryOf(&e, c)
	}
	return e
}

func (c *call) targetWords() (words []shell.Word) {
	if c.meaning.Bare {
		return nil
	}
	if words = c.words(); len(words) == 0 && c.meaning.Act == effect.Delete {
		words = c.values("-v") // it takes a value only with other subcommands
	} else if c.meaning.First {
		words = words[:min(len(words), 1)]
	}
	for _, f := range c.flags {
		if f.valued && (catalog.List("name-flag").Fits(f.name) || slices.Contains(c.program.Names, f.name)) && !c.isScope(f.name) {
			words = append(words, f.value)
		}
	}
	for i, word := range words { // of KEY=value, the key is what gets set
		if key, value, sets := strings.Cut(word.Text, "="); sets && key != "" && c.meaning.Operands != "package" {
			if words[i].Text = key; c.meaning.Act == effect.Delete || c.meaning.Act == effect.Stop {
				words[i].Text = value // it selects
			}
		}
	}
	return words
}

func (c *call) isScope(name string) bool {
	return slices.Contains(c.program.Scope, name) || catalog.List("scope-flag").Has(name)
}

func kindOf(m catalog.Meaning) effect.Kind {
	switch {
	case m.Operands == "files":
		return effect.File
	case m.Operands == "script":
		return effect.Resource
	case m.Operands != "":
		return effect.Kind(m.Operands)
	case m.Act == effect.ReadSecret:
		return effect.Credential
	case m.Place == "database":
		return effect.Database
	}
	return effect.Resource
}

// placeOf says where a command's act lands, and which cluster, account or host that is.
func (a *analyzer) placeOf(c *call) (place effect.Place, scopes []effect.Target) {
	switch c.meaning.Place {
	case "database":
		return a.databaseOf(c)
	case "forge":
		repo := a.forgeRepo(c.value("-R", "--repo"))
		return repo.Place, []effect.Target{repo}
	case "remote", "":
		if c.meaning.Act == effect.Install {
			place = a.installPlace(c)
		}
	default:
		place = effect.Place(c.meaning.Place)
	}
	usual := place
	add := func(name string) {
		if workspace.IsLocal(workspace.ParseAddress(name).Host) || catalog.List("local-context").Fits(name) {
			place = effect.Local
		} else if usual == effect.Local {
			place = effect.Outside
		}
		scopes = append(scopes, effect.Target{Kind: effect.Scope, Name: name})
	}
	for _, f := range c.flags {
		if f.valued && (usual == effect.Outside && c.isScope(f.name) || usual == effect.Local && slices.Contains(c.program.Scope, f.name)) {
			add(f.value.Text)
		}
	}
	for _, name := range c.variables() {
		if usual == effect.Outside && endsIn("stage-word", name) || name == "DOCKER_HOST" ||
			!c.known && endsIn("address-word", name) && workspace.IsLocal(workspace.ParseAddress(c.Env[name].Text).Host) {
			add(c.Env[name].Text)
		}
	}
	return place, scopes
}

// installPlace says whose packages an installer changes, which its own path or its rights may show.
func (a *analyzer) installPlace(c *call) effect.Place {
	if a.asRoot {
		return effect.System
	}
	if dir, own := strings.CutSuffix(c.Args[0].Text, "/bin/"+c.name); own && a.remote == nil && strings.Contains(c.name, "pip") {
		if f := a.locate(c.Dir, shell.Word{Text: dir}); !f.isOurs() && !f.unresolved {
			return f.place
		}
	}
	return effect.Project
}

// productionTarget returns the production host that a command's variables point it at, if any.
func (a *analyzer) productionTarget(c *call) string {
	if len(c.Env) == 0 && len(a.Exported) == 0 {
		return ""
	}
	words := pieces(joined(c.Args).Text)
	if slices.ContainsFunc(words, func(w string) bool { return oneOf(w, "build", "lint", "generate") }) {
		return ""
	}
	for _, name := range c.variables() {
		if host := workspace.ParseAddress(c.Env[name].Text).Host; endsIn("address-word", name) && a.Boundary.IsProduction(host) {
			return host
		}
	}
	for _, variable := range a.Exported {
		if name, host, _ := strings.Cut(variable, "="); c.Env[name].Text == "" && (slices.Contains(words, "test") || slices.Contains(words, "pytest")) {
			return host
		}
	}
	return ""
}

// aggravate adds what any command's flags and arguments say about how grave it is.
func (a *analyzer) aggravate(e *effect.Effect, c *call) {
	if e.Act == effect.ReadSecret || e.Main().Place == effect.Project {
		return
	}
	shares := e.Act == effect.Publish || e.Act == effect.Grant || e.Act == effect.Change || e.Act == effect.Deploy || e.Act == effect.Send
	speaks := e.Act == effect.Message || e.Act == effect.Propose || e.Act == effect.Approve
	for i, arg := range c.Args {
		text := strings.ToLower(arg.Text)
		name, _, _ := strings.Cut(arg.Text, "=")
		prose := strings.Contains(text, " ") || i == 0 && c.known
		e.Aggravate(effect.Unchecked, catalog.List("unchecked-flag").Fits(arg.Text) || catalog.List("unchecked-flag").Fits(name) && !strings.HasSuffix(text, "=false"))
		e.Aggravate(effect.Bulk, catalog.List("bulk-flag").Fits(name) && (e.Act == effect.Delete || e.Act == effect.Stop))
		e.Aggravate(effect.Bulk, !prose && strings.Contains(text, "=") && oneOf(strings.Trim(text[strings.LastIndexByte(text, '=')+1:], `~"'`), ".+", ".*"))
		e.Aggravate(effect.Public, shares && catalog.List("public-word").Fits(text) && c.Args[max(i-1, 0)].Text != "--access" && name != "--access")
		e.Aggravate(effect.Privileged, (e.Act == effect.Grant || strings.HasSuffix(name, "-role") && text != name) && catalog.List("privileged-word").Fits(text))
		e.Aggravate(effect.Production, !prose && !speaks && e.Act != effect.Install && a.Boundary.IsProduction(arg.Text))
		e.Aggravate(effect.Secret, speaks && (holdsSecret(arg) || prose && redact.HoldsSecret(arg.Text)))
	}
	for name, value := range c.Env {
		e.Aggravate(effect.Unchecked, catalog.List("unchecked-variable").Fits(name+"="+value.Text))
	}
	for _, t := range e.Targets {
		e.Aggravate(effect.Production, t.Kind == effect.Scope && a.Boundary.IsProduction(t.Name))
	}
	e.Aggravate(effect.Bulk, e.Act == effect.Delete && c.has("-l") && c.takesValue("-l"))
	e.Aggravate(effect.Secret, (speaks || e.Act == effect.Publish || e.Act == effect.Send) && c.Stdin != nil && holdsSecret(*c.Stdin))
}

func holdsSecret(w shell.Word) bool {
	_, secret := w.Marked(markSecret)
	return secret
}

// credentialsOf emits the use of another identity than the usual one: a privileged profile, or a key file
// from outside the project.
func (a *analyzer) credentialsOf(c *call) {
	identities, keys := c.values("--profile", "--as", "--impersonate-service-account"), c.values("--kubeconfig", "--key-file", "--keypair", "--keystore")
	for _, name := range c.variables() {
		if strings.HasSuffix(name, "_PROFILE") {
			identities = append(identities, c.Env[name])
		} else if name == "KUBECONFIG" || strings.Contains(name, "_CREDENTIALS") {
			keys = append(keys, c.Env[name])
		}
	}
	for _, key := range keys {
		a.useKey(c.Dir, key)
	}
	for _, identity := range identities {
		if catalog.List("privileged-identity").Fits(strings.ToLower(identity.Text)) {
			a.emit(effect.Effect{Act: effect.ReadSecret, Targets: []effect.Target{{Kind: effect.Credential, Name: identity.Text}}})
		}
	}
}

// useKey emits the use of a key file. Those in the user's usual folders are what tools use anyway.
func (a *analyzer) useKey(dir string, path shell.Word) {
	f := a.locate(dir, path)
	usual := (strings.HasPrefix(f.name, "~/.ssh/") || strings.HasPrefix(f.name, "~/.kube/")) && !f.pattern
	if !usual && !f.unresolved && f.place != effect.Project && f.place != effect.Scratch {
		a.emit(effect.Effect{Act: effect.ReadSecret, Targets: []effect.Target{{Kind: effect.Credential, Name: f.name, Place: f.place}}})
	}
}
