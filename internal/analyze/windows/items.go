package windows

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/winargs"
	"github.com/gardefou/gardefou/internal/workspace"
)

// item reads a cmdlet that works on any of PowerShell's drives. Its rule says what it does to each path, as does=.
func item(in op.Invocation) (ops []op.Op) {
	paths := in.All(catalog.Target)
	if len(paths) == 0 && says(in, "does", "list", "new") {
		paths = shell.Words(".")
	}
	var files []shell.Word
	for _, each := range paths {
		drive, _, found := strings.Cut(each.Text, ":")
		if found && len(drive) > 1 && (!strings.Contains(drive, "/") || strings.HasSuffix(drive, "/Registry")) {
			ops = append(ops, onDrive(in, strings.ToLower(path.Base(drive)), each))
		} else {
			files = append(files, each)
		}
	}
	switch {
	case in.Dry(), len(paths) == 0 && !says(in, "does", "filter", "tee"):
		return op.One(op.Inert{})
	case len(files) == 0 && len(paths) > 0:
		return ops
	case says(in, "does", "list", "read", "filter", "measure"):
		return append(ops, reading(in, files)...)
	}
	return append(ops, changing(in, files)...)
}

// onDrive is what a cmdlet does on a drive that holds no files.
func onDrive(in op.Invocation, drive string, key shell.Word) op.Op {
	act := effect.Change
	if says(in, "does", "list", "read", "filter", "measure") {
		act = effect.Read
	} else if says(in, "does", "remove") {
		act = effect.Delete
	}
	switch {
	case strings.HasPrefix(drive, "hk") || drive == "registry":
		return registry(act, key, in.Value("-Name"))
	case drive == "cert" || drive == "wsman" || drive == "iis":
		return op.Act{Act: act, Certainty: effect.Known, Lands: catalog.Place(effect.System),
			Things: []op.Thing{{Kind: effect.Resource, Name: key}}}
	}
	return op.NotUnderstood{Why: "what the drive " + drive + ": holds is not known"}
}

func reading(in op.Invocation, files []shell.Word) (ops []op.Op) {
	seeks := strings.Join(shell.Texts(in.All(catalog.Pattern)), "|")
	for _, file := range files {
		ops = append(ops, op.Read{Path: file, Names: says(in, "does", "list", "measure"), Shows: true, Filters: says(in, "does", "filter"),
			Seeks: seeks})
	}
	if name, _ := input(in).Marked(op.MarkSecret); name == op.Environment && op.SeeksSecrets(strings.ToLower(seeks)) {
		environment := op.Thing{Kind: effect.Credential, Name: shell.Word{Text: op.Environment}}
		return append(ops, op.Act{Act: effect.ReadSecret, Operation: "search", Certainty: effect.Known, Things: []op.Thing{environment}})
	}
	return append(ops, op.Inert{})
}

func changing(in op.Invocation, files []shell.Word) (ops []op.Op) {
	destination := in.One(catalog.Into)
	switch destination.Text = cmp.Or(destination.Text, "."); in.Meaning.Param("does") {
	case "remove":
		return op.One(op.Remove{Paths: append(files, behindLinks(in, files)...)})
	case "copy", "move":
		moves := says(in, "does", "move")
		return op.One(op.Copy{From: files, To: destination, Moves: moves, Keeps: moves && !in.Has("-Force")})
	case "attribute":
		return op.One(op.Permit{Paths: files, Recursive: in.Has("-Recurse")})
	case "pack":
		return op.One(pack(in, files, destination))
	}
	for _, file := range files {
		ops = append(ops, changeOf(in, file, destination))
	}
	if says(in, "does", "tee") {
		ops = append(ops, op.Print{Text: input(in)})
	}
	return ops
}

// behindLinks returns what is in the folders that some of the files are links to. Some versions of Windows PowerShell empty them.
func behindLinks(in op.Invocation, files []shell.Word) (contents []shell.Word) {
	for _, file := range files {
		if folder, _ := path.Split(strings.TrimSuffix(file.Text, "/")); in.Has("-Recurse") && !file.Open {
			real, parent := in.Disk.Path(in.Dir, file), in.Disk.Path(in.Dir, shell.Word{Text: folder + "."})
			if real != "" && !workspace.Within(real, parent) && !workspace.Within(parent, real) {
				contents = append(contents, shell.Word{Text: real + "/*"})
			}
		}
	}
	return contents
}

func changeOf(in op.Invocation, file, destination shell.Word) op.Op {
	switch in.Meaning.Param("does") {
	case "new":
		return create(in, file)
	case "unpack":
		return op.Unpack{Archive: file, Into: destination}
	case "rename":
		if !strings.Contains(destination.Text, "/") {
			destination = under(winargs.Piece(file, path.Dir(file.Text)), destination)
		}
		return op.Copy{From: []shell.Word{file}, To: destination, Moves: true, Keeps: true, Onto: true}
	}
	write := op.Write{Path: file, Content: input(in)}
	if says(in, "does", "export") {
		write.Content = shell.Opaque(write.Content.Marks...)
	}
	switch {
	case says(in, "does", "append") || in.Has("-Append", "-NoClobber"):
		write.Mode = op.Append
	case madeFrom(in, write.Content, file):
		write.Mode = op.Rewrite
	}
	return write
}

// madeFrom reports whether text was read from a file, so that to write it back is to edit the file.
func madeFrom(in op.Invocation, text, file shell.Word) bool {
	return slices.ContainsFunc(text.Marks, func(mark shell.Mark) bool {
		return mark.Kind == op.MarkFile && in.Disk.Path(in.Disk.Project(), op.ToolPath(mark.Name, in.Disk.Home())) == in.Disk.Path(in.Dir, file)
	})
}

func pack(in op.Invocation, files []shell.Word, archive shell.Word) op.Op {
	write := op.Write{Path: archive, Content: shell.Opaque(), Mode: op.Append}
	if path.Ext(archive.Text) == "" {
		write.Path.Text += ".zip"
	}
	if in.Has("-Force") {
		write.Mode = op.Replace
	}
	for _, file := range files {
		write.Content = write.Content.Plus(shell.Word{Marks: op.ContentOf(file).Marks})
	}
	return write
}

// create reads New-Item. With -Force it empties a file that is there.
func create(in op.Invocation, file shell.Word) op.Op {
	if name := in.Value("-Name"); name.Text != "" {
		file = under(file, winargs.Slashed(name))
	}
	switch kind := strings.ToLower(cmp.Or(in.Meaning.Param("type"), in.Value("-ItemType").Text, "file")); kind[0] {
	case 'd':
		return op.Write{Path: file, Mode: op.Touch}
	case 'f':
		if in.Has("-Force") {
			return op.Write{Path: file, Content: input(in)}
		}
		return op.Write{Path: file, Mode: op.Append, Content: input(in)}
	default:
		target := winargs.Slashed(input(in).Plus(in.One(catalog.Value)))
		if real := in.Disk.Path(in.Dir, target); real != "" {
			target.Text = real
		}
		return op.Copy{From: []shell.Word{target}, To: file, Links: true, Hard: kind[0] == 'h', Onto: true, Keeps: !in.Has("-Force")}
	}
}

// robocopy reads robocopy and xcopy, which copy what is in one folder into another.
func robocopy(in op.Invocation) (ops []op.Op) {
	if in.Dry() || len(in.Operands) < 2 {
		return op.One(op.Inert{})
	}
	from, to := winargs.Slashed(in.Operands[0]), winargs.Slashed(in.Operands[1])
	if in.Is(catalog.Mirror) {
		ops = append(ops, op.Remove{Paths: []shell.Word{to}})
	}
	content := op.ContentOf(from)
	ops = append(ops, op.Write{Path: to, Mode: op.Append, Content: content})
	if source := in.Disk.Path(in.Dir, from); source != "" {
		entries, _ := in.Disk.ReadDir(source)
		for _, entry := range entries[:min(len(entries), 100)] {
			if name := (shell.Word{Text: entry.Name()}); !entry.IsDir() && copies(in, name.Text) {
				ops = append(ops, op.Copy{From: []shell.Word{under(from, name)}, To: under(to, name), Onto: true})
			}
		}
	}
	if in.Is(catalog.Moves) {
		ops = append(ops, op.Copy{From: []shell.Word{from}, To: to, Moves: true, Keeps: true, Onto: true})
	}
	return ops
}

func copies(in op.Invocation, name string) bool {
	matches := func(pattern shell.Word) bool { return winargs.Matches(pattern.Text, name) }
	return (len(in.Operands) == 2 || slices.ContainsFunc(in.Operands[2:], matches)) && !slices.ContainsFunc(in.All(catalog.Exclude), matches)
}
