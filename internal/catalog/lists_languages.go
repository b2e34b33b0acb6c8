package catalog

import _ "embed" // for the lists

// Lists about code, databases and requests. Each says in its first line what it holds.
var (
	//go:embed lists/loaded-by-tests.txt
	LoadedByTests Paths
	//go:embed lists/database-words.txt
	DatabaseWords Words
	//go:embed lists/local-databases.txt
	LocalDatabases Words
	//go:embed lists/test-words.txt
	TestWords Words
	//go:embed lists/local-stages.txt
	LocalStages Words
	//go:embed lists/lookup-routes.txt
	LookupRoutes Words
	//go:embed lists/search-routes.txt
	SearchRoutes Words
	//go:embed lists/discussion-words.txt
	DiscussionWords Words
	//go:embed lists/note-words.txt
	NoteWords Words
	//go:embed lists/secret-stores.txt
	SecretStores Patterns
	//go:embed lists/looking-words.txt
	LookingWords Words
	//go:embed lists/editor-words.txt
	EditorWords Words
	//go:embed lists/joining-words.txt
	JoiningWords Words
)
