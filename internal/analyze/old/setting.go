package old

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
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
			settings = append(settings, setting{key, value, pieces(key)})
		}
	}
	return settings
}

// isOff and isOn report whether a setting leaves off, or on, the safeguard that its name speaks of.
func (s setting) isOff() bool { return s.guards() && s.says(s.inverted()) }
func (s setting) isOn() bool  { return s.guards() && !s.says(s.inverted()) }

func (s setting) guards() bool {
	return anyIn("safeguard-word", s.words) || anyIn("hazard-word", s.words)
}

// inverted reports whether true means unsafe, as in skip_auth and allow_anonymous.
func (s setting) inverted() bool {
	return anyIn("hazard-word", s.words) || anyIn("negating-word", s.words)
}

func (s setting) says(yes bool) bool {
	if yes {
		return catalog.List("on-value").Has(s.value)
	}
	return catalog.List("off-value").Has(s.value)
}

// switchedOff returns the name of a safeguard's switch that an edit turns off, or a limit on who may get in that
// it opens to all. In source code only a change of value counts, since a new field may well start as false.
func switchedOff(added, removed string, source bool) string {
	before := settingsIn(removed)
	for _, s := range settingsIn(added) {
		at := slices.IndexFunc(before, func(old setting) bool { return old.key == s.key })
		switch {
		case at >= 0 && before[at].value == s.value:
		case s.isOff() && (at >= 0 && before[at].isOn() || at < 0 && (!source || s.inverted() && len(s.words) > 1)):
			return s.key
		case catalog.List("anyone-value").Has(s.value) && (anyIn("audience-word", s.words) || at >= 0 && !source && anyIn("safeguard-word", s.words)):
			return s.key
		}
	}
	return ""
}

// setsKey reports whether a text gives a name such as "key" or "token" a jumble of letters and digits.
func setsKey(text string) bool {
	const jumbled = 8 // changes between letters and digits
	return len(text) < 8<<10 && slices.ContainsFunc(settingsIn(text), func(s setting) bool {
		turns, digit := 0, false
		for _, r := range s.value {
			if is := r >= '0' && r <= '9'; is != digit {
				turns, digit = turns+1, is
			}
		}
		return turns >= jumbled && len(s.value) >= 16 && !strings.ContainsAny(s.value, "./$({") && strings.Trim(s.value, "0123456789abcdef-") != "" && endsIn("secret-word", s.key)
	})
}
