package workspace

import (
	"slices"
	"strings"
)

// Update is one reference that a push sets or deletes.
type Update struct {
	Source string // a local revision; empty for a deletion
	// Ref is the remote's reference, in full. It holds "*" if it stands for many, and is Heads alone if the branch that is
	// checked out is not known.
	Ref    string
	Forced bool
}

// Push is a push as it was typed, and what git would look up to complete it.
type Push struct {
	Config   Config
	Branch   string // that is checked out
	Remote   string
	Refspecs []string
	HasRef   func(ref string) bool
}

// Updates works out which of the remote's references a push would change, by the rules of git-push(1).
func (p Push) Updates() (updates []Update) {
	for _, refspec := range p.Refspecs {
		updates = append(updates, p.update(p.completed(refspec)))
	}
	if len(p.Refspecs) > 0 {
		return updates
	}
	for _, refspec := range p.Config.All("remote." + p.Remote + ".push") {
		updates = append(updates, p.update(refspec))
	}
	switch {
	case len(updates) > 0:
		return updates
	case p.Config.Get("push.default") == "matching":
		return []Update{p.update(":")}
	}
	return []Update{p.update("HEAD" + p.toUpstream(p.Branch))}
}

// toUpstream returns the second half of a refspec for a branch that is pushed to the one that it tracks.
func (p Push) toUpstream(branch string) string {
	upstream := p.Config.Get("branch." + branch + ".merge")
	if mode := p.Config.Get("push.default"); upstream != "" && (mode == "upstream" || mode == "tracking") {
		return ":" + upstream
	}
	return ""
}

// completed gives a typed refspec that names only a local reference the destination that the configuration has for it.
func (p Push) completed(refspec string) string {
	ref := p.local(refspec)
	if ref == "" {
		return refspec
	}
	for _, rule := range p.Config.All("remote." + p.Remote + ".push") {
		text, forced := strings.CutPrefix(rule, "+")
		from, to, _ := strings.Cut(text, ":")
		if mapped, fits := MapRef(ref, from, to); fits && to != "" && forced {
			return "+" + ref + ":" + mapped
		} else if fits && to != "" {
			return ref + ":" + mapped
		}
	}
	if branch, isBranch := strings.CutPrefix(ref, Heads); isBranch {
		return refspec + p.toUpstream(branch)
	}
	return refspec
}

// MapRef applies the two sides of a refspec, which may each hold one "*", to a reference.
func MapRef(ref, from, to string) (string, bool) {
	before, after, isPattern := strings.Cut(from, "*")
	if !isPattern {
		return to, ref == from
	}
	middle, begins := strings.CutPrefix(ref, before)
	middle, ends := strings.CutSuffix(middle, after)
	return strings.Replace(to, "*", middle, 1), begins && ends
}

// local returns the full name of a local branch or tag, or the empty string.
func (p Push) local(name string) string {
	if name == p.Branch && name != "" {
		return Heads + name
	}
	for _, ref := range [...]string{name, "refs/" + name, Tags + name, Heads + name} {
		if (strings.HasPrefix(ref, Heads) || strings.HasPrefix(ref, Tags)) && p.HasRef(ref) {
			return ref
		}
	}
	return ""
}

func (p Push) update(refspec string) Update {
	text, forced := strings.CutPrefix(refspec, "+")
	if text == ":" {
		return Update{Source: Heads + "*", Ref: Heads + "*", Forced: forced}
	}
	source, ref, mapped := strings.Cut(text, ":")
	if !mapped || ref == "" {
		ref = source
	}
	if ref == "HEAD" || ref == "@" {
		ref = Heads + p.Branch
	}
	return Update{Source: source, Ref: p.qualified(ref, source), Forced: forced}
}

// qualified returns the full name that the remote would give a reference.
func (p Push) qualified(ref, source string) string {
	switch {
	case strings.HasPrefix(ref, "refs/"):
		return ref
	case strings.HasPrefix(ref, "heads/") || strings.HasPrefix(ref, "tags/"):
		return "refs/" + ref
	case p.HasRef(Remotes + p.Remote + "/" + ref):
		return Heads + ref
	}
	known := []string{p.local(ref), p.local(source)}
	if at := slices.IndexFunc(known, func(full string) bool { return full != "" }); at >= 0 && strings.HasPrefix(known[at], Tags) {
		return Tags + ref
	} else if at < 0 && source != "HEAD" && isVersion(ref) {
		return Tags + ref
	}
	return Heads + ref
}

// isVersion reports whether a name reads like a release's: 1.2 or v1.2.3.
func isVersion(name string) bool {
	major, _, dotted := strings.Cut(strings.TrimPrefix(name, "v"), ".")
	return dotted && major != "" && strings.Trim(major, "0123456789") == ""
}
