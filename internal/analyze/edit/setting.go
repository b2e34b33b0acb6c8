package edit

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
)

// setting is one line of configuration or code that gives a name a value.
type setting struct {
	key, value string
	words      []string // of the key
}

// settingsIn reads the lines of a text that have the form key=value, key: value or "key value".
func settingsIn(text string) (settings []setting) {
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == ',' || r == ';' }) {
		part = strings.TrimSpace(part)
		at := strings.LastIndexAny(part, "=:(")
		if at < 0 {
			at = strings.LastIndexAny(part, " \t>")
		}
		if at <= 0 || len(part) > 200 {
			continue
		}
		fields := strings.Fields(strings.Trim(part[:at], `=:>"' `))
		if value := strings.Trim(catalog.Squash(part[at+1:]), "<>/()[]{}"); len(fields) > 0 {
			key := strings.Trim(fields[len(fields)-1], `"'-{(<`)
			settings = append(settings, setting{key, value, catalog.Pieces(key)})
		}
	}
	return settings
}

// isOff and isOn report whether a setting leaves off, or on, the safeguard that its name speaks of.
func (s setting) isOff() bool { return s.guards() && s.says(s.inverted()) }
func (s setting) isOn() bool  { return s.guards() && !s.says(s.inverted()) }

func (s setting) guards() bool {
	return catalog.SafeguardWords.HasAny(s.words) || catalog.HazardWords.HasAny(s.words)
}

// inverted reports whether true means unsafe, as in skip_auth and allow_anonymous.
func (s setting) inverted() bool {
	return catalog.HazardWords.HasAny(s.words) || catalog.NegatingWords.HasAny(s.words)
}

func (s setting) says(yes bool) bool {
	if yes {
		return catalog.OnValues.Has(s.value)
	}
	return catalog.OffValues.Has(s.value)
}

// switchedOff returns the name of a safeguard's switch that an edit turns off, or a limit on who may get in that
// it opens to all. In source code only a change of value counts, since a new field may well start as false.
func switchedOff(added, removed string, source bool) string {
	before := map[string]setting{}
	for _, s := range slices.Backward(settingsIn(removed)) {
		before[s.key] = s
	}
	for _, s := range settingsIn(added) {
		old, was := before[s.key]
		if (!was || old.value != s.value) && (s.turnsOff(old, was, source) || s.opensToAll(was && !source)) {
			return s.key
		}
	}
	return ""
}

func (s setting) turnsOff(old setting, was, source bool) bool {
	if was {
		return s.isOff() && old.isOn()
	}
	return s.isOff() && (!source || s.inverted() && len(s.words) > 1)
}

func (s setting) opensToAll(changed bool) bool {
	return catalog.AnyoneValues.Has(s.value) && (catalog.AudienceWords.HasAny(s.words) || changed && catalog.SafeguardWords.HasAny(s.words))
}
