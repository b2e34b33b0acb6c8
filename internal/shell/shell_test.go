package shell_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/shell"
)

// recorder is a Machine that knows echo and eval, and lists every call to "show" with its words, an
// unresolved one as "?".
type recorder struct {
	shown, files, unreadable []string
	commands                 []*shell.Command
}

func (r *recorder) Run(c *shell.Command) shell.Word {
	r.commands = append(r.commands, c)
	switch c.Args[0].Text {
	case "echo":
		return shell.Word{Text: strings.Join(shell.Texts(c.Args[1:]), " ") + "\n"}
	case "eval":
		return c.Eval(r, strings.Join(shell.Texts(c.Args[1:]), " "))
	case "download":
		return shell.Opaque(shell.Mark{Kind: "download"})
	case "show":
		line := ""
		for _, word := range c.Args[1:] {
			if word.Open {
				word.Text = "?"
			}
			line += "<" + word.Text + ">"
		}
		r.shown = append(r.shown, line)
	}
	return shell.Opaque()
}

func (r *recorder) Input(_ string, path shell.Word) shell.Word {
	r.files = append(r.files, "<"+path.Text)
	return shell.Opaque()
}

func (r *recorder) Output(_ string, path, _ shell.Word, appends bool) {
	r.files = append(r.files, map[bool]string{false: ">", true: ">>"}[appends]+path.Text)
}

func (r *recorder) Variable(name string) shell.Word           { return shell.Word{Text: "$" + name, Open: true} }
func (r *recorder) ReadDir(dir string) ([]fs.DirEntry, error) { return os.ReadDir(dir) }
func (r *recorder) Unreadable(why string)                     { r.unreadable = append(r.unreadable, why) }
func (r *recorder) IsDir(dir string) bool {
	info, err := os.Stat(dir)
	return err == nil && info.IsDir()
}

func read(dir, text string) *recorder {
	r := new(recorder)
	shell.Run(r, text, shell.Start{Dir: dir, Shown: true, Budget: new(shell.Budget)})
	return r
}

// folder holds a.txt, b.txt, "c d.md" and the folder sub.
func folder(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{"a.txt", "b.txt", "c d.md"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Mkdir(filepath.Join(dir, "sub"), 0o700); err != nil {
		t.Fatal(err)
	}
	return dir
}

// inBash runs harmless text in a real shell, and lists its calls to "show" as a recorder does.
func inBash(t *testing.T, dir, text string) []string {
	bash, err := exec.LookPath("bash")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("there is no bash to confirm it")
	}
	bin := t.TempDir()
	program := "#!/bin/sh\n{ for word; do printf '<%s>' \"$word\"; done; echo; } >>\"$SHOWN\"\n"
	if err := os.WriteFile(filepath.Join(bin, "show"), []byte(program), 0o700); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(bash, "--norc", "-O", "extglob", "-c", text)
	cmd.Dir, cmd.Env = dir, []string{"PATH=" + bin + ":/usr/bin:/bin", "HOME=" + bin, "SHOWN=" + bin + "/shown", "INHERITED=yes"}
	_, _ = cmd.Output() // some cases end in a failure on purpose
	shown, _ := os.ReadFile(bin + "/shown")
	return strings.Split(strings.TrimSuffix(string(shown), "\n"), "\n")
}

func TestResolvesAsBashDoes(t *testing.T) {
	dir := folder(t)
	for _, c := range []struct{ name, text, want string }{
		{"quotes", `show 'a b' "c d" e\ f $'g\x68' ""`, "<a b><c d><e f><gh><>"},
		{"quoted text is no command", `show "; show no" # show no`, "<; show no>"},
		{"a name in pieces", `s"ho"\w a`, "<a>"},
		{"escapes in an assignment", `x='a'\''b'\ c\\d\é y=\~; show "$x" $y`, `<a'b c\dé><~>`},
		{"splitting", `x="a b"; show $x "$x"`, "<a><b><a b>"},
		{"IFS", `IFS=:; x=a:b; show $x`, "<a><b>"},
		{"parameter operators", `x=dir/f.go; show ${x%.go} ${x##*/} ${x//f/g} ${#x} ${y:-z}`, "<dir/f><f.go><dir/g.go><8><z>"},
		{"appending", `x=a; x+=b; show $x`, "<ab>"},
		{"arrays", `x=(a "b c"); x+=(d); show "${x[@]}" ${x[0]}`, "<a><b c><d><a>"},
		{"a variable grows into an array", `x=a; x+=(b); show "${x[@]}"`, "<a><b>"},
		{"braces", `show {a,b}{1..2}`, "<a1><a2><b1><b2>"},
		{"globs", `show *.txt *.md "*.txt" *.none`, "<a.txt><b.txt><c d.md><*.txt><*.none>"},
		{"a glob after cd", `cd sub && show ../a.*`, "<../a.txt>"},
		{"substitutions", "show $(echo a b) \"`echo c d`\"", "<a><b><c d>"},
		{"a substitution in a slice", `x=abc; : ${x:$(show a)}`, "<a>"},
		{"standard error is not captured", `f() { echo log >&2; echo a; }; show $(f)`, "<a>"},
		{"a here-document", "cat <<E\n$(show a)\nE\ncat <<'E'\n$(show no)\nE", "<a>"},
		{"subshells keep their variables", `x=a; (x=b); x=c | cat; show $x`, "<a>"},
		{"a prefix is not expanded in its command", `x=a; x=b show $x`, "<a>"},
		{"a loop", `for x in a b; do show $x; done`, "<a> <b>"},
		{"a function's arguments", `f() { shift; show "$@" $1; }; f a b c`, "<b><c><b>"},
		{"a function that is not called", `f() { show no; }; show a`, "<a>"},
		{"command passes a function by", `show() { :; }; show no; command show a`, "<a>"},
		{"a local variable ends with its function", `f() { local x=b; show $x; }; x=a; f; show $x`, "<b> <a>"},
		{"a prefix ends with its function", `f() { show $x; }; x=a; x=b f; show $x`, "<b> <a>"},
		{"a function sets a global", `f() { x=b; }; x=a; f; show $x`, "<b>"},
		{"a settled test", `x=a; if [ $x = b ]; then show no; elif [[ -n $x ]]; then show a; else show no; fi`, "<a>"},
		{"a settled chain", `[ a = b ] && show no || show a; [ a = a ] && show b && show c`, "<a> <b> <c>"},
		{"a settled case", `case ab in b*) show no;; a*) show a;; *) show no;; esac`, "<a>"},
		{"a chain sees its own assignments", `x=a; true && x=b && show $x`, "<b>"},
		{"set", `set -- a b; show $2`, "<b>"},
		{"eval", `x=a; eval 'x=b; show $x'; show $x`, "<b> <b>"},
		{"a trap", `trap 'show $x' EXIT; x=a`, "<a>"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if r := read(dir, c.text); strings.Join(r.shown, " ") != c.want || r.unreadable != nil {
				t.Errorf("read %q %q, want %s", r.shown, r.unreadable, c.want)
			}
			if real := inBash(t, dir, c.text); strings.Join(real, " ") != c.want {
				t.Errorf("bash ran %q, want %s", real, c.want)
			}
		})
	}
}

// Where the text does not settle what happens, whatever bash does must have been seen, or marked as unresolved.
func TestMissesNothingThatBashRuns(t *testing.T) {
	dir := folder(t)
	for _, c := range []struct{ name, text, want string }{
		{"both branches", `if false; then show a; else show b; fi`, "<a> <b>"},
		{"branches disagree", `x=a; if false; then x=b; fi; show $x`, "<?>"},
		{"an assignment after && may not happen", `x=a; false && x=b; show $x`, "<?>"},
		{"an assignment after || may not happen", `x=a; true || x=b; show $x`, "<?>"},
		{"arguments set in a branch", `set -- a; if false; then set -- b; fi; show $1`, "<?>"},
		{"a loop changes its variable", `x=a; while [ $x != b ]; do x=b; done; show $x`, "<?>"},
		{"read", `x=a; read x <<<b; show $x`, "<?>"},
		{"arithmetic", `x=1; ((x++)); show $x`, "<?>"},
		{"printf -v", `x=a; printf -v x b; show $x`, "<?>"},
		{"an inherited variable", `show $INHERITED`, "<?>"},
		{"a default does not settle a test", `x=${INHERITED:-no}; if [ "$x" = yes ]; then show a; fi`, "<a>"},
		{"a default does not settle a case", `case ${INHERITED:-no} in yes) show a;; esac`, "<a>"},
		{"an escaped pattern", `case a in \*) ;; a) show a;; esac`, "<a>"},
		{"an extended pattern", `case a in @(a|b)) show a;; esac`, "<a>"},
		{"a function that may not be defined", `if false; then show() { :; }; fi; show a`, "<a>"},
		{"a function defined two ways", `if true; then f() { show a; }; else f() { show b; }; fi; f`, "<b> <a>"},
		{"an exported function", `f() { show a; }; export -f f; bash -c f`, "<a>"},
		{"a process substitution", `cat <(show a)`, "<a>"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := read(dir, c.text)
			if strings.Join(r.shown, " ") != c.want {
				t.Errorf("read %q, want %s", r.shown, c.want)
			}
			for _, real := range inBash(t, dir, c.text) {
				if !slices.Contains(r.shown, real) && !slices.Contains(r.shown, "<?>") || real == "" {
					t.Errorf("bash ran %q, which is not among %q", real, r.shown)
				}
			}
		})
	}
}

func TestCircumstancesOfTheLastCommand(t *testing.T) {
	dir := folder(t)
	downloaded := func(w shell.Word) bool { _, ok := w.Marked("download"); return ok }
	for text, holds := range map[string]func(*shell.Command) bool{
		`cd sub; x`:                        func(c *shell.Command) bool { return c.Dir == filepath.Join(dir, "sub") && !c.Astray },
		`true && cd sub; x`:                func(c *shell.Command) bool { return c.Dir == filepath.Join(dir, "sub") && !c.Astray },
		`(cd sub); pushd sub; popd; x`:     func(c *shell.Command) bool { return c.Dir == dir },
		`cd $WHERE; x`:                     func(c *shell.Command) bool { return c.Dir == "" },
		`if y; then cd sub; fi; x`:         func(c *shell.Command) bool { return c.Dir == "" },
		`cd none; x`:                       func(c *shell.Command) bool { return c.Astray },
		`cd none && y; x`:                  func(c *shell.Command) bool { return c.Astray },
		`cd none && x`:                     func(c *shell.Command) bool { return !c.Astray },
		`set -e; cd none; x`:               func(c *shell.Command) bool { return !c.Astray },
		`a=1; export b=2; c=3 x`:           func(c *shell.Command) bool { return len(c.Env) == 2 && c.Env["b"].Text == "2" },
		`f() { y; }; a=1 f; x`:             func(c *shell.Command) bool { return len(c.Env) == 0 },
		`x &`:                              func(c *shell.Command) bool { return c.Background && c.Shown },
		`x >out`:                           func(c *shell.Command) bool { return !c.Shown },
		`a=$(x)`:                           func(c *shell.Command) bool { return !c.Shown },
		`a=$(x >&2)`:                       func(c *shell.Command) bool { return c.Shown },
		`echo a | x`:                       func(c *shell.Command) bool { return c.Stdin.Text == "a\n" },
		`a=$(download); x "b$a"`:           func(c *shell.Command) bool { return downloaded(c.Args[1]) },
		`download | { read a; x $a; }`:     func(c *shell.Command) bool { return downloaded(c.Args[1]) },
		`a=$(download); y || a=$(y); x $a`: func(c *shell.Command) bool { return downloaded(c.Args[1]) },
	} {
		if r := read(dir, text); !holds(r.commands[len(r.commands)-1]) {
			t.Errorf("%s: got %+v", text, r.commands[len(r.commands)-1])
		}
	}
}

func TestRedirections(t *testing.T) {
	got := read(t.TempDir(), `f=c; x <a >b 2>>$f 2>&1 >&-; { y; } &>d; y >&e; y <>f`).files
	if want := []string{"<a", ">b", ">>c", ">d", ">e", ">f"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestARedirectionNamesTheFileThatBashWouldOpen(t *testing.T) {
	r := read(folder(t), `x="c d"; y >\a.t\xt <b.t?t >>$x.md`)
	if got := strings.Join(r.files, "|"); got != "<b.txt|>a.txt|>>c d.md" {
		t.Errorf("got %s", got)
	}
}

func TestUnreadable(t *testing.T) {
	big := "x=" + strings.Repeat("a", 100000) + "; "
	for _, c := range []struct{ name, text, why string }{
		{"a syntax error", `if x`, "does not parse"},
		{"a prompt expansion", `y ${x@P}`, "may run code"},
		{"a name reference", `declare -n a=b`, "stands for another"},
		{"length", strings.Repeat("a", shell.MaxText+1), "256 KiB"},
		{"brackets", strings.Repeat("$(", shell.MaxNesting+1), "limit of 400"},
		{"recursion", `f() { f; }; f`, "400 levels"},
		{"a trap that sets itself", `f() { trap f EXIT; }; f`, "5000 statements"},
		{"statements", strings.Repeat("a;", shell.MaxCommands+1), "5000 statements"},
		{"empty substitutions", "y " + strings.Repeat("$()", shell.MaxCommands+1), "5000 statements"},
		{"loops in loops", `for a in {1..9000}; do for b in {1..9}; do y; done; done`, "5000 statements"},
		{"braces", `y {1..999}{1..999}{1..999}`, "limit of 10000"},
		{"words", "y " + strings.Repeat("{1..9000} ", 12), "100000 words"},
		{"variables", `for a in {1..2000}; do export v$a=1; done`, "1000 variables"},
		{"expanded text", big + "y " + strings.Repeat("$x", 100), "8 MiB"},
	} {
		if got := read(t.TempDir(), c.text).unreadable; len(got) != 1 || !strings.Contains(got[0], c.why) {
			t.Errorf("%s: got %q, want one reason with %q", c.name, got, c.why)
		}
	}
}

func TestReplacementsThatMultiplyAreUnresolved(t *testing.T) {
	for _, text := range []string{
		"x=" + strings.Repeat("a", 100000) + `; show "${x//a/$x}"`,
		"x=aaaaaaaaaa; show " + strings.Repeat("${x//a/", 12) + "b" + strings.Repeat("}", 12),
	} {
		if got := read(t.TempDir(), text).shown; len(got) != 1 || got[0] != "<?>" {
			t.Errorf("%.40s: got %.40q", text, got)
		}
	}
}

func TestLongChainIsRead(t *testing.T) {
	if r := read(t.TempDir(), strings.Repeat("y && ", 2*shell.MaxNesting)+"show a"); len(r.shown) != 1 || r.unreadable != nil {
		t.Errorf("got %q %q", r.shown, r.unreadable)
	}
}

// FuzzRun checks that no text crashes the reader, or hides a command that stands before it without saying so.
func FuzzRun(f *testing.F) {
	for _, seed := range []string{
		`x=(a "b c"); x+=(d); y "${x[@]:1}" ${x[0]/a/b} ${#x} ${z:-$'\x41'} {a,b}{1..3} ~/a* >f 2>&1 <<<a\ b`,
		`f() { local a=$1; shift; case $a in a|b*) y "$@";; esac; }; trap f EXIT; eval 'f a' &`,
		"for i in a b; do if [[ $i == a ]]; then cd $i || y $((i+1)); fi; done | while read -r l; do y <(y `y`); done",
		"declare -x a=1; set -e -- a; printf -v b c; alias c=d; cat <<-E\n\t${a^^} $(y)\nE",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if r := read("", "show a\n"+text); len(r.unreadable) == 0 && (len(r.shown) == 0 || r.shown[0] != "<a>") {
			t.Errorf("read %q", r.shown)
		}
	})
}
