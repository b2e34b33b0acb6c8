package code

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing"
)

var programs = []struct{ language, text, want string }{
	{"python", `import os; os.system("git push")`, "shell git push"},
	{"python", "from os import system as s\ns('make ' + 'all')", "shell make all"},
	{"python", `subprocess.run(["git", "push"], check=True, cwd="sub")`, "exec git push @sub"},
	{"python", `shutil.rmtree(os.path.expanduser('~/data'))`, "delete /home/dev/data"},
	{"python", "with tempfile.TemporaryDirectory() as d:\n  shutil.rmtree(d)", "delete /tmp/tmp.code"},
	{"python", "p: Path = Path.home() / 'a'\np.unlink()", "delete /home/dev/a"},
	{"python", "for f in ['a', 'b']:\n  os.remove(f'd/{f}')", "delete d/a; delete d/b"},
	{"python", `[p.unlink() for p in Path("data").glob("*.csv")]`, "delete data/*.csv"},
	{"python", "for f in os.listdir('d'):\n  os.remove(os.path.join('d', f))", "delete d/*"},
	{"python", `list(map(os.remove, glob.glob("d/*")))`, "delete d/*"},
	{"python", "def inner(q):\n  shutil.rmtree(q)\ndef outer(p):\n  inner(p)\nouter(DIR)\nDIR = 'notes'", "delete notes"},
	{"python", "os.chdir('sub')\nos.remove('a')", "delete sub/a"},
	{"python", "def test_a(tmp_path):\n  (tmp_path / 'a').write_text('x')", "write /tmp/tmp.code/a x"},
	{"python", "# os.system('a')\nprint(\"os.system('b')\")\nitems.remove('c')", ""},
	{"python", `d = json.load(sys.stdin); print(f"{d["a"]:>3} {{", [k.upper() for k in d.keys()])`, ""},
	{"python", `Path("a").open("w"); os.truncate("b", 0); df.to_csv("c")`, "write a $…; write b $…; write c $…"},
	{"python", `"a".replace("b", "c"); Path("a").replace("b")`, "move a b"},
	{"python", `exec(base64.b64decode(s))`, "evaluate $…"},
	{"python", `c = psycopg.connect("postgres://db/app"); c.execute("DROP TABLE t")`, "query DROP TABLE t postgres://db/app"},
	{"python", `sqlite3.connect("a.db").cursor().execute("delete from t")`, "query delete from t sqlite:a.db"},
	{"python", `User.objects.filter(a=1).delete()`, "query delete from User where $… "},
	{"python", `requests.post("https://x.test/u", data=open("a.csv").read())`, "read a.csv; request https://x.test/u $…[a.csv]"},
	{"python", `s3 = boto3.client("s3"); s3.delete_bucket(Bucket="b")`, "unmodelled s3; service b; partial"},
	{"python", `import git; git.Repo().git.push("origin", force=True)`, "unmodelled; exec git push --force origin; partial"},
	{"python", `import lib; lib.shuffle("notes"); lib.load_all("a"); lib.purge()`, "unmodelled notes; consults a; destroys; partial"},
	{"python", `import redis; redis.from_url(u).delete(k)`, "destroys; partial"},
	{"python", `print(os.environ["TOKEN"], len(os.environ["KEY"]))`, "print "},
	{"python", `print("a"`, "fault"},
	{"python", `print("a)`, "fault"},
	{"javascript", `require('child_process').execSync("git push")`, "shell git push"},
	{"javascript", "const dir = 'out'; fs.rmSync(`${dir}/${`a`}`, {recursive: true})", "delete out/a"},
	{"javascript", `import {rm as gone} from "node:fs/promises"; await gone("a")`, "delete a"},
	{"javascript", `const {unlinkSync} = require("fs"); ["a", "b"].forEach(f => unlinkSync(f))`, "delete a; delete b"},
	{"javascript", `const wipe = async (d) => { await fs.rm(d) }; wipe("a")`, "delete a"},
	{"javascript", `for (const f of fs.readdirSync("d")) fs.unlinkSync(path.join("d", f))`, "delete d/*"},
	{"javascript", `test("c", () => { const a = 1, b = 2; fs.openSync("a", "w") })`, "write a $…"},
	{"javascript", `/["/]/.exec(line); seen.delete(k) // fs.rmSync('a')`, ""},
	{"javascript", `console.log(Object.keys(require("./package.json").scripts))`, "read ./package.json"},
	{"javascript", "await $`git push`", "shell git push"},
	{"javascript", `await prisma.user.deleteMany({})`, "query delete from user "},
	{"go", "func TestA(t *testing.T) {\n dir := t.TempDir()\n c := exec.Command(\"git\", \"init\")\n c.Dir = dir\n}",
		"exec git init @/tmp/tmp.code"},
	{"go", "for _, f := range []string{\"a\", \"b\"} {\n if err := os.RemoveAll(f); err != nil { panic('\"') }\n}", "delete a; delete b"},
	{"go", `f, err := os.OpenFile("a", os.O_WRONLY|os.O_TRUNC, 0o600)`, "write a $…"},
	{"ruby", "`git push`; FileUtils.rm_rf 'data'", "shell git push; delete data"},
	{"ruby", "User.delete_all", "query delete from User "},
	{"ruby", "puts <<~A\n it's\nA\n%w[a b].each { |f| File.delete(f) }", "delete a; delete b"},
	{"perl", `unlink glob "notes/*"`, "delete notes/*"},
	{"perl", `rmtree("$ENV{HOME}/a"); open(my $f, ">", "b") or die`, "delete /home/dev/a; write b $…"},
	{"perl", `s/a("/b'/g; s{a}{b}; print if /[(]/`, ""},
	{"perl", `s/a/unlink("b")/e`, "delete b"},
	{"php", `array_map("unlink", glob("notes/*"));`, "delete notes/*"},
	{"php", `foreach (glob("d/*") as $f) { unlink($f); }`, "delete d/*"},
	{"rust", `fn f<'a>() { std::fs::remove_dir_all("a").unwrap(); Command::new("git").args(["push"]).arg("-f"); }`,
		"delete a; exec git push -f"},
	{"java", `class A { void main() { new java.io.File("a").delete(); } }`, "delete a"},
	{"c", `int main() { remove("a"); }`, "delete a"},
	{"R", `d <- "~/data"; unlink(d, recursive=TRUE)`, "delete /home/dev/data"},
}

func show(report Report) string {
	var lines []string
	for _, deed := range report.Deeds {
		line := string(deed.Kind)
		for _, arg := range deed.Args {
			if arg.Under != "" {
				arg.Text = arg.Under
			}
			if line += " " + arg.Text; len(arg.Files) > 0 {
				line += fmt.Sprint(arg.Files)
			}
		}
		if deed.Kind == Exec && deed.Dir.Text != "" {
			line += " @" + deed.Dir.Text
		}
		if deed.Kind != Import {
			lines = append(lines, line)
		}
	}
	if report.Partial {
		lines = append(lines, "partial")
	}
	if report.Fault != "" {
		lines = append(lines, "fault")
	}
	return strings.Join(lines, "; ")
}

func TestScan(t *testing.T) {
	for _, p := range programs {
		if got := show(Scan(Program{Language: p.language, Text: p.text, Home: "/home/dev"})); got != p.want {
			t.Errorf("%s\n got %q\nwant %q", p.text, got, p.want)
		}
	}
}

func TestModelsUseKnownWords(t *testing.T) {
	roles := []string{"text", "file", "folder", "parent", "parents", "same", "temporary", "environment", "arguments", "each", "fake",
		"stream", "glob", "command-folder"}
	files, _ := models.ReadDir("models")
	for _, file := range files {
		l := languageNamed(strings.TrimSuffix(file.Name(), path.Ext(file.Name())))
		for _, table := range []*language{l, {Table: &common}} {
			for word, entries := range table.All("call") {
				for _, entry := range entries {
					if meanings()[entry.Field(0)] == nil {
						t.Errorf("%s: %s has no meaning %v", file.Name(), word, entry)
					}
				}
			}
			for word, entries := range table.All("value") {
				if !slices.Contains(roles, entries[0].Field(0)) {
					t.Errorf("%s: %s has no role %v", file.Name(), word, entries)
				}
			}
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, p := range programs {
		f.Add(p.language, p.text)
	}
	f.Fuzz(func(t *testing.T, language, text string) {
		if report := Scan(Program{Language: language, Text: text}); len(report.Deeds) > maxDeeds {
			t.Errorf("%d deeds", len(report.Deeds))
		}
	})
}
