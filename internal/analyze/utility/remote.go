package utility

import (
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

func ssh(in op.Invocation) []op.Op {
	address := in.One(catalog.Host)
	host := withText(address, workspace.ParseAddress(address.Text).Host)
	ops := sshOptions(in)
	if in.Has("-L") {
		ops = append(ops, exposure("forward", op.Thing{Kind: effect.Host, Name: host}))
	}
	there := op.Within{Machine: &op.Machine{Name: host, Noun: "host"}, Ops: op.One(op.Shell{Text: op.Join(in.Rest)})}
	if workspace.IsLocal(host.Text) && !in.Has("-p") { // another port most often leads to a container or through a tunnel
		there.Machine, there.Dir = nil, shell.Word{Text: in.Disk.Home()}
	}
	switch {
	case len(in.Rest) == 0 && in.Stdin != nil:
		there.Ops, there.NoStdin = op.One(op.Shell{Text: *in.Stdin}), true
	case len(in.Rest) == 0 && in.Has("-T", "-O"):
		return append(ops, op.Inert{})
	case len(in.Rest) == 0:
		return append(ops, op.NotUnderstood{Why: "it opens a shell on another host, and what is typed into that is not seen"})
	case in.Stdin != nil && op.HoldsSecret(*in.Stdin):
		ops = append(ops, op.Send{To: address, Data: *in.Stdin})
	}
	return append(ops, there)
}

func exposure(operation string, thing op.Thing) op.Act {
	return op.Act{Act: effect.Expose, Operation: operation, Certainty: effect.Known, Things: []op.Thing{thing}}
}

// sshOptions finds the options that have ssh run a command or forward a port.
func sshOptions(in op.Invocation) (ops []op.Op) {
	for _, option := range in.Values("-o") {
		name, _, _ := strings.Cut(strings.ReplaceAll(option.Text, "=", " "), " ")
		if lower := strings.ToLower(name); strings.HasSuffix(lower, "command") || strings.HasSuffix(lower, "forward") {
			ops = append(ops, op.NotUnderstood{Why: "what ssh does with " + name + " is not read"})
		}
	}
	return ops
}

// lookup reads a program that asks the network about a name. A name that is made of local data gives that data away.
func lookup(in op.Invocation) []op.Op {
	return each(in.Operands, func(name shell.Word) op.Op {
		if _, variable := name.Marked(op.MarkVariable); variable || op.HoldsSecret(name) && strings.Contains(name.Text, shell.Hole) {
			return op.Send{To: name, Data: name}
		}
		return op.Inert{}
	})
}

// connect reads a program that joins its input to a host.
func connect(in op.Invocation) []op.Op {
	to := in.Operand(0)
	for _, word := range in.Operands { // socat's addresses
		switch kind, rest, _ := strings.Cut(strings.ToUpper(word.Text), ":"); {
		case strings.Contains(kind, "LISTEN"), kind == "EXEC", kind == "SYSTEM":
			return op.One(exposure("listen", op.Thing{Kind: effect.Resource, Name: word}))
		case strings.HasPrefix(kind, "TCP") || strings.HasPrefix(kind, "UDP") || kind == "OPENSSL":
			to = withText(word, strings.ToLower(rest))
		}
	}
	return op.One(op.Send{To: to, Data: in.Inputs()})
}

// isRemote reports whether a path is written host:path, or as a bucket's URL.
func isRemote(file shell.Word) bool {
	colon := strings.IndexByte(file.Text, ':')
	drive := colon == 1 && strings.IndexAny(file.Text, `/\`) == 2
	return colon > 0 && !drive && !strings.Contains(file.Text[:colon], "/")
}

// withAliases writes ALIAS/PATH as ALIAS:PATH where no such folder is on this machine.
func withAliases(in op.Invocation) []shell.Word {
	operands := slices.Clone(in.Operands)
	for i, word := range operands {
		alias, rest, nested := strings.Cut(word.Text, "/")
		if _, err := in.Disk.ReadDir(in.Disk.Path(in.Dir, shell.Word{Text: alias})); nested && alias != "" && err != nil && !isRemote(word) {
			operands[i].Text = alias + ":" + rest
		}
	}
	return operands
}

// transfer reads a program that copies between this machine and another. Its rule may say moves=yes and mirror=yes, and
// contents=slash if a source that ends in a slash stands for what is in it.
// With aliases=yes, the first part of a path may name a service.
func transfer(in op.Invocation) []op.Op {
	if says(in, "aliases", "yes") {
		in.Operands = withAliases(in)
	}
	last := len(in.Operands) - 1
	if in.Dry() || last < 1 {
		return op.One(op.Inert{})
	}
	sources, to := in.Operands[:last], in.Operands[last]
	ops := slices.Concat(sshOptions(in), remoteShell(in))
	data := shell.Opaque()
	for _, from := range sources {
		switch {
		case isRemote(from):
			ops = append(ops, op.Fetch{From: from})
		case from.Text == "-":
			data = data.Plus(input(in))
		default:
			data = data.Plus(op.ContentOf(from))
		}
	}
	if isRemote(to) {
		ops = append(ops, op.Send{To: to, Data: data, Excludes: excludes(in)})
	}
	if in.Is(catalog.Mirror) || says(in, "mirror", "yes") {
		ops = append(ops, mirrored(in, sources, to)...)
	}
	moves := in.Is(catalog.Moves) || says(in, "moves", "yes")
	for _, from := range sources {
		ops = append(ops, arrival(in, from, to, moves)...)
	}
	return ops
}

// remoteShell returns the running of the program through which rsync connects, unless that is ssh.
func remoteShell(in op.Invocation) (ops []op.Op) {
	for _, command := range in.Values("--rsh", "--rsync-path") {
		program, _, _ := strings.Cut(strings.TrimPrefix(command.Text, "sudo "), " ")
		if program = path.Base(program); program != "ssh" && program != "rsync" || strings.ContainsAny(command.Text, ";&|") {
			ops = append(ops, op.NotUnderstood{Why: "it connects through a command that is not read"})
		}
	}
	return ops
}

// arrival returns what one source's transfer does on this machine, and to that source.
func arrival(in op.Invocation, from, to shell.Word, moves bool) (ops []op.Op) {
	if !isRemote(to) && to.Text != "-" {
		copied := op.Copy{From: []shell.Word{from}, To: to, Keeps: in.Has("--ignore-existing"), Moves: moves && !isRemote(from),
			Onto: says(in, "contents", "slash") && strings.HasSuffix(from.Text, "/")}
		if isRemote(from) {
			copied.From[0].Text, copied.Host = from.Text[strings.LastIndexAny(from.Text, ":/")+1:], workspace.ParseAddress(from.Text).Host
		}
		ops = op.One(copied)
	}
	switch {
	case moves && isRemote(from):
		return append(ops, deletionAfar(in, from, ""))
	case moves && isRemote(to):
		return append(ops, op.Remove{Paths: []shell.Word{from}})
	}
	return ops
}

// mirrored returns the deletion of what a destination has and its sources lack.
func mirrored(in op.Invocation, sources []shell.Word, to shell.Word) []op.Op {
	if isRemote(to) {
		return op.One(deletionAfar(in, to, "mirror"))
	}
	from := sources[0].Text
	if says(in, "contents", "slash") && len(sources) == 1 && strings.TrimRight(from, "/.") == from {
		to = to.Plus(shell.Word{Text: "/" + from[strings.LastIndexAny(from, ":/")+1:]})
	}
	return op.One(op.Remove{Paths: []shell.Word{withText(to, strings.TrimSuffix(to.Text, "/")+"/*")}})
}

func deletionAfar(in op.Invocation, path shell.Word, operation string) op.Act {
	return op.Act{Act: effect.Delete, Operation: operation, Certainty: effect.Known, Scopes: in.Scopes(), Ambient: in.Ambient,
		Things: []op.Thing{{Kind: effect.Resource, Name: path}}, Arguments: []shell.Word{path}}
}
