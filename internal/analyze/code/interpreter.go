package code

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

// FrontEnds are those of code and of what runs it. programs/code.txt in the catalog says what each takes.
var FrontEnds = []op.FrontEnd{
	{Name: "code", Read: runCode},
	{Name: "interpreter", Read: interpret},
	{Name: "console", Read: openConsole},
	{Name: "tests", Read: runTests},
	{Name: "loaded", Read: runLoaded},
	{Name: "built", Read: runBuilt},
	{Name: "generators", Read: runGenerators},
}

const typedUnseen = "it opens an interpreter, and what is typed into that is not seen"

func inline(language string, texts, args []shell.Word) op.Code {
	var text shell.Word
	for _, line := range texts {
		text = text.Plus(line).Plus(shell.Word{Text: "\n"})
	}
	return op.Code{Language: language, Text: text, Args: args}
}

// interpret finds the program that an interpreter is given: as text, as a module, as a file or on its input.
func interpret(in op.Invocation) (ops []op.Op) {
	language, rest := in.Meaning.Param("language"), slices.Concat(in.Operands, in.Rest)
	if in.Dry() {
		return op.One(op.Runs(in.Program, "lint", effect.Known))
	}
	if in.Fed && (in.Is(catalog.Interactive) || in.Meaning.Param("debugger") != "") {
		ops = append(ops, op.NotUnderstood{Why: typedUnseen})
	}
	for _, module := range in.All(catalog.Preload) {
		if file := in.Disk.Open(in.Dir, module); file.Err == nil {
			ops = append(ops, op.Script{Words: []shell.Word{module}, Language: language})
		}
	}
	switch texts, module := in.All(catalog.Code), in.One(catalog.Module); {
	case len(texts) > 0:
		return slices.Concat(ops, op.One(inline(language, texts, rest)), filtered(in, rest))
	case module.Text != "":
		return append(ops, runModule(in, language, module, rest))
	case len(rest) > 0 && rest[0].Text != "-":
		return slices.Concat(ops, op.One(runFile(in, language, rest)), filtered(in, rest[1:]))
	case in.Stdin != nil:
		return append(ops, inline(language, []shell.Word{*in.Stdin}, rest[min(len(rest), 1):]))
	}
	return append(ops, op.NotUnderstood{Why: typedUnseen})
}

// filtered returns what an interpreter does to the files whose lines it runs a program over.
func filtered(in op.Invocation, files []shell.Word) (ops []op.Op) {
	for _, file := range files {
		if in.Is(catalog.InPlace) {
			ops = append(ops, op.Write{Path: file, Mode: op.Rewrite, Content: op.Join(in.All(catalog.Code))})
		} else if in.Is(catalog.Filters) {
			ops = append(ops, op.Read{Path: file, Shows: true, Filters: true})
		}
	}
	return ops
}

func runModule(in op.Invocation, language string, module shell.Word, args []shell.Word) op.Op {
	base := strings.ReplaceAll(module.Text, ".", "/")
	for _, candidate := range []string{base + ".py", base + "/__main__.py", "src/" + base + ".py", "src/" + base + "/__main__.py"} {
		if file := (shell.Word{Text: candidate}); in.Disk.Open(in.Dir, file).Err == nil {
			return op.Script{Words: append([]shell.Word{file}, args...), Language: language}
		}
	}
	words := append([]shell.Word{module}, args...)
	if catalog.Lookup(module.Text) != nil {
		return op.Exec{Words: words}
	}
	return op.Own{Words: words}
}

func runFile(in op.Invocation, language string, words []shell.Word) op.Op {
	file := words[0]
	if address := workspace.ParseAddress(file.Text); strings.HasPrefix(address.Scheme, "http") {
		return op.Code{Language: language, Text: op.Downloaded(address.Host)}
	}
	if in.Meaning.Param("commands") != "" && LanguageOf(file.Text) != language {
		return op.Exec{Words: words}
	}
	name, program := catalog.Find(file.Text)
	installed := strings.Contains(file.Text, "bin/") && path.Ext(name) == ""
	if program != nil && (installed || slices.Contains(strings.Fields(in.Meaning.Param("frameworks")), name)) {
		return op.Exec{Words: words}
	}
	if in.Disk.Open(in.Dir, file).Err != nil && in.Disk.Open(in.Dir, file.Plus(shell.Word{Text: ".js"})).Err == nil {
		words = append([]shell.Word{file.Plus(shell.Word{Text: ".js"})}, words[1:]...)
	}
	return op.Script{Words: words, Language: language}
}

// openConsole runs code inside an application, with its database at hand.
func openConsole(in op.Invocation) (ops []op.Op) {
	language, texts := in.Meaning.Param("language"), slices.Concat(in.All(catalog.Code), in.Rest)
	if in.Stdin != nil {
		texts = append(texts, *in.Stdin)
	}
	for _, text := range texts {
		if LanguageOf(text.Text) != "" && !strings.Contains(text.Text, " ") {
			ops = append(ops, op.Script{Words: []shell.Word{text}, Language: language})
		} else if text.Text != "-" {
			ops = append(ops, inline(language, []shell.Word{text}, nil))
		}
	}
	if len(ops) == 0 {
		return op.One(op.NotUnderstood{Why: typedUnseen})
	}
	connection := in.Connection()
	ops = append(ops, op.Query{Connection: connection, Act: effect.Read, Certainty: effect.Likely})
	if connection.Stage.Text != "" {
		return op.One(op.Within{Env: map[string]shell.Word{"APP_ENV": connection.Stage}, Ops: ops})
	}
	return ops
}
