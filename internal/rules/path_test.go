package rules_test

import (
	"cmp"
	"os"
	"path/filepath"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/rules"
)

func at(file string) action.Path {
	if !filepath.IsAbs(file) {
		file = filepath.Join(project, file)
	}
	return action.Path{Given: file, Real: file}
}

func reading(file string) rules.Subject {
	subject := call(action.Action{Kind: action.Read, Tool: "read_file", Paths: []string{file}})
	subject.Reads = []action.Path{at(file)}
	return subject
}

func writing(files ...action.Path) rules.Subject {
	subject := call(action.Action{Kind: action.Edit, Tool: "Write"})
	subject.Writes = files
	return subject
}

var pathCases = []struct {
	spec, file string
	deny       bool
	allow      string
}{
	{"//etc/hosts", "/etc/hosts", true, exact},
	{"//**/*.pem", "/srv/a/b.pem", true, loose},
	{"~/.ssh/**", "../.ssh/id", true, loose},
	{"~/.ssh", "../.ssh/id", true, loose},
	{"~/*.txt", "a.txt", false, no},
	{"/docs/**", "docs/a/b.md", true, loose},
	{"/docs/**", "/docs/a.md", false, no},
	{"/docs/**", "x/docs/a.md", false, no},
	{".env", "a/b/.env", true, loose},
	{".env", "a/.envrc", false, no},
	{".env", "../app2/.env", false, no},
	{"./.env", ".env", true, exact},
	{"./.env", "a/.env", true, no},
	{"src/**", "src/a/b.go", true, loose},
	{"src/**", "vendor/src/b.go", true, no},
	{"src/a/**", "vendor/src/a/b.go", false, no},
	{"src/*.go", "src/a/b.go", false, no},
	{"src/*", "src/a/b.go", true, no},
	{"build/", "a/build/b", true, loose},
	{"../lib/**", "../lib/a", true, loose},
	{"**", "../x", false, no},
	{"[ab].go", "a.go", true, loose},
	{`\[id\].ts`, "[id].ts", true, loose},
	{"{a,b}.go", "a.go", true, no},
}

func TestPaths(t *testing.T) {
	for _, c := range pathCases {
		for rule, subject := range map[string]rules.Subject{
			"Read(" + c.spec + ")": reading(c.file), "Edit(" + c.spec + ")": writing(at(c.file)),
		} {
			if got := denied(t, rule, subject); got != c.deny {
				t.Errorf("deny %s on %s: %v", rule, c.file, got)
			}
			if got := allowed(t, rule, subject); got != c.allow {
				t.Errorf("allow %s on %s: %s", rule, c.file, got)
			}
		}
	}
}

func TestWhatAPathRuleGoverns(t *testing.T) {
	cat, moved := shell("cat .env"), reading(project+"/.env")
	cat.Reads = []action.Path{at(".env")}
	moved.Action.Dir = project + "/src"
	renamed := call(action.Action{Kind: action.Edit, Changes: []action.Change{{Path: "a", MoveTo: ".env"}}})
	appended := shell("echo a >> notes/b")
	appended.Writes = []action.Path{at("notes/b")}
	link := writing(action.Path{Given: project + "/docs/a", Real: project + "/.env"})
	anchored := compile(t, rules.List{Anchor: home + "/.claude", Deny: []string{"Read(/notes)"}})
	for name, holds := range map[string]bool{
		"a Read denial stops edits":           denied(t, "Read(.env)", writing(at(".env"))),
		"a Read ask does not":                 compile(t, rules.List{Ask: []string{"Read(.env)"}}).Asks(writing(at(".env"))) == nil,
		"an Edit denial leaves reads":         !denied(t, "Edit(.env)", reading(".env")),
		"a denial reaches the shell":          denied(t, "Read(.env)", cat),
		"a permission does not":               allowed(t, "Read(.env) + Read", cat) == no,
		"cd does not shed a denial":           denied(t, "Read(./.env)", moved),
		"a search for the name is denied":     denied(t, "Read(.env)", call(action.Action{Kind: action.Read, Glob: ".env"})),
		"a rename's target is denied":         denied(t, "Edit(.env)", renamed),
		"a Write denial sees a redirect":      denied(t, "Write(notes/**)", appended) && denied(t, "MultiEdit(notes/**)", appended),
		"and leaves reads":                    !denied(t, "Write(.env)", cat),
		"a Grep denial is about that tool":    !denied(t, "Grep(.env)", cat),
		"a tool's own path rule denies":       denied(t, "Write(.env)", writing(at(".env"))),
		"deny needs either end of a link":     denied(t, "Edit(.env)", link) && denied(t, "Edit(docs/**)", link),
		"allow needs both":                    allowed(t, "Edit(docs/**)", link) == no,
		"allow needs every file":              allowed(t, "Edit(a)", writing(at("a"), at("b"))) == no,
		"rules may share the files":           allowed(t, "Edit(a) + Edit(b)", writing(at("a"), at("b"))) == exact,
		"allow needs a file":                  allowed(t, "Edit(**)", writing()) == no,
		"a slash starts at the file's anchor": anchored.Denies(reading("../.claude/notes")) != nil && anchored.Denies(reading("notes")) == nil,
	} {
		if !holds {
			t.Error(name)
		}
	}
}

func TestRulesOfAFileAboveTheProject(t *testing.T) {
	above := rules.List{Dir: home, Deny: []string{"Edit(app/gen/**)"}, Allow: []string{"Edit(app/src/**)", "Edit(docs/**)"}}
	set := compile(t, above)
	if set.Denies(writing(at("gen/a"))) == nil {
		t.Error("the denial was lost")
	}
	for file, want := range map[string]bool{"src/a": true, "docs/a": false} {
		if rule, _ := set.Allows(writing(at(file))); (rule != nil) != want {
			t.Errorf("%s: %+v", file, rule)
		}
	}
}

func TestNegation(t *testing.T) {
	example, link := reading(".env.example"), reading(".env.example")
	link.Reads[0].Real = project + "/.env"
	const all, but = "Read(.env*)", "Read(!.env.example)"
	for name, holds := range map[string]bool{
		"exempts":                 !denied(t, all+" + "+but, example),
		"only what it names":      denied(t, all+" + "+but, reading(".env")),
		"only from earlier rules": denied(t, but+" + "+all, example),
		"only from relative ones": denied(t, "Read(/.env*) + "+but, example),
		"only in its own file":    compile(t, rules.List{Deny: []string{all}}, rules.List{Deny: []string{but}}).Denies(example) != nil,
		"not a link's target":     denied(t, all+" + "+but, link),
		"denies nothing itself":   !denied(t, but, example),
	} {
		if !holds {
			t.Error(name)
		}
	}
}

func TestRulesThatStartAtALink(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	target, link := filepath.Join(root, "target"), filepath.Join(root, "link")
	if err := cmp.Or(os.Mkdir(target, 0o700), os.Symlink(target, link)); err != nil {
		t.Skip(err)
	}
	if !denied(t, "Read(/"+link+"/**)", reading(target+"/id")) {
		t.Error("a denied folder was reached by its real name")
	}
	subject := writing(action.Path{Given: link + "/src/a", Real: target + "/src/a"})
	subject.Project = link
	if got := allowed(t, "Edit(src/**)", subject); got != loose {
		t.Errorf("in a project behind a link: %s", got)
	}
}
