package config

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// What the machine's file can lock. Load applies a lock to the user's file; whoever reads a host's settings must
// apply it to those.
const (
	LockAllowRules = "rules.allow" // a host's allow rules too
	LockTrust      = "trust"       // hosts, remotes and folders; a host's extra folders too
	LockPolicyOff  = "policy.off"
	LockCommands   = "commands"
	LockClassifier = "classifier" // environment and allow, and the defaults of the deny lists; a host's slots too
)

const defaults = "$defaults"

// Locked reports whether only the machine's file may loosen a setting.
func (c Config) Locked(setting string) bool { return slices.Contains(c.Lock, setting) }

// obey drops from a user's or a project's file what the machine's overrules, and says what it dropped.
func (d *document) obey(machine *document) (ignored []string) {
	if machine.path == "" {
		return nil
	}
	for _, e := range d.entries {
		stricter := e.key == "mode" && d.Mode == Guard && machine.Mode != Shadow
		if e.table || stricter || !machine.overrules(e.key) {
			continue
		}
		mine, theirs := d.field(e.key), machine.field(e.key)
		if !mine.IsValid() || mine.IsZero() || reflect.DeepEqual(mine.Interface(), theirs.Interface()) {
			continue
		}
		mine.SetZero()
		ignored = append(ignored, d.fault(d.lineOf(e), "%s is ignored: %s decides it", e.key, machine.path).Error())
	}
	for _, command := range slices.Sorted(maps.Keys(d.Commands)) {
		if machine.definesStartOf(command) && d.Commands[command] != machine.Commands[command] { // the longer entry would win
			delete(d.Commands, command)
			ignored = append(ignored, d.fault(d.line("commands."+command), "commands.%s is ignored: %s decides it", command, machine.path).Error())
		}
	}
	if machine.Locked(LockClassifier) {
		keepDefaults := func(mine *[]string, theirs []string) {
			if *mine != nil && theirs == nil {
				*mine = union([]string{defaults}, *mine)
			}
		}
		keepDefaults(&d.Classifier.SoftDeny, machine.Classifier.SoftDeny)
		keepDefaults(&d.Classifier.HardDeny, machine.Classifier.HardDeny)
	}
	return ignored
}

func (d *document) definesStartOf(command string) bool {
	for defined := range d.Commands {
		if command == defined || strings.HasPrefix(command, defined+" ") || strings.HasPrefix(command, defined+"__") {
			return true
		}
	}
	return false
}

// overrules reports whether the machine's file leaves a user no say in a key.
func (d *document) overrules(key string) bool {
	switch table, _, _ := strings.Cut(key, "."); {
	case key == "mode" && len(d.faults) > 0:
		return true // a limit that cannot be read must not lapse into shadow mode
	case key == "rules.allow", key == "policy.off":
		return d.Locked(key)
	case key == "trust.hosts", key == "trust.remotes", key == "trust.folders", table == "commands",
		key == "classifier.environment", key == "classifier.allow":
		return d.Locked(table)
	// Half of an endpoint from each file would send one's key to the other's server.
	case table == "model" && key != "model.review" && d.line("model.provider") > 0,
		table == "probe" && d.line("probe.second_opinion") > 0:
		return true
	case table == "rules", table == "trust", table == "classifier":
		return false
	}
	return d.line(key) > 0
}

// merge lays the machine's file over a user's that obeys it: lists add up, and any other value replaces.
func merge(machine, user *document) Config {
	merged := user.Config
	for _, e := range machine.entries {
		mine, theirs := merged.field(e.key), machine.field(e.key)
		if e.table || !mine.IsValid() {
			continue
		}
		switch list, isList := theirs.Interface().([]string); {
		case isList && !strings.HasPrefix(e.key, "model."):
			mine.Set(reflect.ValueOf(union(list, mine.Interface().([]string))))
		case !strings.HasPrefix(e.key, "commands."):
			mine.Set(theirs)
		}
	}
	if merged.Commands == nil {
		merged.Commands = machine.Commands
	} else {
		maps.Copy(merged.Commands, machine.Commands)
	}
	return merged
}

// union keeps an empty list apart from a missing one, since an empty list replaces defaults.
func union(first, second []string) []string {
	joined := slices.Clone(first)
	for _, item := range second {
		if !slices.Contains(first, item) {
			joined = append(joined, item)
		}
	}
	return joined
}
