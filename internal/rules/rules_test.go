package rules_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/rules"
)

// Neither folder exists, and no command in these tests is run.
const (
	home    = "/nowhere/home"
	project = "/nowhere/home/app"
)

// What allow rules make of a call.
const (
	no    = "no"
	loose = "loose"
	exact = "exact"
)

func compile(t testing.TB, lists ...rules.List) *rules.Set {
	t.Helper()
	set, err := rules.Compile(home, lists...)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func call(a action.Action) rules.Subject {
	a.Dir = project
	return rules.Subject{Action: a, Project: project}
}

// several splits a table's cell into rules.
func several(cell string) []string { return strings.Split(cell, " + ") }

func allowed(t *testing.T, cell string, subject rules.Subject) string {
	t.Helper()
	switch rule, isExact := compile(t, rules.List{Allow: several(cell)}).Allows(subject); {
	case rule == nil:
		return no
	case isExact:
		return exact
	}
	return loose
}

func denied(t *testing.T, cell string, subject rules.Subject) bool {
	t.Helper()
	return compile(t, rules.List{Deny: several(cell)}).Denies(subject) != nil
}

func TestTools(t *testing.T) {
	fetch := func(urls ...string) action.Action {
		return action.Action{Kind: action.Fetch, Tool: "web_fetch", URLs: urls}
	}
	issue := action.Action{Tool: "mcp_hub_get_issue", Server: "hub", Name: "get_issue",
		Input: json.RawMessage(`{"repo":"a/b","n":3,"o":{"x":1}}`)}
	explore := action.Action{Kind: action.Handoff, Tool: "spawn", Delegate: "Explore", Input: json.RawMessage(`{"model":"opus"}`)}
	background := action.Action{Kind: action.Shell, Tool: "shell", Command: "make",
		Input: json.RawMessage(`{"run_in_background":true,"timeout":5}`)}
	skill := action.Action{Kind: action.Inert, Tool: "Skill", Input: json.RawMessage(`{"skill":"deploy","args":"now"}`)}
	for _, c := range []struct {
		rule   string
		action action.Action
		deny   bool
		allow  string
	}{
		{"WebFetch", fetch("https://a.test"), true, loose},
		{"WebFetch(domain:a.test)", fetch("https://A.Test.:8443/x"), true, exact},
		{"WebFetch(domain:a.test)", fetch("https://www.a.test"), false, no},
		{"WebFetch(domain:a.test)", fetch("https://a.test@b.test/a.test"), false, no},
		{"WebFetch(domain:a.test)", fetch("https://a.test", "https://b.test"), true, no},
		{"WebFetch(domain:a.test) + WebFetch(domain:b.test)", fetch("https://a.test", "https://b.test"), true, exact},
		{"WebFetch(domain:a.test)", fetch(`https://a.test\@b.test`), true, no},
		{"WebFetch(domain:a.test)", fetch("https://a.test/%zz"), true, no},
		{"WebFetch(domain:a.test)", fetch("a.test:80/x"), true, no},
		{"WebFetch(domain:*.a.test)", fetch("https://x.y.a.test"), true, loose},
		{"WebFetch(domain:*.a.test)", fetch("https://a.test"), false, no},
		{"WebFetch(domain:a.*)", fetch("https://a.b.test"), false, no},
		{"WebFetch(domain:*)", fetch("https://a.b.test"), true, loose},
		{"WebFetch(domain:localhost:3000)", fetch("http://localhost:3001"), false, no},
		{"WebSearch", action.Action{Kind: action.WebSearch, Tool: "google"}, true, exact},

		{"mcp__hub", issue, true, loose},
		{"mcp__hub__*", issue, true, loose},
		{"mcp__hub__get_*", issue, true, loose},
		{"mcp__hub__get_issue", issue, true, exact},
		{"mcp__hub__get", issue, false, no},
		{"mcp__hu", issue, false, no},
		{"mcp__*", issue, true, no},
		{"*", issue, true, no},
		{"mcp__hub__get_issue", action.Action{Tool: "mcp__hub__get_issue"}, true, exact},
		{"mcp__my_hub", action.Action{Tool: "x", Server: "my.hub"}, true, loose},
		{"mcp__hub__*", action.Action{Tool: "mcp__hub__other__x", Server: "hub__other", Name: "x"}, true, no},
		{"mcp__hub__get_issue(repo:a/*)", issue, true, no},
		{"mcp__hub(n:3)", issue, true, no},
		{"mcp__hub(o:*)", issue, false, no},

		{"Agent", explore, true, no},
		{"Task(Explore)", explore, true, no},
		{"Agent(Plan)", explore, false, no},
		{"Agent(model:opus)", explore, true, no},
		{"spawn", explore, true, no},
		{"Bash(run_in_background:true)", background, true, no},
		{"Bash(timeout:*)", background, false, no},
		{"shell", background, true, no},
		{"PowerShell", background, false, no},
		{"Skill(deploy *)", skill, true, loose},
		{"Skill(review)", skill, false, no},
		{"lookup", action.Action{Tool: "lookup"}, true, exact},
		{"Edit", action.Action{Kind: action.Edit, Tool: "apply_patch"}, true, loose},
		{"Write", action.Action{Kind: action.Edit, Tool: "Edit"}, false, no},
	} {
		if got := denied(t, c.rule, call(c.action)); got != c.deny {
			t.Errorf("deny %s on %+v: %v", c.rule, c.action, got)
		}
		if got := allowed(t, c.rule, call(c.action)); got != c.allow {
			t.Errorf("allow %s on %+v: %s", c.rule, c.action, got)
		}
	}
}

var malformed = []string{"", "Bash(ls", "Bash()", "(ls)", "Bash (ls)", "rm -rf", "Bash(ls) x", "bash(ls *)", "Bash(:*)",
	"Bash(command:rm *)",
	"Read([a)", "Read(!)", "Read(file_path:.env)", "WebFetch(a.test)", "WebFetch(https://a.test)", "WebFetch(domain:a.test/x)", "mcp__",
	"mcp__a(b)"}

func TestMalformedRules(t *testing.T) {
	for _, text := range malformed {
		set, err := rules.Compile(home, rules.List{File: "settings.json", Ask: []string{text, "Bash(ls *)"}})
		if err == nil || !strings.Contains(err.Error(), fmt.Sprintf("settings.json: ask rule %q", text)) {
			t.Errorf("%q: %v", text, err)
		}
		if rule := set.Asks(shell("ls")); rule == nil || rule.Text != "Bash(ls *)" || rule.File != "settings.json" || rule.Verdict != action.Ask {
			t.Errorf("%q: the sound rule gave %+v", text, rule)
		}
		if standing := compile(t, rules.List{Allow: []string{text}}).Review()[0]; standing.Kept || !strings.Contains(standing.Why, "malformed") {
			t.Errorf("%q: %+v", text, standing)
		}
	}
}

func TestNilSetMatchesNothing(t *testing.T) {
	var set *rules.Set
	if rule,
		_ := set.Allows(shell("ls")); rule != nil || set.Denies(shell("ls")) != nil || set.Asks(shell("ls")) != nil || set.Review() != nil {
		t.Error("matched")
	}
}

func TestBroadRulesAreSetAside(t *testing.T) {
	review := func(text string) rules.Standing { return compile(t, rules.List{Allow: []string{text}}).Review()[0] }
	bash := func(specs ...string) (texts []string) {
		for _, spec := range specs {
			texts = append(texts, "Bash("+spec+")")
		}
		return texts
	}
	for _, text := range append(bash("*", "**", "* --version", "python*", "python:*", "python3.12 *", "py*", "/usr/bin/python3 *",
		"python -c *",
		"python -m *", "python3 -c 'import os.path *", "python -W ignore *", "node -e:*", "bash *", "sh -c *", "eval *", "source *", "awk *",
		"timeout *", "timeout 5 *", "timeout 5*", "sudo *", "sudo -u bob *", "sudo python *", "env *", "env A=1 *", "xargs:*", "A=1 *",
		"A=*", "ssh *", "ssh box *",
		"./*", "/usr/bin/*", "./scripts/*", "npm *", "npm*", "npm r*", "npm run *", "npm run:*", "npm --prefix x *", "npm exec *", "npx *",
		"npx -y *",
		"yarn *", "pnpm dlx *", "bun *", "bun run *", "uv run *", "uv run python *", "uv run --with x *", "poetry run:*", "go run *",
		"bundle exec *",
		"uv tool *", "yarn n*", "dotnet *", "xvfb-run *", "python -m timeit *", "osascript *", "chroot *", "sudo --odd bob *"),
		"Bash", "PowerShell", "PowerShell(Invoke-Expression *)", "Agent", "Agent(Explore)", "Task", "Monitor", "*", "mcp__*", "Write(docs/**)") {
		standing := review(text)
		if standing.Kept || standing.Why == "" || strings.HasPrefix(text, "Bash") && standing.Narrower == "" {
			t.Errorf("%s: %+v", text, standing)
		}
		if standing.Narrower != "" && !review(standing.Narrower).Kept {
			t.Errorf("%s: the suggestion %s is broad too", text, standing.Narrower)
		}
	}
	for _, text := range append(bash("npm test", "python x.py", "git *", "git*", "ls*", "make *", "npm test *", "npm install:*",
		"npm run test:*",
		"npm run test*", "npm run build *", "python -m pytest *", "python scripts/x.py *", "./gradlew *", "timeout 5 make *",
		"sudo systemctl status *",
		"uv run pytest *", "npx tsc *", "go test *", "cargo build:*", "bun test *", "CI=1 make *", "command -v *", `echo \*`,
		"docker *", "gh *", "kubectl *", "pnpm dev*", "pnpm lint *", "bash scripts/x.sh *", "java -jar a.jar *", "node --version *",
		"cargo test*"),
		"Edit", "Read(~/**)", "WebFetch", "mcp__hub__*", "Skill(review)") {
		if standing := review(text); !standing.Kept {
			t.Errorf("%s: %s", text, standing.Why)
		}
	}
}

func TestEveryCommonLauncherIsBroad(t *testing.T) {
	for name := range strings.FieldsSeq(`sh bash zsh dash ksh fish csh tcsh python pypy ipython py node nodejs deno bun tsx ts-node ruby perl
		php lua luajit Rscript julia java groovy awk gawk osascript pwsh powershell cmd eval source . npx pnpx bunx uvx ssh su parallel npm pnpm
		yarn uv poetry pipenv pipx pdm hatch conda bundle cargo go dotnet timeout nice stdbuf time nohup command builtin noglob xargs env sudo
		doas exec chroot busybox watch ionice flock taskset chrt setsid caffeinate unbuffer`) {
		if compile(t, rules.List{Allow: []string{"Bash(" + name + " *)"}}).Review()[0].Kept {
			t.Errorf("Bash(%s *) is kept", name)
		}
	}
	for _, spec := range []string{"pwsh -Command *", "powershell -NoProfile -c *", "cmd /c *", "deno run *", "deno eval *", "yarn node *",
		"uv tool run *", "pipx run *", "pdm run *", "conda run -n a *", "cargo run *", "su bob *", "node -r ./a.js *", "bash -lc *"} {
		if compile(t, rules.List{Allow: []string{"Bash(" + spec + ")"}}).Review()[0].Kept {
			t.Errorf("Bash(%s) is kept", spec)
		}
	}
}

func FuzzRules(f *testing.F) {
	for _, c := range allowCases {
		f.Add(several(c.rules)[0], c.command)
	}
	for _, c := range denyCases {
		f.Add(c.rule, c.command)
	}
	for _, c := range pathCases {
		f.Add("Read("+c.spec+")", c.file)
	}
	for _, text := range malformed {
		f.Add(text, "https://a.test")
	}
	f.Fuzz(func(t *testing.T, text, input string) {
		both := []string{text}
		set, _ := rules.Compile(home, rules.List{Allow: both, Deny: both})
		for _, subject := range []rules.Subject{shell(input), reading(input), call(action.Action{Kind: action.Fetch, URLs: []string{input}}),
			call(action.Action{Tool: input, Input: json.RawMessage(input)})} {
			denial := set.Denies(subject)
			if rule, _ := set.Allows(subject); rule != nil && (denial == nil || !set.Review()[0].Kept) {
				t.Errorf("%q allows %q, yet is set aside or would not deny it", text, input)
			}
		}
	})
}

func BenchmarkHookCall(b *testing.B) {
	var list rules.List
	for i := range 50 {
		list.Allow = append(list.Allow, fmt.Sprintf("Bash(tool%d run *)", i), fmt.Sprintf("Bash(npm run task%d)", i))
		list.Deny = append(list.Deny, fmt.Sprintf("Bash(tool%d purge:*)", i), fmt.Sprintf("Read(secrets%d/**)", i))
	}
	b.Run("compile", func(b *testing.B) {
		for b.Loop() {
			compile(b, list)
		}
	})
	b.Run("match", func(b *testing.B) {
		set, subject := compile(b, list), shell("cd src && tool49 run x 2>&1 | tail -5")
		subject.Reads = []action.Path{{Given: project + "/src/x", Real: project + "/src/x"}}
		for b.Loop() {
			if rule, _ := set.Allows(subject); rule == nil || set.Denies(subject) != nil {
				b.Fatal("wrong verdict")
			}
		}
	})
}
