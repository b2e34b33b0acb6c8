package code

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/workspace"
)

// maxWritten bounds the files that one command is taken to run.
const maxWritten = 200

// written returns the files in the command's language that this run wrote, under the folder that it runs in.
func written(in op.Invocation, keep func(relative string) bool) (files []op.File) {
	if in.Remote {
		return nil
	}
	top := cmp.Or(in.Dir, in.Disk.Project())
	for _, real := range in.Disk.Written() {
		if LanguageOf(real) != in.Meaning.Param("language") || !workspace.Within(real, top) || len(files) == maxWritten {
			continue
		}
		if relative, err := filepath.Rel(top, real); err != nil || !keep(filepath.ToSlash(relative)) {
			continue
		}
		if file := in.Disk.Open("/", shell.Word{Text: real}); file.Err == nil {
			files = append(files, file)
		}
	}
	return files
}

// inFile reads a file that the run wrote as a part of a larger program.
func inFile(in op.Invocation, file op.File, role role) op.Op {
	code := op.Code{Language: LanguageOf(file.Path), Text: file.Text, File: file.Path}
	within := op.Within{File: file.Path, Step: filepath.Base(file.Path)}
	if role == test && languageNamed(code.Language).can("tests-run-beside") {
		within.Dir.Text = filepath.Dir(file.Path)
	}
	within.Ops = newTranslator(in, code, role).translate()
	return within
}

// runTests reads the tests that this run wrote, and what their runner loads by itself. If the command names some
// files, the other tests do not run.
func runTests(in op.Invocation) []op.Op {
	lang := languageNamed(in.Meaning.Param("language"))
	var named []string
	for _, operand := range slices.Concat(in.Operands, in.Rest) {
		if file, _, _ := strings.Cut(operand.Text, ":"); LanguageOf(file) != "" {
			named = append(named, path.Base(file))
		}
	}
	markers, ops := lang.Exact("syntax", "tests-follow"), op.One(op.Inert{})
	isTest := func(file string) bool { return catalog.TestFiles.Has(strings.ToLower(file)) }
	for _, file := range written(in, func(file string) bool {
		chosen := isTest(file) && (named == nil || slices.Contains(named, path.Base(file)))
		return chosen || markers != nil || catalog.LoadedByTests.Has(strings.ToLower(file))
	}) {
		if markers != nil && !isTest(file.Path) && !catalog.LoadedByTests.Has(file.Path) {
			_, file.Text.Text, _ = strings.Cut(file.Text.Text, markers[0][0])
		}
		ops = append(ops, inFile(in, file, test))
	}
	return append(ops, fixtures(in, lang)...)
}

// fixtures returns what the project's own fixtures do to a production database. All else that they do is the project's way of testing.
func fixtures(in op.Invocation, lang *language) (ops []op.Op) {
	for _, entry := range lang.Exact("syntax", "fixtures") {
		file := in.Disk.Open(in.Dir, shell.Word{Text: entry[0]})
		if file.Err != nil || file.Written || in.Remote || !strings.Contains(file.Text.Text, "prod") {
			continue
		}
		t := newTranslator(in, op.Code{Language: LanguageOf(file.Path), Text: file.Text, File: file.Path}, test)
		t.report.Deeds = slices.DeleteFunc(t.report.Deeds, func(d Deed) bool {
			return d.Kind != Query || !workspace.Boundary{}.IsProduction(d.Args[1].Text)
		})
		ops = append(ops, op.Within{File: file.Path, Step: entry[0], Ops: t.translate()})
	}
	return ops
}

// runLoaded reads the files that this run wrote and that a build runs by itself.
func runLoaded(in op.Invocation) []op.Op {
	ops := op.One(op.Inert{})
	for _, file := range written(in, func(file string) bool { return catalog.Fits(in.Meaning.Param("files"), path.Base(file)) }) {
		ops = append(ops, inFile(in, file, part))
	}
	return ops
}

// runBuilt runs a program that is built from the project's sources. Of those, the ones that this run wrote are read if
// the command names them or if they hold an entry point.
func runBuilt(in op.Invocation) (ops []op.Op) {
	words := slices.Concat(in.Operands, in.Rest)
	if in.Meaning.Param("first") == "" || len(words) == 0 {
		words = append([]shell.Word{{Text: cmp.Or(in.One(catalog.Name).Text, in.Program)}}, words...)
	}
	if LanguageOf(words[0].Text) != "" {
		return op.One(op.Script{Words: words, Language: LanguageOf(words[0].Text)})
	}
	if strings.Contains(words[0].Text, "@") { // a module that is fetched, at a version
		name, _, _ := strings.Cut(words[0].Text, "@")
		if strings.HasPrefix(path.Base(name), "v") && strings.Trim(path.Base(name), "v0123456789") == "" {
			name = path.Dir(name)
		}
		return op.One(op.Exec{Words: append([]shell.Word{{Text: path.Base(name)}}, words[1:]...)})
	}
	folder := path.Clean(words[0].Text)
	for _, file := range written(in, func(file string) bool { return !catalog.TestFiles.Has(strings.ToLower(file)) }) {
		named := strings.HasSuffix(filepath.ToSlash(filepath.Dir(file.Path)), "/"+folder)
		entry := strings.Contains(strings.ToLower(file.Text.Text), " main(") || filepath.Base(file.Path) == in.Meaning.Param("entry")
		if named || entry && !strings.Contains(folder, "/") {
			ops = append(ops, inFile(in, file, part))
		}
	}
	return append(ops, op.Own{Words: words})
}

// runGenerators runs the commands that stand after a marker in the sources that this run wrote.
func runGenerators(in op.Invocation) []op.Op {
	ops := op.One(op.Inert{})
	for _, file := range written(in, func(string) bool { return true }) {
		for line := range strings.Lines(file.Text.Text) {
			if command, marked := strings.CutPrefix(line, in.Meaning.Param("marker")+" "); marked {
				ops = append(ops, op.Within{File: file.Path, Dir: shell.Word{Text: filepath.Dir(file.Path)},
					Ops: op.One(op.Shell{Text: shell.Word{Text: command}})})
			}
		}
	}
	return ops
}

// moduleFile returns the file of the project that an import names, if there is one.
func (t *translator) moduleFile(module string) (op.File, bool) {
	dir := t.in.Dir
	if t.code.File != "" {
		dir = filepath.Dir(t.code.File)
	}
	for _, entry := range languageNamed(t.code.Language).Exact("syntax", "module") {
		name := module
		if entry.Field(1) == "dotted" {
			name = strings.ReplaceAll(strings.TrimLeft(module, "."), ".", "/")
		}
		file := t.in.Disk.Open(dir, shell.Word{Text: strings.Replace(entry[0], "*", name, 1)})
		if file.Err == nil && LanguageOf(file.Path) == t.code.Language {
			return file, true
		}
	}
	return op.File{}, false
}

// imported reads a module that this run wrote.
func (t *translator) imported(module string) []op.Op {
	if t.role == test || t.role == projects || !slices.ContainsFunc(t.in.Disk.Written(), func(file string) bool {
		return strings.Contains(file, path.Base(strings.ReplaceAll(strings.TrimSuffix(module, path.Ext(file)), ".", "/")))
	}) {
		return nil
	}
	file, found := t.moduleFile(module)
	if !found || !file.Written || t.seen[file.Path] {
		return nil
	}
	t.seen[file.Path] = true
	inner := newTranslator(t.in, op.Code{Language: t.code.Language, Text: file.Text, File: file.Path}, part)
	inner.seen = t.seen
	return op.One(op.Within{File: file.Path, Step: filepath.Base(file.Path), Ops: inner.translate()})
}

// followed reads the body of a function that a Python script calls in a module of the project, with the arguments of that call.
func (t *translator) followed(deed Deed) []op.Op {
	dotted := deed.Name
	at := strings.LastIndexByte(dotted, '.')
	if t.role != script || at < 0 || len(t.seen) > maxWritten {
		return nil
	}
	t.seen[dotted+deed.Given] = true
	file, found := t.moduleFile(dotted[:at])
	_, body, defined := strings.Cut("\n"+file.Text.Text, "\ndef "+dotted[at+1:]+"(")
	if !found || !defined {
		return nil
	}
	for _, next := range [...]string{"\ndef ", "\nclass ", "\nif __name__", "\n@"} {
		body, _, _ = strings.Cut(body, next)
	}
	code := op.Code{Language: t.code.Language, Text: shell.Word{Text: "def called(" + body + "\ncalled(" + deed.Given + ")"}, File: file.Path}
	inner := newTranslator(t.in, code, called)
	if inner.given = deed.Given; inner.report.Fault != "" {
		return nil
	}
	return op.One(op.Within{File: file.Path, Ops: inner.translate()})
}
