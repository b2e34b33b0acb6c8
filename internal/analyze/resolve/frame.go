package resolve

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// Frame is the circumstances of one command, with what it inherits from those that it was found through.
type Frame struct {
	shell.Command          // its folder, variables and input
	Words         []string // the command, less its wrappers
	Via           []string
	Depth         int  // how many scripts, tasks and shells it stands in
	Likely        bool // some of it is not modelled

	origin       effect.Origin
	everyday     bool
	root         bool
	aggravations []effect.Aggravation
	// leavesOutSecrets says that folders are packed or sent without the files that are named like secrets.
	leavesOutSecrets bool
	// remote is the host, pod or container that the command runs in; nil means this machine.
	remote *remote
}

// remote is another machine, as effects name it.
type remote struct {
	effect.Target
	scopes []effect.Target
	mounts []mount
}

// mount is a real path that a container sees at another.
type mount struct{ real, path string }

// Step returns the last step on the path by which the command was found.
func (f Frame) Step() string {
	if len(f.Via) == 0 {
		return ""
	}
	return f.Via[len(f.Via)-1]
}

// Named returns the site with its last step called otherwise. With no name the step is dropped, as a wrapper's is.
func (s Site) Named(step string) Site {
	if s.Via = slices.Clip(s.Via[:max(len(s.Via)-1, 0)]); step != "" {
		s.Via = append(s.Via, step)
	}
	return s
}

// Origin says whose text the command stands in.
func (f Frame) Origin() effect.Origin {
	if f.origin == effect.InProjectFile && f.everyday {
		return effect.InEverydayTask
	}
	return f.origin
}

// Remote reports whether the command runs on another machine or in a container.
func (f Frame) Remote() bool { return f.remote != nil }

func (f Frame) onThisMachine() bool { return f.remote == nil || f.remote.isHere() }

func (s Site) within(o op.Within) shell.Word {
	if o.File != "" {
		f := s.fileAt(o.File)
		if s.runsForeign(f) {
			return shell.Opaque()
		}
		// Any added dependency changes a task file, so that one stays the project's unless the agent made it.
		s = s.inFile(f, s.wrote(f.real) && (f.is(catalog.SourceFiles) || s.made(f.real)))
	}
	if o.Machine != nil {
		s = s.onMachine(*o.Machine)
	}
	return s.Enter(o).Do(o.Ops...)
}

// Enter returns the site in the circumstances that an operation gives, but for its file and its machine.
func (s Site) Enter(o op.Within) Site {
	if o.Step != "" {
		s = s.Named(o.Step)
	}
	if o.Dir.Text != "" {
		s.Dir = s.folder(o.Dir)
	}
	if len(o.EnvFiles)+len(o.Env) > 0 {
		env := s.variables(o.EnvFiles...)
		maps.Copy(env, s.Env)
		maps.Copy(env, o.Env)
		s.Env = env
	}
	if o.Stdin != nil || o.NoStdin {
		s.Stdin = o.Stdin
	}
	s.root, s.Likely, s.Background = s.root || o.Root, s.Likely || o.Likely, s.Background || o.Background
	s.everyday = s.everyday || o.Everyday || catalog.EverydayTasks.HasAny(catalog.Pieces(op.Join(o.Called).Text))
	s.aggravations = slices.Concat(s.aggravations, o.Aggravations, s.aggravationsOf(o.Called))
	return s
}

// folder returns a folder for commands to run in, or the empty string if it is not known.
func (s Site) folder(word shell.Word) string {
	f := s.locate(word)
	if s.remote != nil && !f.unresolved {
		return path.Join(cmp.Or(onlyIf(!path.IsAbs(word.Text), s.Dir), "/"), word.Text)
	}
	if f.pattern {
		return ""
	}
	return f.real
}

func onlyIf(holds bool, text string) string {
	if holds {
		return text
	}
	return ""
}

// aggravationsOf returns what the name and the arguments of a script or a task make of all that it does.
func (s Site) aggravationsOf(called []shell.Word) (aggravations []effect.Aggravation) {
	if len(called) == 0 {
		return nil
	}
	var unknown *catalog.Program
	if unknown.Parse(called[1:]).Is(catalog.Unchecked) || s.skipsChecks(called) {
		aggravations = append(aggravations, effect.Unchecked)
	}
	if s.namesProduction(called) {
		aggravations = append(aggravations, effect.Production)
	}
	return aggravations
}

// inFile returns the site for the commands that stand in a file.
func (s Site) inFile(f file, written bool) Site {
	switch s.origin = effect.InCall; {
	case written:
		s.origin = effect.InAgentFile
	case f.place == effect.Project:
		s.origin = effect.InProjectFile
	}
	return s
}

func (s Site) onMachine(m op.Machine) Site {
	to := &remote{Target: effect.Target{Kind: effect.Scope, Name: m.Name.Text, Noun: m.Noun}}
	if m.Noun == "host" {
		to.Place = s.Boundary.Host(m.Name.Text)
	} else {
		lands := catalog.Place(onlyIf(m.Local, string(effect.Local)))
		to.Place, to.scopes = s.landing(op.Act{Lands: lands, Scopes: m.Scopes, Ambient: m.Ambient})
	}
	if to.Place == effect.Local && (m.Fresh || s.startedAll([]shell.Word{m.Name})) {
		to.Place = effect.Scratch
	}
	for _, shared := range m.Mounts {
		if f := s.locate(shared.Source); f.real != "" && to.Place != effect.Outside {
			to.mounts = append(to.mounts, mount{f.real, path.Clean(shared.Path)})
		} else if to.Place == effect.Scratch { // it sees files of this machine, and which is not known
			to.Place = effect.Local
		}
	}
	if s.remote != nil && !s.remote.isHere() { // a container on another host is as far away as that host
		to = &remote{Target: s.remote.Target, scopes: s.remote.scopes}
	}
	s.remote, s.root = to, false
	s.Command = shell.Command{Stdin: s.Stdin, Shown: s.Shown, Dir: "."}
	s.Via = append(slices.Clip(s.Via), to.Name)
	return s
}

func (r *remote) isHere() bool { return r.Place == effect.Local || r.Place == effect.Scratch }

// mounted returns the path on this machine of a container's file, or the empty string.
func (r *remote) mounted(name string) string {
	for _, m := range r.mounts {
		if rest, under := strings.CutPrefix(name+"/", m.path+"/"); under {
			return path.Join(m.real, rest)
		}
	}
	return ""
}

// relocated moves an effect to the host or container that its command runs in.
func (s Site) relocated(e effect.Effect) effect.Effect {
	if e.Act == effect.Run && !s.remote.isHere() {
		e.Act, e.Operation = effect.Change, cmp.Or(e.Operation, "run")
	}
	e.Targets = slices.Clone(e.Targets)
	for i, t := range e.Targets {
		shared := t.Kind == effect.File && len(s.remote.mounts) > 0 // its place is resolved already
		if t.Place != effect.Outside && t.Place != effect.Trusted && t.Place != effect.Scratch && !shared {
			e.Targets[i].Place = s.remote.Place
		}
	}
	machine := s.remote.Target
	machine.Implied = s.remote.Place == effect.Scratch
	e.Targets = slices.Concat(e.Targets, []effect.Target{machine}, s.remote.scopes)
	e.Aggravate(effect.Production, consequential(e) && s.inProduction(e))
	return e
}
