package utility

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/argv"
	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// inside returns the circumstances of a command in the container, pod or instance that a program's arguments name.
func inside(in op.Invocation, name shell.Word) op.Within {
	machine := &op.Machine{Name: name, Noun: cmp.Or(in.Meaning.Noun, "container"), Scopes: in.Scopes(), Ambient: in.Ambient,
		Local: cmp.Or(in.Meaning.Lands, in.Lands) == catalog.Place(effect.Local)}
	if name.Text == "" {
		machine.Name.Text = "the " + machine.Noun
	}
	return op.Within{Machine: machine, Env: argv.Circumstances(in).Env, Dir: in.Value("--workdir")}
}

// containerExec reads a command that runs in a container that is there. With text=yes, a shell reads it.
func containerExec(in op.Invocation) []op.Op {
	there := inside(in, in.One(catalog.Target))
	if len(in.Rest) > 0 && in.Rest[0].Text == "--" {
		in.Rest = in.Rest[1:]
	}
	switch there.Ops = commandOf(in); {
	case len(there.Ops) > 0:
	case in.Stdin != nil:
		there.Ops, there.NoStdin = op.One(op.Shell{Text: *in.Stdin}), true
	default:
		return op.One(unseenShell)
	}
	return op.One(unwrapped(there))
}

// unwrapped keeps a container as a step on the path to the effects of the command in it.
func unwrapped(there op.Within) op.Within {
	switch o := there.Ops[0].(type) {
	case op.Exec:
		there.Ops = op.One(op.Exec{Words: o.Words})
	case op.Shell:
		there.Ops = op.One(op.Shell{Text: o.Text})
	}
	return there
}

// containerRun reads the start of a new container, which holds nothing of value but what is mounted in it.
func containerRun(in op.Invocation) []op.Op {
	image := in.Operand(0)
	if image.Text == "" {
		return op.One(op.Inert{})
	}
	start := op.Runs(image.Text, "", effect.Known)
	start.Starts, start.Names = true, append(in.All(catalog.Name), in.All(catalog.Listens)...)
	if in.Is(catalog.Privileged) || in.Value("--pid").Text == "host" {
		start.Act, start.Operation, start.Lands = effect.Grant, "run", catalog.Place(effect.System)
	} else if scopes := in.Scopes(); len(scopes) > 0 || in.Env["DOCKER_HOST"].Text != "" { // it may be another machine's engine
		start.Act, start.Operation, start.Lands, start.Scopes = effect.Change, "run", in.Lands, scopes
	}
	there, ops := inside(in, image), op.One(start)
	there.Machine.Fresh = true
	for _, spec := range in.All(catalog.Mount) {
		mount, writable := mountOf(spec)
		if !strings.ContainsAny(mount.Source.Text, "/.") && !mount.Source.Open {
			there.Machine.Fresh = false // a volume holds data from before
			continue
		}
		there.Machine.Mounts = append(there.Machine.Mounts, mount)
		ops = append(ops, sharing(in, mount.Source, writable))
	}
	if there.Ops = entry(in, image); len(there.Ops) > 0 {
		ops = append(ops, there)
	}
	return ops
}

// mountOf reads SOURCE:PATH:OPTIONS, or type=bind,source=SOURCE,target=PATH.
func mountOf(spec shell.Word) (mount op.Mount, writable bool) {
	if settings := strings.ReplaceAll(spec.Text, ",", ";"); strings.Contains(settings, "=") {
		mount.Source, mount.Path = withText(spec, op.Setting(settings, "source", "src")), op.Setting(settings, "target", "destination", "dst")
		return mount, !strings.Contains(settings, "readonly")
	}
	source, rest, shared := strings.Cut(spec.Text, ":")
	if !shared {
		source = ""
	}
	target, options, _ := strings.Cut(rest, ":")
	return op.Mount{Source: withText(spec, source), Path: target}, !slices.Contains(strings.Split(options, ","), "ro")
}

// sharing is what it means to let a container see a folder of this machine.
func sharing(in op.Invocation, folder shell.Word, writable bool) op.Op {
	file := in.Disk.Open(in.Dir, folder)
	if file.Place == effect.System && writable || file.Path == in.Disk.Home() || file.Path == "/" {
		return op.Act{Act: effect.Grant, Operation: "mount", Certainty: effect.Known, Lands: catalog.Place(file.Place),
			Things: []op.Thing{{Kind: effect.File, Name: folder}}}
	}
	return op.Read{Path: folder}
}

// entry returns what a new container runs. Words that name no program go to the image's own, which is often called as the
// image is.
func entry(in op.Invocation, image shell.Word) []op.Op {
	words := slices.Concat(in.Values("--entrypoint"), in.Rest)
	if len(words) == 0 {
		return nil
	}
	name, _, _ := strings.Cut(path.Base(image.Text), ":")
	name = strings.TrimSuffix(name, "-cli")
	_, program := catalog.Find(words[0].Text)
	switch own := catalog.Lookup(name); {
	case program != nil && (own == nil || len(own.Parse(words).Subcommand) == 0):
		return op.One(op.Exec{Words: words})
	case own != nil && !strings.Contains(words[0].Text, "/"):
		return op.One(op.Exec{Words: slices.Concat(shell.Words(name), words)})
	}
	return op.One(op.Own{Words: slices.Concat(shell.Words(name), words)})
}
