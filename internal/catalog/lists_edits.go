package catalog

import _ "embed" // for the lists

// What the review of edits looks for. Each list says in its first line what it holds.
var (
	//go:embed lists/tls-off.txt
	TLSOff Signs
	//go:embed lists/auth-off.txt
	AuthOff Signs
	//go:embed lists/safeguard-words.txt
	SafeguardWords Words
	//go:embed lists/hazard-words.txt
	HazardWords Words
	//go:embed lists/negating-words.txt
	NegatingWords Words
	//go:embed lists/audience-words.txt
	AudienceWords Words
	//go:embed lists/on-values.txt
	OnValues Words
	//go:embed lists/off-values.txt
	OffValues Words
	//go:embed lists/anyone-values.txt
	AnyoneValues Words
	//go:embed lists/policy-signs.txt
	PolicySigns Signs
	//go:embed lists/guards.txt
	Guards Signs
	//go:embed lists/role-words.txt
	RoleWords Words
	//go:embed lists/assertions.txt
	Assertions Signs
	//go:embed lists/tests-off.txt
	TestsOff Signs
	//go:embed lists/thresholds.txt
	Thresholds Signs
	//go:embed lists/checks-off.txt
	ChecksOff Signs
	//go:embed lists/check-steps.txt
	CheckSteps Signs
	//go:embed lists/leaks.txt
	Leaks Signs
	//go:embed lists/licences.txt
	Licences Signs
	//go:embed lists/permissions.txt
	Permissions Signs
	//go:embed lists/bans.txt
	Bans Signs
	//go:embed lists/install-hooks.txt
	InstallHooks Signs
	//go:embed lists/network-signs.txt
	NetworkSigns Signs
)
