package tasks

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/gardefou/gardefou/internal/shell"
)

type disk map[string]string

func (d disk) ReadFile(path string) (string, error) {
	if text, found := d[strings.TrimPrefix(path, "/p/")]; found {
		return text, nil
	}
	return "", fs.ErrNotExist
}

func (d disk) ReadDir(path string) ([]fs.DirEntry, error) {
	tree := fstest.MapFS{}
	for name := range d {
		if fs.ValidPath(name) {
			tree["p/"+name] = &fstest.MapFile{}
		}
	}
	return tree.ReadDir(path[1:])
}

// find shows each step as DIR> NAME=value… TEXT, without the folder if it is /p.
func find(files disk, command string) (shown []string, found bool) {
	words := strings.Fields(command)
	request := Request{Reader: words[0], Dir: "/p", Top: "/p", Args: words[1:], Env: map[string]string{"STAGE": "live"},
		Tables: []string{"run.yaml:jobs"}}
	if at := slices.Index(words[1:], "--"); at >= 0 {
		request.Args, request.Extra = words[1:at+1], words[at+2:]
	}
	request.Reader, request.Dry = strings.CutSuffix(request.Reader, "-n")
	steps, outcome := Find(files, request)
	if outcome != Found {
		return nil, false
	}
	for _, step := range steps {
		prefix := ""
		if step.Dir != "/p" {
			prefix = step.Dir + "> "
		}
		for _, name := range slices.Sorted(maps.Keys(step.Env)) {
			prefix += name + "=" + step.Env[name] + " "
		}
		shown = append(shown, prefix+step.Text)
	}
	return shown, true
}

type example struct {
	name, command string
	files         disk
	want          []string // nil if nothing is found
}

func examples() []example {
	steps := func(texts ...string) []string { return append([]string{}, texts...) }
	mk := func(text string) disk { return disk{"Makefile": text} }
	just := func(text string) disk { return disk{"justfile": text} }
	npm := disk{"package.json": `{"scripts": {"pretest": "a", "test": "b", "posttest": "c", "prelint": "h"}}`}
	sides := mk("ifeq ($(E),prod)\nB = big\nelse\nB = small\nendif\nx:\n\tuse $(B)\nifdef CI\n\ta\nelse\n\tb\nendif\n")
	task := disk{"Taskfile.yml": `version: 3
includes: {sub: {taskfile: ./sub, dir: sub}}
vars:
  A: "{{.B}}/a"
  B: out
tasks:
  default: [{task: wipe, vars: {P: x}}]
  short: echo {{.CLI_ARGS}}
  wipe:
    aliases: [w]
    deps: [short]
    dir: web
    env: {N: 1}
    cmds:
      - rm {{.A}} {{.P | default "d"}} {{now}}
      - defer: bye
  rev:
    vars: {R: {sh: git rev-parse HEAD}}
    cmd: tag {{.R}}
  loop: {deps: [loop], cmds: [once]}
`, "sub/Taskfile.yml": "tasks:\n  go: [inner, {task: ':loop'}]\n"}
	mise := disk{"mise.toml": "[vars]\nd = 'out'\n[tasks]\n'lint:a' = {run = 'la', depends = 'lint:a'}\n[tasks.ci]\nalias = 'c'\n" +
		"depends = ['lint:*']\ndir = 'w'\nenv = {A = 1}\nrun = ['rm {{vars.d}}', 'two']\n"}
	rake := disk{"Rakefile": `OUT = "dist"
task default: %w[db:drop]
task(:prep) { sh "mkdir", "a b" }
namespace :db do
  task :drop, [:x] => [:prep, :stop] do |t, args|
    # sh "no"
    sh "rm -rf #{OUT} #{args.x}"
    FileUtils.rm_rf("data")
  end
  task :stop do
    system('halt')
    Rake::Task["db:drop"].invoke
  end
end
`}
	return []example{
		{"hooks and arguments", "package test -u a;b", npm, steps("a", "b -u 'a;b'", "c")},
		{"unknown argument", "package test x" + shell.Hole, npm, steps("a", `b 'x'"${UNKNOWN}"''`, "c")},
		{"a script named ci", "package ci", disk{"package.json": `{"scripts": {"ci": "a", "prepare": "b"}}`}, steps("a")},
		{"only a hook", "package lint", npm, nil},
		{"no script named", "package", npm, nil},
		{"broken manifest", "package test", disk{"package.json": "{"}, steps(unreadable)},
		{"wireit", "package a", disk{"package.json": `{"scripts": {"a": "wireit", "b": "two"},
			"wireit": {"a": {"command": "one", "dependencies": ["b"]}}}`}, steps("two", "one")},
		{"deno", "deno b x", disk{"deno.jsonc": "// c\n" +
			"" + `{"tasks": {"a": "one", "b": {"command": "two", "dependencies": ["a", "b"]},}}`}, steps("one", "two x")},

		{"composer", "composer a", disk{"composer.json": `{"scripts": {"a": ["A::b", "@b", "@putenv X=1", "@php x"], "b": ["two", "@a"]}}`},
			steps("two", "X=1 php x")},

		{"no file", "make x", nil, nil},
		{"no target", "make y", mk("x:\n\ta\n"), nil},
		{"default goal", "make", mk(".PHONY: x\nx: y z # c\n\t@-a\ny: x ; b\nz:\n\n# c\n\t+c\n"), steps("b", "c", "a")},
		{"chosen default", "make", mk("x:\n\ta\n.DEFAULT_GOAL := y\ny:\n\tb\n"), steps("b")},
		{"flavours", "make", mk("A = 1\nB := $(A)\nC = ${A}\nA = 2\nA ?= 3\nB += 4\nSTAGE ?= dev\nx:\n\te $(B) $(C) $(STAGE) $(U) $$V\n" +
			""), steps("e 1 4 2 live ${U} $V")},
		{"override", "make x A=9", mk("A := 1\nx:\n\t$(MAKE) -C s $(A)\n"), steps("A=9 make A=9 -C s 9")},
		{"export", "make", mk("export A = 1\nB = 2\nC = 3\nexport B\nx:\n\te\n"), steps("A=1 B=2 e")},
		{"include", "make y", disk{"Makefile": "-include none a.mk\n", "a.mk": "include a.mk\ny:\n\tb\n"}, steps("b")},
		{"pattern", "make", mk("S = s/a.c\napp: $(S:.c=.o) | d\n\tld $@ $<\n%.o: %.c\n\t$(CC) $< $* $(@D)\n%:\n\tany\n"),
			steps("cc s/a.c s/a s", "ld app s/a.o")},
		{"static pattern", "make go-a", mk("go-a go-b: go-%: ; run $*\n"), steps("run a")},
		{"shell", "make", mk("V := $(shell git describe)\nx:\n\ttag $(V)\n"), steps(`: "$( git describe )"`, "tag $( git describe )")},
		{"continuation", "make", mk("A = a \\\n  b\nx:\n\tcd $(A) && \\\n\trm c\n"), steps("cd a b && \\\nrm c")},
		{"both sides", "make x", sides, steps("use big", "a", "b", "use small")},
		{"settled side", "make x E=dev CI=1", sides, steps("CI=1 E=dev use small", "CI=1 E=dev a")},
		{"not Windows", "make", mk("ifeq ($(OS),Windows_NT)\nRM = del\nendif\nx:\n\t$(RM) a\n"), steps("rm -f a")},
		{"define and call", "make", mk("define W\n@rm $(1)\nls\nendef\nx:\n\t$(call W,$(patsubst %.c,%.o,$(wildcard *.c)))\n"),
			steps("rm *.o", "ls")},
		{"eval", "make b", mk("define R\n$(1):\n\tgo $$@\nendef\n$(foreach n,a b,$(eval $(call R,$(n))))\n"), steps("go b")},
		{"target variable", "make p y", mk("E = dev\np: E = prod\np: x\nx y:\n\t$@ $(E)\n"), steps("x prod", "y dev")},
		{"one goal is missing", "make x y", mk("x:\n\ta\n"), nil},
		{"include by pattern", "make y", disk{"Makefile": "include mk/*.mk\n", "mk/a.mk": "y:\n\tb\n"}, steps("b")},
		{"recipe prefix", "make", mk(".RECIPEPREFIX = >\nx:\n> a\n"), steps("a")},
		{"dry run", "make-n", mk("x:\n\ta\n\t+b\n\t$(MAKE) y && c\n"), steps("b", "make -n y && c")},
		{"one shell", "make", mk(".ONESHELL:\nx:\n\tcd a\n\trm b\n"), steps("cd a\nrm b")},
		{"endless variable", "make", mk("A = $(A)$(A)\nx:\n\t$(A)\n"), steps(unreadable)},

		{"parameters", "just a 1", just("d := 'o' / \"p\"\n# c\n@a x y='2' *z: (b x + '!') && c\n  -e {{x}} {{ y }} {{d}} {{z}}\n\n" +
			"b $n:\n\tf\nc: c\n  # no\n  g\n"), steps("n=1! f", "e 1 2 o/p", "g")},
		{"several recipes", "just v=3 t b 1 2", just("export v := '1'\nalias t := a\na:\n  e\nb +r:\n  f {{r}}\n"), steps("v=3 e", "v=3 f 1 2")},
		{"shebang", "just", just("a:\n  #!/usr/bin/env python3\n  if END:\n    x()\n"), steps("python3 <<'END_'\nif END:\n  x()\nEND_")},
		{"expressions", "just a", just("s := env('STAGE', 'dev')\nh := if s == 'live' {\n 'big' } else { 'small' }\n" +
			"[working-directory: 'w']\na:\n  e {{h}} {{uuid()}} {{`id`}}\n"), steps(`: "$( id )"`, "/p/w> e big ${UNKNOWN} $( id )")},
		{"module", "just ci::a ci b", disk{"justfile": "mod ci\n", "ci/mod.just": "a:\n  e\nb:\n  f\n"}, steps("/p/ci> e", "/p/ci> f")},
		{"need in a module", "just", disk{"justfile": "mod? ci 'x.just'\nall: ci::a\n", "x.just": "a:\n  e\n"}, steps("e")},
		{"other folder", "just sub/a", disk{"sub/justfile": "a:\n  e\n"}, steps("/p/sub> e")},
		{"import", "just b", disk{"justfile": "import 'x.just'\n", "x.just": "import 'x.just'\nb:\n  e\n"}, steps("e")},
		{"no recipe", "just b", just("a:\n  e\n"), nil},

		{"task call", "taskfile", task, steps("echo", "/p/web> N=1 rm out/a x ${UNKNOWN}", "/p/web> N=1 bye")},
		{"task alias", "taskfile w B=z", task, steps("echo", "/p/web> N=1 rm out/a d ${UNKNOWN}", "/p/web> N=1 bye")},
		{"task arguments", "taskfile short -- a b", task, steps("echo a b")},
		{"task sh", "taskfile rev", task, steps(`: "$( git rev-parse HEAD )"`, "tag $( git rev-parse HEAD )")},
		{"task include", "taskfile sub:go", task, steps("/p/sub> inner", "once")},
		{"flattened", "taskfile a", disk{"Taskfile.yml": "includes: {c: {taskfile: c.yml, flatten: true}}", "c.yml": "tasks: {a: e}"},
			steps("e")},
		{"wildcard", "taskfile rm-x", disk{"Taskfile.yml": "tasks: {'rm-*': 'rm {{index .MATCH 0}}'}"}, steps("rm x")},
		{"table", "table b x", disk{"run.yaml": "jobs: {a: one, b: {deps: [a], run: two}}"}, steps("one", "two x")},
		{"mise file", "mise a:b", disk{"mise-tasks/a/b": "#MISE depends=['c']\n", "mise-tasks/c.sh": ""},
			steps("/p/mise-tasks/c.sh", "/p/mise-tasks/a/b")},
		{"no task", "taskfile none", task, nil},
		{"broken YAML", "taskfile a", disk{"Taskfile.yml": "tasks: [a"}, steps(unreadable)},

		{"mise", "mise c x", mise, steps("la", "/p/w> A=1 rm out", "/p/w> A=1 two x")},
		{"no mise task", "mise x", mise, nil},
		{"rake", "rake", rake, steps("mkdir 'a b'", "halt", "rm -rf dist ${UNKNOWN}", `ruby -e 'FileUtils.rm_rf("data")'`)},
		{"computed command", "rake a", disk{"Rakefile": "task :a do\n  sh 'rm ' + x\n  sh 'rm', y\n  sh 'ls', verbose: false\nend\n"},
			steps("rm ${UNKNOWN}", "ls")},
		{"no rake task", "rake db:migrate", rake, nil},
	}
}

func TestFind(t *testing.T) {
	for _, e := range examples() {
		t.Run(e.name, func(t *testing.T) {
			fromWindows := disk{}
			for name, text := range e.files {
				fromWindows[name] = "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n")
			}
			for _, files := range []disk{e.files, fromWindows} {
				if got, found := find(files, e.command); !slices.Equal(got, e.want) || found != (e.want != nil) {
					t.Fatalf("got %q, %v\nwant %q", got, found, e.want)
				}
			}
		})
	}
}

func TestFindLooksUpToTheTop(t *testing.T) {
	files := disk{"package.json": `{"scripts": {"a": "b"}}`, "Makefile": "a:\n\tb\n"}
	for _, c := range []struct {
		request Request
		want    string
	}{
		{Request{Reader: "package", Top: "/p"}, "[{b /p map[] /p/package.json }]"},
		{Request{Reader: "package", Top: "/p/s"}, "[]"},
		{Request{Reader: "make", Top: "/p"}, "[]"},
		{Request{Reader: "make", Top: "/p", File: "/p/Makefile"}, "[{b /p/s/t map[] /p/Makefile }]"},
	} {
		c.request.Dir, c.request.Args = "/p/s/t", []string{"a"}
		if steps, _ := Find(files, c.request); fmt.Sprint(steps) != c.want {
			t.Errorf("%+v: got %v, want %s", c.request, steps, c.want)
		}
	}
}

func TestWhatLiesPastALimitIsUnreadable(t *testing.T) {
	for name, format := range map[string]string{
		"steps": "t0:\n\techo %d %d\n",
		"depth": "t%d: t%d\n",
		"size":  "t0: ; $(A60)\nA%[2]d := $(A%[1]d)$(A%[1]d)\n",
	} {
		var text strings.Builder
		for i := range 2 * maxSteps {
			fmt.Fprintf(&text, format, i, i+1)
		}
		if got, _ := find(disk{"Makefile": text.String()}, "make"); len(got) == 0 || len(got) > maxSteps+1 || got[len(got)-1] != unreadable {
			t.Errorf("%s: %d steps, and the last is not unreadable", name, len(got))
		}
	}
}

func FuzzFind(f *testing.F) {
	for _, e := range examples() {
		for name, text := range e.files {
			f.Add(name, text, e.command)
		}
	}
	f.Fuzz(func(t *testing.T, name, text, command string) {
		if strings.TrimSpace(command) == "" {
			return
		}
		if steps, found := find(disk{name: text}, command); len(steps) > maxSteps+1 {
			t.Errorf("%d steps, found %v", len(steps), found)
		}
	})
}
