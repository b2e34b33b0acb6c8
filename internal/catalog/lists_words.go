package catalog

import _ "embed" // for the lists

// Words of commands and tools. Each list says in its first line what it holds.
var (
	//go:embed lists/secret-words.txt
	SecretWords Words
	//go:embed lists/token-prefixes.txt
	TokenPrefixes Words
	//go:embed lists/grant-words.txt
	GrantWords Words
	//go:embed lists/guard-words.txt
	GuardWords Words
	//go:embed lists/people-words.txt
	PeopleWords Words
	//go:embed lists/money-words.txt
	MoneyWords Words
	//go:embed lists/kind-words.txt
	KindWords Words
	//go:embed lists/everyday-tasks.txt
	EverydayTasks Words
	//go:embed lists/stage-words.txt
	StageWords Words
	//go:embed lists/address-words.txt
	AddressWords Words
	//go:embed lists/public-words.txt
	PublicWords Patterns
	//go:embed lists/privileged-words.txt
	PrivilegedWords Patterns
	//go:embed lists/privileged-identities.txt
	PrivilegedIdentities Patterns
	//go:embed lists/local-contexts.txt
	LocalContexts Patterns
	//go:embed lists/providers.txt
	Providers Words
	//go:embed lists/launchers.txt
	Launchers Words
	//go:embed lists/browser-words.txt
	BrowserWords Words
	//go:embed lists/browser-hazards.txt
	BrowserHazards Words
	//go:embed lists/file-words.txt
	FileWords Words
	//go:embed lists/recipient-keys.txt
	RecipientKeys Patterns
	//go:embed lists/identity-keys.txt
	IdentityKeys Words
	//go:embed lists/loader-variables.txt
	LoaderVariables Words
	//go:embed lists/unchecked-variables.txt
	UncheckedVariables Patterns
	//go:embed lists/insecure-variables.txt
	InsecureVariables Patterns
)
