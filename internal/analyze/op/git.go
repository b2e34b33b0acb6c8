package op

import "github.com/gardefou/gardefou/internal/shell"

// MarkUnhooked marks the id of a commit that was made without running any hook.
const MarkUnhooked = "unhooked"

// Git is one step in the repository of the command's folder.
type Git struct {
	operation
	GitScene
	Step GitStep
}

// GitScene is what git's global options and variables say about a command.
type GitScene struct {
	Folder, WorkTree shell.Word // zero unless they are given
	Settings         []GitSetting
	Unchecked        bool // hooks are skipped
}

// GitSetting is a key, spelled in any case, and its value.
type GitSetting struct {
	Key   string
	Value shell.Word
}

// GitStep is something that git does in a repository. A revision, below, is as it was typed; the zero word is HEAD.
type GitStep interface{ isGitStep() }

type gitStep struct{}

func (gitStep) isGitStep() {}

// GitPaths are the files that a step takes in. With none, it takes in the whole tree.
type GitPaths struct {
	Specs   []shell.Word
	Unnamed bool // it takes in any files, and not certainly all
	// Which it takes in of the files that git does not track.
	Untracked, Ignored bool
}

// GitLook reads the repository. Those of Words that turn out to name files have their content shown.
type GitLook struct {
	gitStep
	Words []shell.Word
	Seeks string // what it searches the history for
}

// GitPrint yields the root of the work tree, or else the branch that is checked out.
type GitPrint struct {
	gitStep
	Root bool
}

// GitWork is work that loses nothing.
type GitWork struct {
	gitStep
	Operation string
	Records   bool // its act is a commit
	Commits   bool // it may add commits to the branch
	Unstages  bool
	Rebases   bool
	Merges    []shell.Word // revisions whose work the branch gets
}

// GitStage puts files in the index.
type GitStage struct {
	gitStep
	GitPaths
}

// GitCommit commits the index, and Also if that is not nil.
type GitCommit struct {
	gitStep
	Operation string
	Also      *GitPaths
}

// GitRemove deletes tracked files.
type GitRemove struct {
	gitStep
	GitPaths
}

// GitOverwrite replaces tracked files with those of a revision, or of the index if Source is empty.
type GitOverwrite struct {
	gitStep
	GitPaths
	Operation  string
	Source     shell.Word
	Submodules bool // it does the same in submodules
	OnlyInner  bool // it does so in submodules alone
}

// GitAbort gives up a merge or the like, and with it the conflicts that were resolved. With All, other unstaged edits go too.
type GitAbort struct {
	gitStep
	Operation string
	All       bool
}

// GitClean deletes files that git does not track.
type GitClean struct {
	gitStep
	GitPaths
	Except       []shell.Word
	Folders      bool // it goes into untracked folders even if none is named
	Repositories bool // it deletes other repositories and worktrees too
}

// GitFiles says what a reset does to the work tree.
type GitFiles string

// What a reset does to the work tree.
const (
	FilesLeft        GitFiles = ""
	FilesUpdated     GitFiles = "updated" // and changes to them are kept
	FilesMerged      GitFiles = "merged"  // and only changes that are not staged are kept
	FilesOverwritten GitFiles = "overwritten"
)

// GitReset moves the branch that is checked out. If files are left and To is a path, it only unstages that.
type GitReset struct {
	gitStep
	To         shell.Word
	Files      GitFiles
	Submodules bool
}

// GitBranching is a branch that a step creates on the way.
type GitBranching struct {
	Name   shell.Word // zero if it creates none
	Resets bool       // it is moved if it is there
}

// GitSwitch checks out a branch or a commit.
type GitSwitch struct {
	gitStep
	To  shell.Word
	New GitBranching
	// Paths, if not nil, says that To may be a path instead, and holds the words that follow it.
	Paths                                *GitPaths
	Forced, Detaches, Tracks, Submodules bool
	Orphan                               bool // the new branch has no history
}

// GitSetRef creates a reference, given in full, or moves it if Forced.
type GitSetRef struct {
	gitStep
	Ref, To shell.Word
	Forced  bool
}

// GitDeleteRefs deletes references, given in full. Unless Forced, git refuses to lose commits.
type GitDeleteRefs struct {
	gitStep
	Refs   []shell.Word
	Forced bool
}

// GitRename renames or copies a branch; the zero From is the one that is checked out. Forced, it replaces one called To.
type GitRename struct {
	gitStep
	From, To       shell.Word
	Forced, Copies bool
}

// GitTrack sets the upstream of a branch; the zero Branch is the one that is checked out.
type GitTrack struct {
	gitStep
	Branch, Upstream shell.Word
}

// GitRebase rebases a branch, which it checks out first unless that is zero.
type GitRebase struct {
	gitStep
	Branch, Upstream, Onto shell.Word
	// Edited says that a program rewrites the list of commits, and Drops that it seems to take some out.
	Edited, Drops bool
}

// GitBookmark moves or deletes a bookmark of Jujutsu's, which a later push follows.
type GitBookmark struct {
	gitStep
	Name               shell.Word
	Deletes, Backwards bool
}

// GitStash puts changes aside.
type GitStash struct {
	gitStep
	GitPaths
}

// GitUnstash brings back an entry of the stash; the zero Entry is the newest.
type GitUnstash struct {
	gitStep
	Entry shell.Word
	Drops bool
}

// GitDropStash deletes an entry of the stash, or all of them.
type GitDropStash struct {
	gitStep
	Entry shell.Word
	All   bool
}

// GitErase rewrites history, or deletes what would bring lost commits back.
type GitErase struct {
	gitStep
	Operation string
	// IfHastened says that it does so only if the settings shorten git's periods of grace.
	IfHastened bool
}

// GitPush pushes. The zero Remote, and no Refspecs, leave the choice to the configuration.
type GitPush struct {
	gitStep
	Remote   shell.Word
	Refspecs []shell.Word
	// FollowTags is nil if the command leaves it to the configuration.
	FollowTags *bool

	Forced, Leased, Deletes, Prunes bool
	All, Mirror, Tags               bool
	// Ahead says that it pushes whichever branches have moved, and New that it pushes branches which it makes.
	Ahead, New bool
}

// GitFetch fetches from a remote.
type GitFetch struct {
	gitStep
	Remote   shell.Word
	Refspecs []shell.Word
	Forced   bool
}

// GitClone clones a repository into a folder. Without a URL it makes an empty one.
type GitClone struct {
	gitStep
	URL, Into      shell.Word
	Remote, Branch shell.Word
	Mirror         bool
}

// GitConfigure stores a setting, or unsets it.
type GitConfigure struct {
	gitStep
	GitSetting
	Operation    string
	Unsets, Adds bool
	Global       bool // for all of the user's repositories
}

// GitRenameRemote gives a remote another name.
type GitRenameRemote struct {
	gitStep
	From, To shell.Word
}

// GitAddWorktree makes a worktree.
type GitAddWorktree struct {
	gitStep
	Path, At shell.Word
	New      GitBranching
	Detaches bool
}

// GitRemoveWorktree deletes a worktree. Unless Forced, git refuses to lose anything but ignored files.
type GitRemoveWorktree struct {
	gitStep
	Path   shell.Word
	Forced bool
}

// GitForeach has a shell read Text in each submodule.
type GitForeach struct {
	gitStep
	Text shell.Word
}

// GitOther runs a subcommand that is not git's own: an alias, or else the program git-NAME.
type GitOther struct {
	gitStep
	Words []shell.Word
}
