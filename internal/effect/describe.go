package effect

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// String says in a few words what would happen. It holds untrusted names, so escape it before showing it.
func (e Effect) String() string {
	text := strings.TrimSpace(e.verb() + " " + e.objects())
	var details []string
	for _, a := range e.Aggravations {
		if a != Production || !strings.Contains(text, string(a)) {
			details = append(details, spaced(string(a)))
		}
	}
	for _, f := range e.Facts {
		details = append(details, f.String())
	}
	if len(details) > 0 {
		text += " (" + strings.Join(details, "; ") + ")"
	}
	if len(e.Via) > 1 {
		text += ", through " + strings.Join(e.Via[:len(e.Via)-1], " > ")
	}
	return text
}

// verb is the effect's own operation where the act is too general to say much.
func (e Effect) verb() string {
	if e.Act == Change && e.Operation != "" && e.Operation != "run" {
		verb, _, _ := strings.Cut(e.Operation, "-")
		return verb
	}
	return e.Act.verb()
}

// objects names the targets, each once.
func (e Effect) objects() (text string) {
	const shown = 4
	if tool := e.Main(); tool.Kind == Program && e.Has(Guessed) && e.Act != Unknown { // its verb is all that is known of it
		e.Targets, e.Facts = e.Targets[1:], nil
		return cmp.Or(e.objects(), "something") + " with " + tool.Name
	}
	var last Target
	var seen []string
	for i, t := range e.Targets {
		if t.Name == "" || slices.Contains(seen, t.Name) {
			continue
		}
		if len(seen) == shown {
			return text + " and " + strconv.Itoa(len(e.Targets)-i) + " more"
		}
		text += e.joint(last, t) + t.phrase(e, t.Kind == last.Kind && t.Noun == last.Noun)
		last, seen = t, append(seen, t.Name)
	}
	return strings.TrimSpace(text)
}

// joint is what stands between two targets.
func (e Effect) joint(before, t Target) string {
	switch {
	case t.Kind == Scope && (t.Noun == "host" || t.Noun == "" && (strings.Contains(t.Name, ".") || t.Name == "localhost")):
		return " on "
	case before.Kind == Work && t.Kind == Branch:
		return " on "
	case t.Kind == Scope:
		return " in "
	case before.Name == "":
		return ""
	case t.Kind == before.Kind:
		return ", "
	case t.Kind == Recipient, t.Kind == Repository && e.Act == Push:
		return " to "
	case t.Kind == Repository, before.Kind == Safeguard:
		return " in "
	case before.Kind == Host:
		return ": "
	}
	return ", "
}

// standsForCommand reports whether a target only holds the place of one that the command does not name.
func (t Target) standsForCommand(e Effect) bool {
	return t.Implied && t.Kind != Program && (t.Name == e.Operation || len(e.Via) > 0 && t.Name == e.Via[len(e.Via)-1])
}

// NamesTarget reports whether an effect has a target that a person could name.
func (e Effect) NamesTarget() bool {
	return slices.ContainsFunc(e.Targets, func(t Target) bool { return t.Name != "" && !t.standsForCommand(e) })
}

// phrase names a target, with what it is unless that goes without saying or was just said.
func (t Target) phrase(e Effect, again bool) string {
	noun := t.Noun
	if noun == "" && slices.Contains([]Kind{Branch, Tag, Database, Volume, Process, Package, Credential}, t.Kind) {
		noun = string(t.Kind)
	}
	switch {
	case t.standsForCommand(e) && noun != "":
		return "the " + noun + " with " + t.Name
	case t.standsForCommand(e):
		return "something with " + t.Name
	case t.Name == "$…": // what a command printed
		return "a " + cmp.Or(noun, "target") + " whose name is computed"
	case t.Kind == Process && noun == "port" && !again:
		return "the process on port " + t.Name
	case again || noun == "" || noun == e.verb():
		return t.Name
	}
	return called(noun, t.Name)
}

// called puts a noun before a name, unless the name is a phrase that does without.
func called(noun, name string) string {
	first, _, _ := strings.Cut(name, " ")
	switch {
	case name == noun || name == noun+"s" || name == noun+"es":
		return "the " + name
	case first == "the" || first == "a" || first == "an" || strings.HasSuffix(name, " "+noun+"s"):
		return name
	}
	return noun + " " + name
}

func (f Fact) String() string {
	text := spaced(string(f.Name))
	if f.Count > 0 {
		text += ": " + strconv.Itoa(f.Count)
	}
	if f.Example != "" {
		text += ", such as " + f.Example
	}
	return text
}

func spaced(name string) string { return strings.ReplaceAll(name, "-", " ") }

func (a Act) verb() string {
	switch a {
	case ReadSecret:
		return "read"
	case RunForeign:
		return "run code from"
	case Propose:
		return "open or comment on"
	case Send:
		return "send data to"
	case Grant:
		return "grant access to"
	case Persist:
		return "set up to run later"
	case Delegate:
		return "hand work to"
	case Weaken:
		return "weaken or switch off"
	case Loosen:
		return "switch off or reconfigure"
	case Tamper:
		return "tamper with"
	case Unknown:
		return "run the unknown program"
	case Unreadable:
		return "run something unreadable:"
	}
	return string(a)
}
