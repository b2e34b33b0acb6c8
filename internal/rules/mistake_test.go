package rules_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/rules"
)

func TestMistakenRulesAreMended(t *testing.T) {
	tag, notes := shell("git tag v1"), reading("notes/a.md")
	page := call(action.Action{Kind: action.Fetch, URLs: []string{"https://a.test/x"}})
	for _, c := range []struct {
		text, fix string
		meant     rules.Subject
	}{
		{"Bash(git  tag *)", "Bash(git tag *)", tag},
		{"Bash(git tag: *)", "Bash(git tag *)", tag},
		{`Bash("git tag *")`, "Bash(git tag *)", tag},
		{"Bash(git:* v1)", "Bash(git * v1)", tag},
		{`Bash(^git\s+tag.*)`, "Bash(git tag*)", tag},
		{"Bash(rm *, git tag *)", "Bash(rm *) + Bash(git tag *)", tag},
		{"Bash(git tag *), Bash(x)", "Bash(git tag *) + Bash(x)", tag},
		{"Read(x) Bash(git tag *)", "Read(x) + Bash(git tag *)", tag},
		{"WebSearch, Read", "WebSearch + Read", notes},
		{"Shell(git tag *)", "Bash(git tag *)", tag},
		{"Bsh(git tag *)", "Bash(git tag *)", tag},
		{"Bahs('git  tag *'); Raed(x)", "Bash(git tag *) + Read(x)", tag},
		{"Read($HOME/app/notes/**)", "Read(~/app/notes/**)", notes},
		{"Read(${CLAUDE_PROJECT_DIR}/notes)", "Read(./notes)", notes},
		{"Read(*.{md,txt})", "Read(*.md) + Read(*.txt)", notes},
		{"Read({docs,notes}/*.{md,txt})", "Read(docs/*.md) + Read(docs/*.txt) + Read(notes/*.md) + Read(notes/*.txt)", notes},
		{"Read(.env, notes)", "Read(.env) + Read(notes)", notes},
		{"Read(" + project + "/notes)", "Read(/" + project + "/notes)", notes},
		{"WebFetch(host:a.test)", "WebFetch(domain:a.test)", page},
		{"WebFetch(domain:b.test,a.test)", "WebFetch(domain:b.test) + WebFetch(domain:a.test)", page},
		{"WebFetch(domain:.a.test)", "WebFetch(domain:a.test) + WebFetch(domain:*.a.test)", page},
	} {
		set := compile(t, rules.List{File: "settings.json", Deny: []string{c.text}})
		found := set.Mistakes()
		if len(found) != 1 || !slices.Equal(found[0].Fix, several(c.fix)) || !strings.Contains(found[0].String(), c.text+" in settings.json") {
			t.Errorf("%s: %+v", c.text, found)
		}
		if rule := set.Denies(c.meant); rule == nil || rule.Text != c.text {
			t.Errorf("%s: what it was meant for gave %+v", c.text, rule)
		}
	}
}

func TestAGuessIsOnlyReported(t *testing.T) {
	for text, advice := range map[string]string{"Bsh": "write Bash", "Read($SECRETS/**)": "write it out in full"} {
		set := compile(t, rules.List{Ask: []string{text}})
		if found := set.Mistakes(); len(found) != 1 || found[0].Advice() != advice || set.Asks(shell("ls")) != nil {
			t.Errorf("%s: %+v", text, found)
		}
	}
}

func TestSoundRulesAreNoMistakes(t *testing.T) {
	sound := []string{"Bash(rm -rf $HOME)", `Bash(echo "a  b")`, `Bash("a" "b")`, "Bash(npm run test:* --watch)", "Bash(rm .*)",
		"Bash(echo $(a), Read(b))", "Read(routes/$slug.tsx)", "Read($slug.tsx)", "Read({id}.ts)", "Edit(/docs/**)", "Read(//etc/**)",
		"run_shell_command(git push)", "shell", "bash", "Skill(deploy)", "Task", "LS", "TodoWrite", "Web*", "Rea*", "mcp__a__b", "*",
		"WebFetch(prompt:*key*)"}
	for _, c := range denyCases {
		sound = append(sound, c.rule)
	}
	if found := compile(t, rules.List{Deny: sound}).Mistakes(); found != nil {
		t.Error(found)
	}
}

func TestADomainIsDeniedToEveryProgram(t *testing.T) {
	with := func(act effect.Act, command string, targets ...effect.Target) rules.Subject {
		subject := shell(command)
		subject.Effects = []effect.Effect{{Act: act, Command: strings.Fields(command), Targets: targets}}
		return subject
	}
	host := effect.Target{Kind: effect.Host, Name: "a.test"}
	for _, c := range []struct {
		subject rules.Subject
		want    bool
	}{
		{with(effect.Fetch, "curl a.test", host), true},
		{with(effect.Change, "python3 post.py", host), true},
		{with(effect.Fetch, "git clone https://a.test/x/y"), true},
		{with(effect.Install, "pip install git+https://u@a.test/x/y"), true},
		{with(effect.Unknown, "frob --from=https://A.test"), true},
		{call(action.Action{Server: "browser", Name: "navigate", Input: json.RawMessage(`{"url":"https://a.test"}`)}), true},
		{with(effect.Fetch, "curl https://b.test/?next=https://a.test"), false},
		{with(effect.Commit, "git commit -m https://a.test"), false},
		{with(effect.Push, "git push", effect.Target{Kind: effect.Host, Name: "a.test", Implied: true}), false},
	} {
		if got := denied(t, "WebFetch(domain:a.test)", c.subject); got != c.want {
			t.Errorf("%s: %v", c.subject.Action.Summary(), got)
		}
	}
}
