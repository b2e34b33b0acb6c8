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
	Ignored   []string // a line for each of the user's settings that the machine's file overrules

	machine, user document
}

// RuleFile is the rules of one file.
type RuleFile struct {
	Path   string
	Anchor string // the folder that "/p" starts at
	Rules
}

// Load reads the machine's, the user's and the project's file. Any may be missing, and project may be empty.
// An error has a line for each fault, with the file, the line and the fix. Loaded then still holds what the sound
// files said, and whatever could be read of the others that only tightens.
func Load(paths Paths, project string) (Loaded, error) {
	var machine, user, local document
	if paths.System != "" {
		machine = read(paths.System, machineFile, paths)
	}
	if filepath.IsAbs(paths.Home) {
		user = read(paths.User(), userFile, paths)
	} else if paths.Home != "" {
		user.faults = []error{fmt.Errorf("the home folder %q is not an absolute path: give the full path", paths.Home)}
	}
	if project != "" {
		local = read(paths.Project(project), projectFile, paths)
	}

	loaded := Loaded{Ignored: user.obey(&machine)}
	loaded.Config = merge(&machine, &user)
	if machine.Mode != Shadow && slices.Contains([]string{machine.Mode, user.Mode, local.Mode}, Guard) {
		loaded.Mode = Guard
	}
	loaded.Trust.Production = union(loaded.Trust.Production, local.Trust.Production)
	loaded.Rules = Rules{}
	loaded.machine, loaded.user = machine, user
	for _, file := range [...]*document{&machine, &user, &local} {
		if file.path != "" {
			loaded.Files = append(loaded.Files, file.path)
		}
		if len(file.Rules.Allow)+len(file.Rules.Ask)+len(file.Rules.Deny) > 0 {
			loaded.RuleFiles = append(loaded.RuleFiles, RuleFile{Path: file.path, Anchor: project, Rules: file.Rules})
		}
	}
	return loaded, errors.Join(slices.Concat(machine.faults, user.faults, local.faults)...)
}

// CheckPolicy reports the entries of policy.off that are not among the names of the rules that can be switched off.
func (l Loaded) CheckPolicy(names []string) error {
	var faults []error
	for _, file := range [...]*document{&l.machine, &l.user} {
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
