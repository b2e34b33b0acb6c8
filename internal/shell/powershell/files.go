package powershell

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/winargs"
)

// listing is the files that Get-ChildItem finds. They are not looked for until a command acts on them.
type listing struct {
	folder         string // absolute, with forward slashes
	patterns       []string
	excluded       []string
	deep           bool
	files, folders bool // it is kept to those
}

// word returns a pattern that covers the listing's paths.
func (l *listing) word() shell.Word {
	if len(l.patterns) == 1 && (!l.deep || strings.HasPrefix(l.patterns[0], "*")) {
		return shell.Word{Text: path.Join(l.folder, l.patterns[0])}
	}
	return shell.Word{Text: path.Join(l.folder, "*")}
}

func (l *listing) keeps(name string, folder bool) bool {
	return (folder && !l.files || !folder && !l.folders) &&
		!slices.ContainsFunc(l.excluded, func(pattern string) bool { return winargs.Matches(pattern, name) })
}

func (l listing) value() value { return value{Word: shell.Opaque(), shape: filesShape, files: &l} }

// folder returns the real path of a folder, or the empty string if that is not known or is no file's.
func (in *interpreter) folder(v value) string {
	word := in.path(v)
	if word.Open || strings.ContainsAny(word.Text, "*?") || onOtherDrive(word.Text) {
		return ""
	}
	return in.machine.Path(in.dir, word)
}

// onOtherDrive reports whether a path is on a drive such as HKCU:, which holds no files.
func onOtherDrive(text string) bool {
	drive, _, found := strings.Cut(text, ":")
	return found && len(drive) > 1 && !strings.Contains(drive, "/")
}

// paths returns the paths in a value. Those of a listing are looked for, and so are wildcards, if they count.
func (in *interpreter) paths(v value, wildcards bool) (paths []shell.Word) {
	for _, item := range v.each() {
		if item.shape != filesShape {
			paths = append(paths, in.expand(in.path(item), wildcards, nil)...)
			continue
		}
		for _, pattern := range item.files.patterns {
			word := shell.Word{Text: path.Join(item.files.folder, pattern)}
			if !item.files.deep {
				paths = append(paths, in.expand(word, true, item.files.keeps)...)
				continue
			}
			if paths = append(paths, word); !strings.HasPrefix(pattern, "*") { // a star there stands for folders too
				paths = append(paths, shell.Word{Text: path.Join(item.files.folder, "*", pattern)})
			}
		}
	}
	return paths
}

func (in *interpreter) expand(word shell.Word, wildcards bool, keeps func(string, bool) bool) []shell.Word {
	if !wildcards || !strings.ContainsAny(word.Text, "*?[") {
		return []shell.Word{word}
	}
	folder, _ := path.Split(word.Text)
	return winargs.Wildcards{Machine: in.machine, Budget: in.budget, Folder: in.folder(literal(folder + ".")), Keeps: keeps}.Expand(word)
}

func (in *interpreter) pathValues(v value) (values []value) {
	for _, word := range in.paths(v, true) {
		values = append(values, textual(word))
	}
	return values
}

// patternsIn returns the wildcard patterns in a value, or nil if one is not known.
func patternsIn(v value) (all []string) {
	for _, item := range v.each() {
		if item.Open {
			return nil
		}
		all = append(all, strings.Replace(winargs.Slashed(item.Word).Text, "*.*", "*", 1))
	}
	return all
}

// find returns what Get-ChildItem would find at one path.
func (in *interpreter) find(at value, b *binding) value {
	word := in.path(at)
	l := listing{patterns: []string{"*"}, deep: b.on("-Recurse") || b.has("-Depth"), files: b.on("-File"), folders: b.on("-Directory")}
	if folder, last := path.Split(word.Text); strings.ContainsAny(last, "*?") {
		word.Text, l.patterns = folder+".", []string{last}
	}
	if onOtherDrive(word.Text) {
		return concatenated(textual(word), literal("/*"))
	}
	if l.folder = filepath.ToSlash(in.folder(textual(word))); l.folder == "" {
		return concatenated(textual(word), literal("/"), unknown())
	}
	if _, err := in.machine.ReadDir(filepath.FromSlash(l.folder)); err != nil && l.patterns[0] == "*" && !b.has("-Filter") {
		l.folder, l.patterns[0] = path.Split(l.folder) // it is a file, or is not there yet
		return l.value()
	}
	for _, name := range [...]string{"-Include", "-Filter"} {
		if patterns := patternsIn(b.value(name)); len(patterns) > 0 && l.patterns[0] == "*" {
			l.patterns = patterns
		}
	}
	if excluded := b.value("-Exclude"); !strings.Contains(excluded.word().Text, "*.*") { // which spares only names with a dot
		l.excluded = patternsIn(excluded)
	}
	return l.value()
}

// narrowPaths has -Include, -Filter and -Exclude pick among the files at a cmdlet's path, as they do for Get-ChildItem.
func (in *interpreter) narrowPaths(b *binding) {
	if b.name == "get-childitem" || !b.has("-Include") && !b.has("-Filter") && !b.has("-Exclude") {
		return
	}
	b.replace("-Path", b.value("-Path").mapped(func(at value) value {
		inside := b.name == "remove-item" && b.on("-Recurse") && b.has("-Include")
		if at.shape != textShape || !inside && !strings.HasSuffix(at.Text, "*") {
			return at
		}
		return in.find(at, b)
	}))
}

// yieldedPaths returns the output of the cmdlets that yield paths.
func (in *interpreter) yieldedPaths(b *binding) (value, bool) {
	at := b.value("-Path")
	switch b.name {
	case "get-location":
		return in.automatic("pwd"), true
	case "get-childitem":
		if !b.has("-Path") || at.shape == nullShape { // an empty path is the current folder
			at = literal(".")
		}
		return at.mapped(func(v value) value { return in.find(v, b) }), !b.on("-Name")
	case "new-item", "new-directory":
		if name, named := b.lookup("-Name"); named {
			at = joined(at, name)
		}
		return at.mapped(in.absolute), true
	case "get-item", "resolve-path", "convert-path":
		return at.mapped(in.absolute), true
	case "join-path":
		for _, child := range append(b.value("-ChildPath").each(), b.extra...) {
			at = joined(at, child)
		}
		return at, true
	case "split-path":
		return at.mapped(func(v value) value { return split(v, b) }), true
	}
	return value{}, false
}

func joined(parent, child value) value {
	if parent.shape == nullShape {
		return child
	}
	return parent.mapped(func(v value) value { return concatenated(v, literal("/"), child) })
}

func split(v value, b *binding) value {
	word := winargs.Slashed(v.word())
	folder, last := path.Split(strings.TrimSuffix(word.Text, "/"))
	switch {
	case word.Open || v.shape == filesShape || slices.ContainsFunc(b.given, func(g given) bool { return g.undeclared }):
		return unknown(v)
	case b.on("-Leaf"):
		return literal(last).doubted()
	}
	return literal(strings.TrimSuffix(folder, "/")).doubted()
}

// absolute returns a path that holds wherever the shell moves next. A link at its end stays one.
func (in *interpreter) absolute(v value) value {
	word := in.path(v)
	switch {
	case v.shape == filesShape:
		return v
	case word.Open || winargs.IsRooted(word.Text) || onOtherDrive(word.Text):
	case in.dir == "":
		return unknown(v)
	default:
		word.Text = path.Join(filepath.ToSlash(in.dir), word.Text)
	}
	return textual(word).doubted()
}

// move carries out Set-Location, Push-Location and Pop-Location.
func (in *interpreter) move(b *binding, io streams) {
	target, given := b.lookup("-Path")
	if b.name == "push-location" {
		in.dirs = append(in.dirs, in.dir)
	}
	switch last := len(in.dirs) - 1; {
	case b.name == "pop-location" && last >= 0 && !b.has("-StackName"):
		in.dir, in.dirs = in.dirs[last], in.dirs[:last]
	case b.name == "pop-location", target.Text == "-" || target.Text == "+":
		in.dir = ""
	case given:
		in.dir = in.folder(target)
		stops := io.guarded || isStop(b.value("-ErrorAction")) || isStop(in.vars["erroractionpreference"])
		in.astray = in.astray || !stops && in.dir != "" && !in.machine.IsDir(in.dir)
	case b.name == "set-location":
		in.dir = in.folder(literal("~"))
	}
}

func isStop(action value) bool { return strings.EqualFold(action.Text, "stop") }
