package code_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/analyze/code"
)

var programs = []struct{ language, text, want string }{
	{"python", `import os; os.system("git push")`, "shell git push"},
	{"python", "from os import system as s\ns('make ' + 'all')", "shell make all"},
	{"python", `subprocess.run(["git", "push"], check=True)`, "exec git push"},
	{"python", `shutil.rmtree(os.path.expanduser('~/data'))`, "delete /home/dev/data"},
	{"python", "d = tempfile.mkdtemp()\nshutil.rmtree(d)", "delete /tmp/tmp.code"},
	{"python", "p = Path.home() / 'a'\np.unlink()", "delete /home/dev/a"},
	{"python", "for f in ['a', 'b']:\n  os.remove(f)", "delete a; delete b"},
	{"python", "name = 'x'\nos.system(f'rm {name}')", "shell rm x"},
	{"python", "# os.system('a')\nprint(\"os.system('b')\")\nitems.remove('c')", ""},
	{"python", `exec(base64.b64decode(s))`, "opaque $…"},
	{"python", `c = psycopg.connect("postgres://db/app"); c.execute("DROP TABLE t")`, "query DROP TABLE t postgres://db/app"},
	{"python", `requests.post("https://x.test/u", data=open("a.csv").read())`, "read a.csv; request https://x.test/u $…[a.csv]"},
	{"python", `s3 = boto3.client("s3"); s3.delete_bucket(Bucket="b")`, "service b"},
	{"javascript", `require('child_process').execSync("git push")`, "shell git push"},
	{"javascript", "const dir = 'out'; fs.rmSync(`${dir}/a`, {recursive: true})", "delete out/a"},
	{"javascript", `/"/.exec(line); // fs.rmSync('a')`, ""},
	{"ruby", "`git push`; FileUtils.rm_rf 'data'", "shell git push; delete data"},
	{"ruby", "User.delete_all", "query delete from User "},
}

func TestDeeds(t *testing.T) {
	kinds := []string{"opaque", "shell", "exec", "read", "write", "append", "delete", "move", "request", "query", "service", "load", "set", "serve"}
	for _, p := range programs {
		var got []string
		for _, deed := range code.Deeds(code.Program{Language: p.language, Text: p.text, Home: "/home/dev"}) {
			line := kinds[deed.Kind]
			for _, arg := range deed.Args {
				if line += " " + arg.Text; len(arg.Files) > 0 {
					line += fmt.Sprint(arg.Files)
				}
			}
			got = append(got, line)
		}
		if got := strings.Join(got, "; "); got != p.want {
			t.Errorf("%s\n got %q\nwant %q", p.text, got, p.want)
		}
	}
}

func FuzzDeeds(f *testing.F) {
	for _, p := range programs {
		f.Add(p.language, p.text)
	}
	f.Fuzz(func(t *testing.T, language, text string) {
		if deeds := code.Deeds(code.Program{Language: language, Text: text}); len(deeds) > 1001 {
			t.Errorf("%d deeds", len(deeds))
		}
	})
}
