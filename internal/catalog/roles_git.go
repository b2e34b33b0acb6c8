package catalog

import _ "embed" // for the lists

// Roles that the front ends for git give a meaning to.
const (
	GitSetting      Role = "git-setting"  // KEY=value, for this command
	GitSettingFrom  Role = "git-variable" // KEY=VARIABLE, for this command
	GitFolder       Role = "git-folder"
	GitWorkTree     Role = "git-work-tree"
	GitRemote       Role = "git-remote"
	GitRevision     Role = "git-revision"     // where content comes from, or where a reference goes
	GitNewBranch    Role = "git-new-branch"   // a branch that it creates
	GitResetBranch  Role = "git-reset-branch" // a branch that it creates, or moves if it is there
	GitDetaches     Role = "git-detaches"
	GitTracks       Role = "git-tracks"
	GitLease        Role = "git-lease"
	GitDeletes      Role = "git-deletes"
	GitPrunes       Role = "git-prunes" // it deletes what a pattern matches there and not here
	GitTags         Role = "git-tags"
	GitFollowTags   Role = "git-follow-tags"
	GitSubmodules   Role = "git-submodules"
	GitUnnamedPaths Role = "git-unnamed-paths" // it takes paths from a file or from a dialog
	GitTracked      Role = "git-tracked"       // it takes in every tracked file, and no others
	GitUntracked    Role = "git-untracked"     // it takes in untracked files too
	GitIgnored      Role = "git-ignored"       // it takes in ignored files too
	GitOnlyIgnored  Role = "git-only-ignored"
	GitAdds         Role = "git-adds" // it adds a value, and replaces none
)

// What is known of git's settings and branches. Each list says in its first line what it holds.
var (
	//go:embed lists/git-program-keys.txt
	GitProgramKeys Patterns
	//go:embed lists/git-redirecting-keys.txt
	GitRedirectingKeys Patterns
	//go:embed lists/git-program-variables.txt
	GitProgramVariables Words
	//go:embed lists/git-usual-programs.txt
	GitUsualPrograms Words
	//go:embed lists/git-shared-branches.txt
	GitSharedBranches Words
)
