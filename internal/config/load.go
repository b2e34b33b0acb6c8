package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Loaded is the configuration in force, and where it came from.
type Loaded struct {
	Config // its Rules are empty: a rule means something only with its file, so they are in RuleFiles

	RuleFiles []RuleFile
	Files     []string // the files that exist, strongest first
	Ignored   []string // a line for each setting that the machine's file overrules
	Notices   []string // a line for each project's file that has settings which are not in force
	Proposals []Proposal

	machine, user document
	accepted      []document
}

// RuleFile is the rules of one file.
type RuleFile struct {
	Path   string
	Anchor string // the folder that "/p" starts at
	Dir    string // the folder that "p" starts at, if the file is above the project
	Rules
}

// Load reads the machine's file, the user's, the project's, and those of the folders above it that share its
// policy. Any file may be missing, and the project may be empty.
// An error has a line for each fault, with the file, the line and the fix. Loaded then still holds what the sound
// files said, and whatever could be read of the others that only tightens.
func Load(paths Paths, project string, above ...string) (Loaded, error) {
	var machine, user document
	if paths.System != "" {
		machine = read(paths.System, machineFile, paths)
	}
	if filepath.IsAbs(paths.Home) {
		user = read(paths.User(), userFile, paths)
	} else if paths.Home != "" {
		user.faults = []error{fmt.Errorf("the home folder %q is not an absolute path: give the full path", paths.Home)}
	}
	loaded := Loaded{Ignored: user.obey(&machine)}
	loaded.Config, loaded.machine, loaded.user = merge(&machine, &user), machine, user
	if user.Mode == Guard && machine.Mode != Shadow || machine.Mode == Guard {
		loaded.Mode = Guard
	}
	loaded.Rules = Rules{}
	loaded.addRules(RuleFile{Path: machine.path, Anchor: project, Rules: machine.Rules})
	loaded.addRules(RuleFile{Path: user.path, Anchor: project, Rules: user.Rules})

	faults := slices.Concat(machine.faults, user.faults)
	for i, folder := range append([]string{project}, above...) {
		if folder == "" {
			continue
		}
		file, dir := read(paths.Project(folder), projectFile, paths), ""
		if i > 0 {
			dir = folder
		}
		if faults = append(faults, file.faults...); file.path != "" {
			loaded.addProject(file, folder, dir)
		}
	}
	return loaded, errors.Join(faults...)
}

// addRules takes in a file's rules, in place of any that it had of that file.
func (l *Loaded) addRules(file RuleFile) {
	if file.Path != "" {
		l.Files = union(l.Files, []string{file.Path})
	}
	if len(file.Allow)+len(file.Ask)+len(file.Deny) > 0 {
		others := slices.DeleteFunc(slices.Clone(l.RuleFiles), func(other RuleFile) bool { return other.Path == file.Path })
		l.RuleFiles = append(others, file)
	}
}

// ModelFixed reports whether the machine's file chooses the model, or none, for every user.
func (l Loaded) ModelFixed() bool { return l.machine.line("model.provider") > 0 }

// CheckPolicy reports the entries of policy.off that are not among the names of the rules that can be switched off.
func (l Loaded) CheckPolicy(names []string) error {
	var faults []error
	for _, file := range append([]document{l.machine, l.user}, l.accepted...) {
		for _, name := range file.Policy.Off {
			if slices.Contains(names, name) {
				continue
			}
			fix := "gardefou policy lists them"
			if near := nearest(name, names); near != "" {
				fix = fmt.Sprintf("did you mean %q?", near)
			}
			faults = append(faults, file.fault(file.line("policy.off"), "policy.off: %q is not a rule that can be switched off: %s", name, fix))
		}
	}
	return errors.Join(faults...)
}

// expandHome replaces a leading ~ in a folder's path.
func expandHome(folder, home string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(folder), "~"); ok && home != "" && (rest == "" || rest[0] == '/') {
		return filepath.Join(home, rest)
	}
	return filepath.Clean(folder)
}
