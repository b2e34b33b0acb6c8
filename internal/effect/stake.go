package effect

// Stake is something that an action is known to destroy, named in the way that saving it takes.
type Stake struct {
	// Path is a file, a folder or a local database: absolute, with the links above it resolved.
	Path string
	// Repo is the root of a working tree. Alone, it stands for all that git does not hold there.
	Repo string
	// Ref is a reference of Repo that is deleted or moved away from its commits: "refs/heads/x", "refs/stash".
	Ref string
	// Remote is set if Ref is one of that remote's.
	Remote string
}
