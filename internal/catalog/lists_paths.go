package catalog

import _ "embed" // for the lists

// Kinds of file. Each list says in its first line what it holds.
var (
	//go:embed lists/protected-files.txt
	ProtectedFiles Paths
	//go:embed lists/pipeline-files.txt
	PipelineFiles Paths
	//go:embed lists/state-files.txt
	StateFiles Paths
	//go:embed lists/secret-files.txt
	SecretFiles Paths
	//go:embed lists/not-secret-files.txt
	NotSecretFiles Paths
	//go:embed lists/private-files.txt
	PrivateFiles Paths
	//go:embed lists/source-files.txt
	SourceFiles Paths
	//go:embed lists/test-files.txt
	TestFiles Paths
	//go:embed lists/prose-files.txt
	ProseFiles Paths
	//go:embed lists/manifest-files.txt
	ManifestFiles Paths
	//go:embed lists/served-files.txt
	ServedFiles Paths
	//go:embed lists/library-files.txt
	LibraryFiles Paths
	//go:embed lists/startup-files.txt
	StartupFiles Paths
	//go:embed lists/autorun-files.txt
	AutorunFiles Paths
	//go:embed lists/access-files.txt
	AccessFiles Paths
	//go:embed lists/rebuildable-files.txt
	RebuildableFiles Paths
	//go:embed lists/rebuildable-if-ignored.txt
	RebuildableIfIgnored Paths
	//go:embed lists/policy-files.txt
	PolicyFiles Paths
	//go:embed lists/user-caches.txt
	UserCaches Paths
	//go:embed lists/hook-files.txt
	HookFiles Paths
)
