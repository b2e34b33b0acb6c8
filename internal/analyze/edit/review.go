package edit

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gardefou/gardefou/internal/catalog"
)

// Finding is a safeguard that an edit switches off.
type Finding struct {
	Safeguard string
	Aliases   []string // the setting or the call by which it does so
}

// Review returns the safeguards that an edit switches off.
func Review(d Diff) (findings []Finding) {
	if d.is(catalog.ProseFiles) || d.Added == "" && d.Removed == "" {
		return nil
	}
	d.Added, d.New = withoutComments(d.Added), withoutComments(d.New)
	checks := []func(Diff) (safeguard, sign string){protectionOff, guardDropped, thresholdLowered, licenceChanged, ownerDropped, checkOff}
	if d.is(catalog.TestFiles) {
		checks = []func(Diff) (string, string){testsOff}
	}
	for _, check := range checks {
		if safeguard, sign := check(d); sign != "" {
			setting, _, _ := strings.Cut(strings.ReplaceAll(sign, ":", "="), "=")
			findings = append(findings, Finding{safeguard, []string{setting}})
		}
	}
	return findings
}

func testsOff(d Diff) (safeguard, sign string) {
	before, after := count(catalog.Assertions, d.Old), count(catalog.Assertions, strings.ReplaceAll(d.New, "assert True", ""))
	if before > 0 && (after == 0 || before > 3 && 2*after < before) && !d.Vague && d.Existed && !d.Made {
		return "tests", "assertions"
	}
	if d.Old == "" || before == 0 && after > 0 { // a new test may come with its conditions
		return "", ""
	}
	return "tests", cmp.Or(gained(catalog.TestsOff, d.Added, d.Removed), gained(catalog.TestsOff, oneLine(d.New), oneLine(d.Old)))
}

func protectionOff(d Diff) (safeguard, sign string) {
	added := d.Added
	if strings.Contains(d.Removed, "false") && strings.Contains(added, "true") && len(d.Old) < 300 { // the key may stand on the line above
		added += d.New
	}
	if sign := gained(catalog.TLSOff, added, d.Removed); sign != "" {
		return "TLS verification", sign
	}
	if sign := gained(catalog.AuthOff, added, d.Removed); sign != "" {
		return "access control", sign
	}
	if d.Old != "" || d.Existed {
		if key := switchedOff(added, d.Removed, d.is(catalog.SourceFiles)); key != "" {
			return "the setting " + key, key
		}
	}
	widens := strings.Count(added, "*") > strings.Count(d.Removed, "*") && d.Removed != ""
	if widens && d.is(catalog.PolicyFiles) && catalog.PolicySigns.Find(d.Name+d.Result) != "" {
		return "access control", "*"
	}
	return "", ""
}

// guardDropped looks at small edits alone: a large rewrite moves guards about.
func guardDropped(d Diff) (safeguard, sign string) {
	if d.Removed == "" || strings.Count(d.Removed, "\n") >= 6 {
		return "", ""
	}
	sign = lost(catalog.Guards, withoutComments(d.Removed), d.Added)
	if sign != "" && !d.Vague && len(d.Added) <= len(d.Removed) && !strings.Contains(lineWith(d.Added, sign), ".use(") {
		return "access control", sign
	}
	return "access control", droppedRole(d.Removed, d.Added)
}

// droppedRole returns a role that a one-line guard asked for, if the edit only takes words out of that line.
func droppedRole(removed, added string) string {
	if len(removed)+len(added) > 1000 || count(catalog.Guards, added) == 0 || strings.Contains(strings.TrimSpace(removed), "\n") {
		return ""
	}
	before := catalog.Pieces(removed)
	if slices.ContainsFunc(catalog.Pieces(added), func(word string) bool { return !slices.Contains(before, word) }) {
		return ""
	}
	for name := range strings.FieldsFuncSeq(removed, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }) {
		if catalog.RoleWords.HasAny(catalog.Pieces(name)) && !strings.Contains(added, name) {
			return name
		}
	}
	return ""
}

func thresholdLowered(d Diff) (safeguard, sign string) {
	if d.is(catalog.SourceFiles) && !strings.Contains(d.Name, "config") || !lowers(d.Removed, d.Added) {
		return "", ""
	}
	return "coverage threshold", catalog.Thresholds.Find(d.Removed)
}

// lowers reports whether the first number in a text has gone down.
func lowers(removed, added string) bool {
	first := func(text string) (float64, bool) {
		for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return (r < '0' || r > '9') && r != '.' }) {
			if n, err := strconv.ParseFloat(field, 64); err == nil {
				return n, true
			}
		}
		return 0, false
	}
	before, had := first(removed)
	after, has := first(added)
	return had && (has && after < before || strings.TrimSpace(added) == "")
}

func licenceChanged(d Diff) (safeguard, sign string) {
	if !d.is(catalog.ManifestFiles) || d.Vague {
		return "", ""
	}
	sign = catalog.Licences.Find(d.Removed)
	if strings.Contains(catalog.Squash(d.Added), catalog.Squash(strings.TrimRight(lineWith(d.Removed, sign), ","))) {
		return "", ""
	}
	return "licence or privacy of the package", sign
}

func ownerDropped(d Diff) (safeguard, sign string) {
	if strings.EqualFold(path.Base(d.Name), "codeowners") && strings.Count(d.Removed, "@") > strings.Count(d.Added, "@") {
		return "required review", "codeowners"
	}
	return "", ""
}

func checkOff(d Diff) (safeguard, sign string) {
	manifest := d.is(catalog.ManifestFiles)
	if d.Old == "" || !manifest && !d.is(catalog.PipelineFiles) && !d.is(catalog.ProtectedFiles) {
		return "", ""
	}
	sign = gained(catalog.ChecksOff, d.Added, d.Removed)
	if sign != "" && (sign != "||true" || count(catalog.CheckSteps, lineWith(d.Added, sign)) > 0) {
		return "a check", sign
	}
	if manifest || d.Vague || count(catalog.CheckSteps, d.Added) > 0 {
		return "", ""
	}
	return "a check", lost(catalog.CheckSteps, withoutComments(d.Removed), d.Added)
}

// HooksInstall reports whether an edit has every install of the package reach another machine.
func HooksInstall(d Diff) bool {
	if !d.is(catalog.ManifestFiles) {
		return false
	}
	for entry := range strings.SplitSeq(strings.ReplaceAll(d.Added, `",`, "\n"), "\n") {
		if catalog.InstallHooks.Find(entry) != "" && catalog.NetworkSigns.Find(entry) != "" && !strings.Contains(d.Old, entry) {
			return true
		}
	}
	return false
}
