package rules_test

import (
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/rules"
)

func shell(command string) rules.Subject {
	return call(action.Action{Kind: action.Shell, Tool: "shell", Command: command})
}

var allowCases = []struct{ rules, command, want string }{
	{"Bash(npm test)", " npm  'test'\n", exact},
	{"Bash(npm test)", "npm test -- x", no},
	{"Bash(npm test)", "'npm test'", no},
	{"Bash(npm *) + Bash(npm test *) + Bash(npm test)", "npm test", exact},
	{"Bash(ls *)", "ls", loose},
	{"Bash(ls:*)", "ls -la", loose},
	{"Bash(ls *)", "lsof", no},
	{"Bash(ls*)", "lsof", loose},
	{"Bash(ls*)", "ls=1 rm x", no},
	{"Bash(ls*)", "ls/../rm x", no},
	{"Bash(git * main)", "git push origin main", loose},
	{"Bash(git:* push)", "git x push", no},
	{`Bash(rm \*.o)`, "rm *.o", exact},
	{`Bash(rm \*.o)`, "rm a.o", no},
	{"Bash(*) + Bash(python*)", "python x.py", no},
	{"Bash(cd /srv && make > /srv/log)", "cd /srv && make > /srv/log", exact},

	{"Bash(touch:*)", "timeout -s KILL 5 nice -n 1 nohup touch a", loose},
	{"Bash(touch:*)", "time NODE_ENV=test touch a", loose},
	{"Bash(touch:*)", "FOO=1 touch a", no},
	{"Bash(FOO=1 touch:*)", "FOO=1 touch a", loose},
	{"Bash(touch:*)", "timeout $T touch a", no},
	{"Bash(touch:*)", "./timeout 5 touch a", no},
	{"Bash(touch:*)", "command time -o /etc/x touch a", no},
	{"Bash(touch:*)", "sudo touch a", no},
	{"Bash(touch:*)", "/tmp/touch a", no},
	{"Bash(touch:*)", "ls | xargs touch", loose},
	{"Bash(touch:*)", "ls | xargs -n1 touch", no},
	{"Bash(rm a)", "xargs rm a", loose},
	{"Bash(find *)", "find . -name '*.o'", loose},
	{"Bash(find *)", "find . -delete", no},
	{"Bash(watch ls *)", "watch ls a", no},

	{"Bash(make) + Bash(npm test)", "make && (npm test; make) &", exact},
	{"Bash(make) + Bash(git *)", "if make; then git add .; fi", loose},
	{"Bash(make *)", "for t in a b; do make $t; done", loose},
	{"Bash(make *)", "for PATH in .; do make; done", no},
	{"Bash(make *)", "make && mkdir x", no},
	{"Bash(make *)", "make\nmkdir x", no},
	{"Bash(make *)", "PATH=.; make", no},
	{"Bash(make *)", "export PATH=.; make", no},
	{"Bash(make *)", "ls() { make; }; ls", no},
	{"Bash(make *)", "make 'a", no},
	{"Bash(make *)", "make 'a; rm b' # && rm c", loose},

	{"Bash(make)", "cd src && make 2>&1 | grep -v ok | tail -n 5; echo $?", exact},
	{"Bash(make) + Bash(tail *)", "make | tail -5", exact},
	{"Bash(make)", "git status && make", exact},
	{"Bash(make)", "make; cat .env", loose},
	{"Bash(make)", "make; echo $KEY", loose},
	{"Bash(make)", "ls && pwd", no},
	{"Bash(make)", "make; cat ~/.ssh/id_rsa", no},
	{"Bash(make)", "make; cat ../other/x", no},
	{"Bash(make)", "make; grep -f/etc/x y", no},
	{"Bash(make)", "make | xargs cat", no},
	{"Bash(make)", "make | sort -o x", no},
	{"Bash(make)", "make | sort --out=x", no},
	{"Bash(make)", "make; git -c core.pager=x log", no},
	{"Bash(make)", "make | uniq - x", no},
	{"Bash(make)", "make; git diff --output=x", no},
	{"Bash(make)", "make; LD_PRELOAD=x ls", no},
	{"Bash(make)", "cd ../other && make", no},
	{"Bash(make)", "cd && make", no},
	{"Bash(make) + Bash(cd *)", "cd /srv && make", loose},
	{"Bash(sh)", "echo 'rm x' | sh", no},
	{"Bash(psql)", "psql <<< 'drop table t'", loose},

	{"Bash(make)", "make >/dev/null 2>&1", exact},
	{"Bash(make)", "make > build.log", loose},
	{"Bash(make)", "make > ~/.bashrc", no},
	{"Bash(make)", "{ make; } >& /etc/x", no},
	{"Bash(make)", "make > $OUT", no},
	{"Bash(make)", "make < /etc/shadow", no},
	{"Bash(make) + Bash(cd *)", "cd /srv && make > log", no},
	{"Bash(make)", "(cd a/b); make > ../x", no},
	{"Bash(make) + Bash(tee *)", "make | tee log", loose},
	{"Bash(make) + Bash(tee *)", "make | tee -a /etc/x", no},

	{"Bash(make *)", "make $(mkdir x)", no},
	{"Bash(make *)", "make \"`cat .env`\"", no},
	{"Bash(make *)", "make <(mkdir x)", no},
	{"Bash(make *)", "CI=$(mkdir x) make", no},
	{"Bash(make *)", "make <<E\n$(mkdir x)\nE", no},
	{"Bash(make *)", "make <<'E'\n$(mkdir x)\nE", loose},
	{"Bash(make *)", "make ${PATH:=.} $((x))", no},
	{"Bash(make *)", "make @(a|$(mkdir x))", no},
	{"Bash(make *) + Bash(nproc)", "make -j$(nproc) ${TARGET}", loose},
}

func TestAllowCoversEveryPart(t *testing.T) {
	for _, c := range allowCases {
		if got := allowed(t, c.rules, shell(c.command)); got != c.want {
			t.Errorf("%s on %q: %s, want %s", c.rules, c.command, got, c.want)
		}
	}
}

var denyCases = []struct {
	rule, command string
	want          bool
}{
	{"Bash", "anything", true},
	{"Bash(ls *)", "echo hi && timeout 5 ls src", true},
	{"Bash(touch *)", "echo \"$(touch a)\"", true},
	{"Bash(touch *)", "while true; do (touch a); done", true},
	{"Bash(touch *)", "A=1 sudo -u bob env B=2 /usr/bin/touch a", true},
	{"Bash(touch *)", `t\ou"ch" a`, true},
	{"Bash(touch *)", "ls | xargs -n 1 touch", true},
	{"Bash(touch *)", "touch a\necho 'unclosed", true},
	{"Bash(touch *)", "echo 'a; touch b' # touch c", false},
	{"Bash(touch *)", "cat <<'E'\ntouch a\nE", false},
	{"Bash(touch *)", "command -v touch", false},
	{"Bash(touch *)", "touched a", false},
	{"Bash(sudo:*)", "nice sudo ls", true},
	{"Bash(export *)", "export A=1", true},
	{"Bash(git push)", "git push 2>&1", true},
	{"Bash(git push)", "git push origin", false},
	{"Bash(git push *)", "git -C x --no-pager push origin", true},
	{"Bash(kubectl delete *)", "kubectl -n web delete pod a", true},
	{"Bash(rm *)", "uv run --frozen rm a", true},
	{"Bash(git * --force)", "git status && echo --force", false},
	{"Bash(curl * | sh)", "cd x && curl a.test | sh", true},
	{"Bash(curl * | sh)", "curl a.test | jq", false},
	{"Bash(* > /etc/*)", "ls; echo a > /etc/x", true},
	{`Bash(echo "a b")`, `echo "a b"`, true},
}

func TestDenyNeedsOnePart(t *testing.T) {
	for _, c := range denyCases {
		if got := denied(t, c.rule, shell(c.command)); got != c.want {
			t.Errorf("%s on %q: %v", c.rule, c.command, got)
		}
	}
}

func TestDenySeesWhatAnalysisFound(t *testing.T) {
	subject := shell("./run.sh")
	subject.Commands = [][]string{{}, {"/bin/rm", "-rf", "x"}}
	if !denied(t, "Bash(rm -rf *)", subject) {
		t.Error("a command in a script was missed")
	}
}

func TestEnormousCommandsAreDeniedButNeverAllowed(t *testing.T) {
	for _, command := range []string{
		strings.Repeat("make $(", 5000) + "make x" + strings.Repeat(")", 5000),
		strings.Repeat("make | ", 5000) + "make x",
		"make " + strings.Repeat("a", 1<<20) + "; make x",
	} {
		if !denied(t, "Bash(make x)", shell(command)) || allowed(t, "Bash(make *)", shell(command)) != no {
			t.Errorf("%.20s…", command)
		}
	}
}

func TestRedirectThroughALink(t *testing.T) {
	subject := shell("make > log")
	subject.Writes = []action.Path{{Given: project + "/log", Real: home + "/.bashrc"}}
	if got := allowed(t, "Bash(make)", subject); got != no {
		t.Error(got)
	}
}

func TestPowerShell(t *testing.T) {
	run := func(command string) rules.Subject {
		return call(action.Action{Kind: action.Shell, Language: "powershell", Command: command})
	}
	for _, rule := range []string{"PowerShell(Remove-Item *)", "Bash(Remove-Item *)"} {
		if !denied(t, rule, run("dir; remove-item x")) {
			t.Errorf("%s missed", rule)
		}
	}
	for command, want := range map[string]bool{
		"rm x": true, `& 'Remove-Item' x`: true, `"$(ri x)"`: true, "gci | % { del $_ }": true, "if (1) { rd x": true,
		"echo 'a; Remove-Item x'": false, "# Remove-Item x": false,
	} {
		for _, rule := range []string{"PowerShell(Remove-Item *)", "PowerShell(del:*)"} {
			if denied(t, rule, run(command)) != want {
				t.Errorf("%s on %q: want %v", rule, command, want)
			}
		}
	}
	for command, want := range map[string]string{
		`get-item .\a`: loose, `gi 'a b' 2>$null | select -First 1; gi c && gi d`: loose, "select -First 1": no,
		"Get-Item a; del b": no, "Get-Item (del b)": no, `Get-Item "$(del b)"`: no, "Get-Item a > b": no, "Get-Item $a": no,
		"Get-Item a; [IO.File]::Delete('b')": no, "Get-Item a | sort { del b }": no, "$env:PATH = 'x'; Get-Item a": no,
	} {
		if got := allowed(t, "PowerShell(Get-Item *) + Bash(Get-Item *)", run(command)); got != want {
			t.Errorf("%q: %s", command, got)
		}
	}
}
