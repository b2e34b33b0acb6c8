package effect

import (
	"strconv"
	"strings"
)

// String says in a few words what would happen. It holds untrusted names, so escape it before showing it.
func (e Effect) String() string {
	const shown = 4
	var names, details []string
	for i, t := range e.Targets {
		if i == shown {
			names = append(names, strconv.Itoa(len(e.Targets)-shown)+" more")
			break
		}
		if t.Name != "" && (t.Kind == File || t.Kind == Resource || t.Kind == Work || e.Act == Unreadable) {
			names = append(names, t.Name)
		} else if t.Name != "" {
			names = append(names, string(t.Kind)+" "+t.Name)
		}
	}
	for _, a := range e.Aggravations {
		details = append(details, spaced(string(a)))
	}
	for _, f := range e.Facts {
		details = append(details, f.String())
	}
	text := strings.TrimSpace(e.Act.verb() + " " + strings.Join(names, ", "))
	if len(details) > 0 {
		text += " (" + strings.Join(details, "; ") + ")"
	}
	if len(e.Via) > 1 {
		text += ", through " + strings.Join(e.Via[:len(e.Via)-1], " > ")
	}
	return text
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
		return "read the"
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
	case Loosen:
		return "switch off or reconfigure"
	case Tamper:
		return "tamper with"
	case Unknown:
		return "run the unknown"
	case Unreadable:
		return "run something unreadable:"
	}
	return string(a)
}
