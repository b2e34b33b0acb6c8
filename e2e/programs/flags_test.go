//go:build e2e

// Package programs checks the catalog against the programs that it describes. It only asks them for their help.
package programs

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/catalog"
)

// commonest holds the programs that agents ran most in public transcripts, each with its commonest subcommands.
// Git, which leads, is checked in internal/analyze/git.
var commonest = []struct{ program, subcommands, help string }{
	{"grep", "", "--help"},
	{"head", "", "--help"},
	{"sed", "", "--help"},
	{"tail", "", "--help"},
	{"go", "build,test", "help build"},
	{"go", "test", "help testflag"},
	{"gh", "api,pr view,pr list,pr create,pr checks,pr diff,pr edit,pr comment,pr merge,pr review,pr close,pr ready,pr checkout," +
		"issue view,issue list,issue create,issue comment,issue edit,issue close,run view,run list,run watch,run rerun,repo view," +
		"repo create,repo edit,release create,workflow run,secret set", "--help"},
	{"cat", "", "--help"},
	{"ls", "", "--help"},
	{"rg", "", "-h"},
	{"mise", "run,exec", "-h"},
	{"uv", "run,sync,add,pip install,venv,publish", "-h"},
	{"npm", "install,ci,run,test,publish,exec,version", "-h"},
	{"python", "", "-h"},
	{"pnpm", "install,add,run,publish", "-h"},
	{"find", "", "--help"},
	{"wc", "", "--help"},
	{"nl", "", "--help"},
	{"cargo", "build,test,run,check,publish", "-h"},
	{"curl", "", "--help all"},
	{"pytest", "", "-h"},
	{"sort", "", "--help"},
	{"rm", "", "--help"},
	{"env", "", "--help"},
	{"node", "", "-h"},
	{"golangci-lint", "run", "-h"},
	{"gofmt", "", "-h"},
	{"jq", "", "-h"},
	{"awk", "", "--help"},
	{"npx", "", "-h"},
	{"sqlite3", "", "-help"},
	{"mkdir", "", "--help"},
}

// option is one entry of a program's help.
type option struct {
	names []string
	value string // what stands for its value; it starts with "[" if that may be left out
}

var (
	column   = regexp.MustCompile(`(?m)^[ \t]{0,8}(-{1,2}[\w?#:][^\t\n]*?)(?:  |\t| : |$)`)
	spelling = regexp.MustCompile(`(?:^|, ?)(--?[\w?#:][\w.-]*\w|-[\w?#:])(?:\.\.\.)?(\[=|=| )?(\[?<[^>]*>|[^ ,]*)`)
	usage    = regexp.MustCompile(`\[(--?\w[\w-]*)((?:\|--?\w[\w-]*)*)( <[^>]*>)?`)
	test     = regexp.MustCompile(`\s(-[a-z][\w-]+)()( [A-Z\[]\S*)?`)
)

// optionsIn reads a help text. Most programs give each option a line; npm and find run them together.
func optionsIn(program, help string) (options []option) {
	help = strings.ReplaceAll(help, "[no-]", "")
	if inline := map[string]*regexp.Regexp{"npm": usage, "npx": usage, "find": test}[program]; inline != nil {
		help, _, _ = strings.Cut(help, "Valid arguments for -D")
		for _, match := range inline.FindAllStringSubmatch(help, -1) {
			for name := range strings.SplitSeq(match[1]+match[2], "|") {
				options = append(options, option{[]string{name}, strings.Trim(match[3], " [")})
			}
		}
		return options
	}
	for _, line := range column.FindAllStringSubmatch(help, -1) {
		var o option
		for _, match := range spelling.FindAllStringSubmatch(line[1], -1) {
			if o.names = append(o.names, match[1]); match[2] == "[=" || strings.HasPrefix(match[3], "[") {
				o.value = "[" + match[3]
			} else if match[2] != "" {
				o.value = match[3]
			}
		}
		if isProse := len(strings.Fields(line[1])) > 2*len(o.names)+1 && !strings.HasPrefix(o.value, "<"); !isProse {
			options = append(options, o)
		}
	}
	return options
}

func helpOf(t *testing.T, words []string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), words[0], words[1:]...)
	home, err := os.MkdirTemp("", "help")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(home) // unlike t.TempDir, it lets a program's background process go on writing there
	command.Dir = home
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + command.Dir, "LC_ALL=C", "NO_COLOR=1", "COLUMNS=200", "GOTOOLCHAIN=local",
		"GOTELEMETRY=off", "MISE_OFFLINE=1", "NO_UPDATE_NOTIFIER=1", "GH_NO_UPDATE_NOTIFIER=1", "GH_TELEMETRY=false"}
	out, err := command.CombinedOutput()
	if len(out) == 0 { // some end their help with a failing status
		t.Fatalf("%s: %v", words, err)
	}
	return string(out)
}

// TestFlags checks what could make the gate misread a command. A flag that the catalog lacks is never taken for known, unless
// the program is said to have only harmless ones, so it is only logged.
func TestFlags(t *testing.T) {
	for _, c := range commonest {
		for subcommand := range strings.SplitSeq(c.subcommands, ",") {
			words := strings.Fields(c.program + " " + subcommand)
			t.Run(strings.Join(words, " "), func(t *testing.T) {
				t.Parallel()
				asking := slices.Concat(words, strings.Fields(c.help))
				if strings.HasPrefix(c.help, "help ") {
					asking = strings.Fields(c.program + " " + c.help)
				}
				options := optionsIn(c.program, helpOf(t, asking))
				if len(options) < 2 {
					t.Fatalf("its help lists %d options", len(options))
				}
				var lacking []string
				for _, o := range options {
					lacking = append(lacking, check(t, words, o)...)
				}
				t.Logf("%d options; not declared: %s", len(options), strings.Join(lacking, " "))
			})
		}
	}
}

// misleading holds the flags of which the help does not show how they are read.
var misleading = []string{
	"find -not", "find -and", "find -or", // what follows is a test
	"jq -f", "jq --from-file", "uv run -m", "uv run --module", // switches that say what the next operand is
	"find -regextype", "pnpm publish --otp", "pnpm publish --publish-branch", "npm version --preid", // their values are not shown
	"pnpm install -s", "pnpm install --silent", "npm publish --provenance", // shown with another flag's value
}

var namesProgram = regexp.MustCompile(`(?i)^\W*(command|cmd|prog|program)\W*$`)

// check compares an option with the catalog, and returns those of its spellings that are not declared.
func check(t *testing.T, words []string, o option) (lacking []string) {
	t.Helper()
	var roles []string
	for _, name := range o.names {
		_, args := catalog.Read(append(slices.Clip(words), name, "word"))
		if len(args.Flags) == 0 || len(args.Undeclared) > 0 {
			if args.Tolerance == catalog.StillKnown && namesProgram.MatchString(o.value) {
				t.Errorf("%s takes a program, yet passes for harmless", name)
			}
			lacking, roles = append(lacking, strings.TrimSuffix(name+"="+o.value, "=")), append(roles, "")
			continue
		}
		given := args.Flags[0]
		takes := given.Valued || given.Plays(catalog.Last) || given.Plays(catalog.Count)
		open := strings.HasPrefix(o.value, "[") || slices.Contains(misleading, strings.Join(words, " ")+" "+name)
		if takes != (o.value != "") && !open && !given.Plays(catalog.Help) && !given.Plays(catalog.Unread) {
			t.Errorf("%s %s: the catalog has it take the next word: %v", name, o.value, takes)
		}
		roles = append(roles, rolesOf(given))
	}
	if len(slices.Compact(roles)) > 1 {
		t.Errorf("%s are one flag, but have the roles %q", o.names, roles)
	}
	return lacking
}

// rolesOf leaves out help, which costs nothing if it is missed.
func rolesOf(given catalog.Given) (text string) {
	for _, role := range given.Roles {
		if role != catalog.Help {
			text += " " + string(role)
		}
	}
	return text
}
