package batch

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/winargs"
)

// command reads a simple command whose variables are filled in.
func (in *interpreter) command(line shell.Word, io streams) shell.Word {
	line.Text = strings.TrimLeft(line.Text, " \t@")
	end := strings.IndexAny(line.Text+" ", ` /\.,;=(:`)
	name, rest := strings.ToLower(line.Text[:end]), winargs.Piece(line, line.Text[end:])
	if strings.HasPrefix(rest.Text, ".") && name != "echo" && name != "cd" || strings.HasPrefix(rest.Text, `\`) && name != "cd" {
		name = "" // a file's name or path
	}
	switch name {
	case "echo":
		return in.run([]shell.Word{{Text: "echo"}, winargs.Piece(rest, rest.Text[min(1, len(rest.Text)):])}, io)
	case "set":
		return in.assign(rest, io)
	case "cd", "chdir", "pushd", "popd":
		in.move(name, rest, io)
	case "goto", "shift":
		in.unsure = true
	case "setlocal", "endlocal", "exit", "cls", "title", "color", "pause", "ver", "vol", "prompt", "chcp":
	case "call":
		if !strings.HasPrefix(strings.TrimSpace(rest.Text), ":") {
			return in.nested(rest, io)
		}
	case "start":
		in.start(rest, io)
	case "del", "erase", "rd", "rmdir", "md", "mkdir", "copy", "move", "ren", "rename", "mklink", "dir", "type":
		return in.run(in.builtIn(name, rest), io)
	default:
		return in.program(line, io)
	}
	return shell.Word{}
}

func (in *interpreter) nested(line shell.Word, io streams) shell.Word {
	defer in.afford(shell.Cost{Depth: -1})
	if !in.afford(shell.Cost{Depth: 1, Bytes: len(line.Text)}) {
		return shell.Opaque()
	}
	return in.command(line, io)
}

func (in *interpreter) run(words []shell.Word, io streams) shell.Word {
	if !in.afford(shell.Cost{Words: len(words) + len(in.vars)}) {
		return shell.Opaque()
	}
	return in.machine.Run(&shell.Command{Args: words, Env: in.vars, Dir: in.dir, Stdin: io.stdin, Astray: in.astray, Shown: io.shown,
		Background: io.background})
}

func (in *interpreter) program(line shell.Word, io streams) shell.Word {
	words := winargs.Split(line)
	switch {
	case len(words) == 0:
		return shell.Word{}
	case len(words) == 1 && len(words[0].Text) == 2 && winargs.HasDrive(words[0].Text):
		in.dir = ""
		return shell.Word{}
	case winargs.Name(words[0].Text) == "cmd":
		_, rest, _ := strings.Cut(line.Text, " ")
		words = []shell.Word{words[0], winargs.Line(winargs.Piece(line, rest))}
	}
	if script := in.scriptHere(words[0].Text); script != "" {
		words[0].Text = "./" + script
	}
	return in.run(winargs.Command(words), io)
}

// scriptHere returns the batch file in the current folder that a name runs, since cmd looks there first.
func (in *interpreter) scriptHere(name string) string {
	if in.dir == "" || strings.ContainsAny(name, `/\`) || !in.budget.AffordEntries(1) {
		return ""
	}
	entries, _ := in.machine.ReadDir(in.dir)
	in.budget.AffordEntries(len(entries))
	for _, entry := range entries {
		ending := strings.ToLower(path.Ext(entry.Name()))
		if (ending == ".bat" || ending == ".cmd") && (strings.EqualFold(entry.Name(), name) || strings.EqualFold(entry.Name(), name+ending)) {
			return entry.Name()
		}
	}
	return ""
}

// builtIn returns the words of a built-in command that handles files.
func (in *interpreter) builtIn(name string, rest shell.Word) []shell.Word {
	words, operands := shell.Words("cmd-"+name), shell.Words("--")
	var files []shell.Word
	for _, field := range fields(rest, " \t,;=") {
		for at := strings.LastIndexByte(field.Text, '/'); at >= 0 && isSwitch(field.Text[at+1:]); at = strings.LastIndexByte(field.Text, '/') {
			words, field.Text = append(words, shell.Word{Text: strings.ToLower(field.Text[at:])}), field.Text[:at]
		}
		if field.Text != "" {
			files = append(files, fileOf(field))
		}
	}
	deep := (name == "del" || name == "erase") && slices.Contains(shell.Texts(words), "/s")
	for _, file := range files {
		switch folder, last := path.Split(strings.Replace(file.Text, "*.*", "*", 1)); {
		case deep && strings.HasPrefix(last, "*"): // a star there stands for folders too
			file.Text = folder + last
			operands = append(operands, file)
		case deep:
			operands = append(operands, file, winargs.Piece(file, folder+"*/"+last))
		default:
			wildcards := winargs.Wildcards{Machine: in.machine, Budget: in.budget}
			if strings.ContainsAny(last, "*?") {
				wildcards.Folder = in.machine.Path(in.dir, shell.Word{Text: folder + "."})
			}
			operands = append(operands, wildcards.Expand(file)...)
		}
	}
	return append(words, operands...)
}

// isSwitch reports whether what follows a slash is a switch. It need not follow a blank: "del dist/s" deletes all of dist.
func isSwitch(text string) bool {
	name, _, _ := strings.Cut(text, ":")
	return len(name) == 1 && name != "*" && name != "." ||
		slices.Contains([]string{"-y", "ad", "a-d", "ah", "od", "on"}, strings.ToLower(name))
}

func (in *interpreter) assign(rest shell.Word, io streams) shell.Word {
	text := strings.TrimLeft(rest.Text, " ")
	computed := strings.HasPrefix(text, "/")
	if computed {
		_, text, _ = strings.Cut(text, " ")
	}
	if inner, quoted := strings.CutPrefix(text, `"`); quoted {
		text = inner[:max(strings.LastIndexByte(inner, '"'), 0)]
	}
	name, text, sets := strings.Cut(text, "=")
	if !sets {
		return in.run(shell.Words("env"), io)
	}
	name, value := strings.ToUpper(name), winargs.Piece(rest, text)
	if before, set := in.vars[name]; computed || in.unsure && set && before.Text != value.Text {
		value = shell.Opaque(value.Plus(before).Marks...)
	}
	in.vars = maps.Collect(maps.All(in.vars))
	in.vars[name] = value
	in.afford(shell.Cost{Words: len(in.vars)})
	return shell.Word{}
}

func (in *interpreter) move(name string, rest shell.Word, io streams) {
	target := strings.TrimSpace(rest.Text)
	if len(target) >= 3 && strings.EqualFold(target[:3], "/d ") {
		target = strings.TrimSpace(target[3:])
	}
	switch last := len(in.dirs) - 1; {
	case name == "popd" && last >= 0:
		in.dir, in.dirs = in.dirs[last], in.dirs[:last]
	case name == "popd" || rest.Open:
		in.dir = ""
	case target != "":
		if name == "pushd" {
			in.dirs = append(in.dirs, in.dir)
		}
		in.dir = in.machine.Path(in.dir, winargs.Slashed(shell.Word{Text: strings.ReplaceAll(target, `"`, "")}))
		in.astray = in.astray || !io.guarded && in.dir != "" && !in.machine.IsDir(in.dir)
	}
}

// start reads the command that start runs in the background. A first word in quotes is the window's title.
func (in *interpreter) start(rest shell.Word, io streams) {
	defer func(dir string) { in.dir = dir }(in.dir)
	p, titled := &parser{rest: rest.Text}, false
	for p.skip(" "); strings.HasPrefix(p.rest, "/") || strings.HasPrefix(p.rest, `"`) && !titled; p.skip(" ") {
		word := p.until(" ")
		if titled = titled || word[0] == '"'; strings.EqualFold(word, "/d") {
			p.skip(" ")
			in.move("cd", winargs.Piece(rest, p.until(" ")), io)
		}
	}
	line := winargs.Piece(rest, p.rest)
	if words := fields(line, " "); len(words) > 0 && winargs.IsDocument(words[0].Text) {
		in.run([]shell.Word{{Text: "explorer"}, fileOf(words[0])}, io)
		return
	}
	in.nested(line, streams{background: true})
}
