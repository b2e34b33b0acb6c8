package git_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

// TestFlagsAgainstGit checks that a flag takes the next word in the catalog exactly when it does in git's own help.
// A flag that only a newer git has is not understood, which is safe, so it is only logged.
func TestFlagsAgainstGit(t *testing.T) {
	dir := t.TempDir()
	git := func(args ...string) string {
		cmd := exec.Command("git", args...)
		cmd.Dir, cmd.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1", "HOME=" + dir, "LC_ALL=C"}
		out, _ := cmd.CombinedOutput() // help exits with 129
		return strings.ReplaceAll(string(out), "[no-]", "")
	}
	git("init")
	option := regexp.MustCompile(`(?m)^    (?:(-\w)(?:, )?)?(--[\w-]+)?( [<(\[.])?`)
	for subcommand := range strings.SplitSeq("push,commit,add,reset,checkout,switch,restore,clean,branch,tag,merge,rebase,cherry-pick,revert,"+
		"am,pull,fetch,clone,init,rm,mv,apply,gc,prune,read-tree,checkout-index,update-ref,symbolic-ref,ls-remote,stash push,"+
		"worktree add,worktree remove,remote add,remote set-url,config --get", ",") {
		words, checked := strings.Fields(subcommand), 0
		for _, match := range option.FindAllStringSubmatch(git(append(words, "--help-all")...), -1) {
			for flag := range strings.FieldsSeq(match[1] + " " + match[2]) {
				args := catalog.Lookup("git").Parse(shell.Words(append(words, flag, "word")...))
				given := args.Flags[len(args.Flags)-1]
				if checked++; len(args.Undeclared) > 0 {
					t.Logf("git %s %s is not declared", subcommand, flag)
				} else if takes := match[3] != ""; given.Valued != takes && (!takes || !given.Optional) {
					t.Errorf("git %s %s: the catalog has it take a value: %v", subcommand, flag, given.Valued)
				}
			}
		}
		if checked == 0 {
			t.Errorf("git %s listed no flags", subcommand)
		}
	}
}
