package tasks

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// member is one package of a JavaScript workspace.
type member struct {
	dir, name        string
	pkg, project     source // package.json, and Nx's project.json
	scripts, targets map[string]any
}

// members returns the root of the nearest workspace, and its packages.
func (s *search) members() (root string, members []member) {
	var patterns []any
	for root = s.Dir; ; root = filepath.Dir(root) {
		if file, ok := s.in(root, "pnpm-workspace.yaml"); ok {
			patterns = list(s.yaml(file)["packages"])
		} else if file, ok := s.in(root, "package.json"); ok {
			declared := jsonTable(file)["workspaces"]
			if patterns = list(declared); table(declared) != nil {
				patterns = list(table(declared)["packages"])
			}
		}
		if _, ok := s.in(root, "nx.json", "lerna.json"); ok {
			patterns = append(patterns, "apps/*", "libs/*", "libs/*/*", "packages/*", "tools/*")
		}
		if len(patterns) > 0 || len(root) <= len(s.Top) || root == filepath.Dir(root) {
			break
		}
	}
	var dirs []string
	for _, pattern := range patterns {
		dirs = append(dirs, s.glob(root, scalar(pattern))...)
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		m := member{dir: dir}
		m.pkg, _ = s.in(dir, "package.json")
		m.project, _ = s.in(dir, "project.json")
		pkg, project := jsonTable(m.pkg), jsonTable(m.project)
		m.name, m.scripts, m.targets = scalar(pkg["name"]), table(pkg["scripts"]), table(project["targets"])
		if name := scalar(project["name"]); name != "" && (s.Reader == "nx" || m.name == "") {
			m.name = name
		}
		if dir != root && (pkg != nil || project != nil) {
			members = append(members, m)
		}
	}
	return root, members
}

// pickedBy reports whether a filter may pick the package. One that depends on the dependency graph or on
// git's history may pick any.
func (m member) pickedBy(root string, filters []string) bool {
	return slices.ContainsFunc(filters, func(filter string) bool {
		if filter == "*" || strings.Contains(filter, "...") || strings.ContainsAny(filter, "![:") {
			return true
		}
		filter = strings.Trim(filter, "{}")
		byName, _ := path.Match(filter, m.name)
		unscoped, _ := path.Match(filter, path.Base(m.name))
		byPath, _ := filepath.Match(resolve(root, filter), m.dir)
		return byName || unscoped || byPath || filter == filepath.Base(m.dir) || resolve(root, filter) == filepath.Dir(m.dir)
	})
}

// memberScripts runs one script in the packages that the request picks.
func (s *search) memberScripts() (found bool) {
	root, members := s.members()
	for _, m := range members {
		if len(s.Args) > 0 && m.pickedBy(root, s.Members) {
			found = s.lifecycle(m.pkg, m.scripts, slices.Concat(s.Args, s.Extra)) || found
		}
	}
	return found
}

// pipeline runs the tasks of Turborepo or Nx, after those that they depend on.
func (s *search) pipeline() (found bool) {
	root, members := s.members()
	file, _ := s.in(root, s.Reader+".json")
	config := jsonTable(file)
	var run func(task string, filters []string)
	run = func(task string, filters []string) {
		if owner, name, qualified := strings.Cut(task, "#"); qualified {
			task, filters = name, []string{owner}
		} else if name, upstream := strings.CutPrefix(task, "^"); upstream {
			task, filters = name, nil
		}
		s.once(task+" "+quote(filters...), func() {
			for _, m := range members {
				if !s.spend(0) || len(filters) > 0 && !m.pickedBy(root, filters) {
					continue
				}
				for _, need := range m.needs(config, task) {
					run(scalar(need)+scalar(table(need)["target"]), []string{m.dir})
				}
				if target := table(m.targets[task]); target != nil && s.Reader == "nx" {
					found = s.nxTarget(root, m, target) || found
				} else {
					found = s.lifecycle(m.pkg, m.scripts, []string{task}) || found
				}
			}
		})
	}
	tasks, filters := s.Args, s.Members
	if s.Reader == "nx" {
		tasks, filters = nxSelection(members, tasks, filters)
	}
	for _, task := range tasks {
		run(task, filters)
	}
	return found
}

func (m member) needs(config map[string]any, task string) (needs []any) {
	for _, tasks := range []any{config["tasks"], config["pipeline"], config["targetDefaults"], m.targets} {
		for _, key := range []string{task, m.name + "#" + task} {
			needs = append(needs, list(table(table(tasks)[key])["dependsOn"])...)
		}
	}
	return needs
}

// nxSelection parts the projects from the targets in "PROJECT:TARGET" and "TARGET PROJECT".
func nxSelection(members []member, args, filters []string) (targets, projects []string) {
	projects = filters
	for _, arg := range args {
		project, target, qualified := strings.Cut(arg, ":")
		if !slices.ContainsFunc(members, func(m member) bool { return m.name == project }) {
			targets = append(targets, arg)
			continue
		}
		if projects = append(slices.Clip(projects), project); qualified {
			unconfigured, _, _ := strings.Cut(target, ":")
			targets = append(targets, target, unconfigured)
		}
	}
	return targets, projects
}

// nxTarget adds a target's commands, and reports whether it has any: an executor's code is not read.
func (s *search) nxTarget(root string, m member, target map[string]any) (found bool) {
	options := table(target["options"])
	tokens := strings.NewReplacer("{projectRoot}", m.dir, "{workspaceRoot}", root, "{projectName}", m.name)
	for _, command := range slices.Concat(list(target["command"]), list(options["command"]), list(options["commands"])) {
		found = true
		text := tokens.Replace(scalar(command) + scalar(table(command)["command"]))
		s.add(inDir(Step{Text: text, Dir: root, File: m.project.path}, tokens.Replace(scalar(options["cwd"]))))
	}
	return found
}
