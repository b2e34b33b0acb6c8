package config

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Proposal is what a project's file would loosen. It counts for nothing until it is passed to Loaded.Accept.
type Proposal struct {
	Path   string
	Folder string // the one that holds the file
	Text   string // the whole file
	Digest string // of Text, whichever line ends git gave it
	// Settings has a line for each thing that accepting would change, and Keys names their keys.
	Settings, Keys []string

	file document
	dir  string // as in RuleFile
}

// tightens reports whether a key of a project's file counts at once.
func tightens(key string) bool {
	return key == "mode" || key == "rules.deny" || key == "rules.ask" || key == "trust.production"
}

// proposable reports whether a key of a project's file counts once it is accepted. The others never do: they say where
// the user's data goes, or reach beyond the project.
func proposable(key string) bool {
	table, _, _ := strings.Cut(key, ".")
	return table == "commands" || table == "classifier" ||
		slices.Contains([]string{"rules.allow", "trust.hosts", "trust.remotes", "policy.off"}, key)
}

// addProject takes in what a project's file tightens, and puts what it would loosen among the proposals.
func (l *Loaded) addProject(file document, folder, dir string) {
	l.Trust.Production = union(l.Trust.Production, file.Trust.Production)
	l.addRules(RuleFile{Path: file.path, Anchor: folder, Dir: dir, Rules: file.tightening().Rules})
	if file.Mode == Guard && l.machine.Mode != Shadow {
		l.Mode = Guard
	}
	var never []string
	file.entries = slices.DeleteFunc(file.entries, func(e entry) bool {
		if !e.table && !proposable(e.key) && (!tightens(e.key) || e.key == "mode" && file.Mode != Guard) {
			never = append(never, e.key)
		}
		return !proposable(e.key)
	})
	if len(never) > 0 {
		l.Notices = append(l.Notices, file.fault(0, "a project cannot set %s, so that is ignored", strings.Join(never, ", ")).Error())
	}
	l.Ignored = append(l.Ignored, file.obey(&l.machine)...)

	sum := sha256.Sum256(bytes.ReplaceAll(file.text, []byte("\r\n"), []byte("\n")))
	proposal := Proposal{Path: file.path, Folder: folder, Text: string(file.text), Digest: hex.EncodeToString(sum[:]), file: file, dir: dir}
	if proposal.list(); len(proposal.Settings) > 0 {
		l.Proposals = append(l.Proposals, proposal)
	}
}

func (p *Proposal) list() {
	add := func(key, setting string) {
		p.Settings, p.Keys = append(p.Settings, setting), union(p.Keys, []string{key})
	}
	for _, e := range p.file.entries {
		if value := p.file.field(e.key); !e.table && value.IsValid() {
			items, _ := value.Interface().([]string)
			for _, item := range items {
				add(e.key, e.key+": "+item)
			}
		}
	}
	for _, command := range slices.Sorted(maps.Keys(p.file.Commands)) {
		add("commands", fmt.Sprintf("commands: %s = %s", command, p.file.Commands[command]))
	}
}

// Accept puts a proposal in force. It only adds to what the machine and the user have set, and a proposal with a
// fault adds nothing.
func (l *Loaded) Accept(p Proposal) error {
	file := p.file
	file.Trust.Folders = nil
	file.checkTrust()
	if file.checkCommands(); len(file.faults) > 0 {
		return errors.Join(file.faults...)
	}
	l.accepted = append(l.accepted, file)
	l.addRules(RuleFile{Path: p.Path, Anchor: p.Folder, Dir: p.dir, Rules: file.Rules})
	l.Trust.Hosts, l.Trust.Remotes = union(l.Trust.Hosts, file.Trust.Hosts), union(l.Trust.Remotes, file.Trust.Remotes)
	l.Policy.Off = union(l.Policy.Off, file.Policy.Off)
	mine, theirs := &l.Classifier, file.Classifier
	*mine = Classifier{extend(mine.Environment, theirs.Environment), extend(mine.SoftDeny, theirs.SoftDeny),
		extend(mine.HardDeny, theirs.HardDeny), extend(mine.Allow, theirs.Allow)}
	if len(file.Commands) > 0 {
		commands := maps.Clone(file.Commands)
		maps.Copy(commands, l.Commands)
		l.Commands = commands
	}
	return nil
}

// extend adds to a slot of the prompt, and never takes its defaults away.
func extend(slot, more []string) []string {
	if slot == nil && len(more) > 0 {
		slot = []string{defaults}
	}
	return union(slot, more)
}
