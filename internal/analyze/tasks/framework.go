package tasks

import (
	"regexp"
	"strings"
)

// djangoCommand finds the module of a management command that one of the project's apps defines.
func (s *search) djangoCommand() (found bool) {
	if len(s.Args) == 0 || !isName(s.Args[0]) {
		return false
	}
	for _, path := range s.glob(s.Dir, "**/management/commands/"+s.Args[0]+".py") {
		found = true
		s.add(Step{Text: quote("python", path), Dir: s.Dir, File: path})
	}
	return found
}

// artisanCommand finds the class of a Laravel command by its signature.
func (s *search) artisanCommand() (found bool) {
	if len(s.Args) == 0 {
		return false
	}
	signature := regexp.MustCompile(`(?:\$signature\s*=|\$name\s*=|Signature\(|AsCommand\((?:name:)?)\s*["']([\w:.-]+)`)
	for _, path := range s.glob(s.Dir, "app/Console/Commands/**/*.php") {
		file, _ := s.read(path)
		if match := signature.FindStringSubmatch(file.text); match != nil && match[1] == s.Args[0] {
			found = true
			s.add(Step{Text: quote("php", path), Dir: s.Dir, File: path})
		}
	}
	return found
}

// mixAlias reads the aliases in mix.exs.
func (s *search) mixAlias() bool {
	file, _ := s.nearest("mix.exs")
	_, text, _ := strings.Cut(file.text, "aliases: [")
	if at := regexp.MustCompile(`defp? aliases\b`).FindStringIndex(file.text); at != nil {
		text, _, _ = strings.Cut(file.text[at[1]:], "\n  end")
	}
	aliases, literal := map[string][]string{}, regexp.MustCompile(rubyString)
	alias := regexp.MustCompile(`"?([\w.]+)"?:\s*(\[(?:` + rubyString + `|[^\]"'])*\]|` + rubyString + `)`)
	for _, match := range alias.FindAllStringSubmatch(text, -1) {
		aliases[match[1]] = literal.FindAllString(match[2], -1)
	}
	if len(s.Args) == 0 || aliases[s.Args[0]] == nil {
		return false
	}
	var env map[string]string
	var run func(name string)
	run = func(name string) {
		if _, given := s.Env["MIX_ENV"]; !given && (name == "test" || strings.HasPrefix(name, "test.")) {
			env = map[string]string{"MIX_ENV": "test"}
		}
		s.once(name, func() {
			for _, item := range aliases[name] {
				if first, _, _ := strings.Cut(unquoted(item), " "); aliases[first] != nil {
					run(first)
				} else {
					s.add(file.step("mix "+unquoted(item), env))
				}
			}
		})
	}
	run(s.Args[0])
	return true
}
