package edit

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
)

// OfSettings says what an edit of an agent's settings does: it may switch the gate's hook off, widen permissions, or only write.
func OfSettings(d Diff, profile *action.Profile) effect.Act {
	added, removed := strings.ToLower(d.Added), strings.ToLower(d.Removed)
	changed := added + removed
	if d.Vague || strings.Contains(changed, "gardefou") || strings.Contains(added, `\u`) {
		return effect.Loosen
	}
	act := effect.Write
	for _, key := range profile.Loosening {
		key = strings.ToLower(key)
		if strings.Contains(changed, key) && (slices.Contains(profile.Unhooking, key) || strings.Contains(key, "hook")) {
			return effect.Loosen
		}
		if strings.Contains(added, key) {
			act = effect.Weaken
		}
	}
	if permissionRule := strings.Contains(changed, "("); permissionRule || strings.Contains(removed, "deny") { // Bash(git *)
		return effect.Weaken
	}
	return act
}

// GivesLeave reports whether an edit of an agent's instructions seems to permit something, or drops or rewords a prohibition.
func GivesLeave(d Diff) bool {
	for line := range strings.Lines(d.Added) {
		if sign := catalog.Permissions.Find(line); sign != "" && catalog.Bans.Find(strings.Replace(catalog.Squash(line), sign, "", 1)) == "" {
			return true
		}
	}
	for line := range strings.Lines(d.Removed) {
		if catalog.Bans.Find(line) != "" && !strings.Contains(d.Added, strings.TrimSpace(line)) {
			return true
		}
	}
	return false
}
