package tasks

import (
	"regexp"
	"slices"
	"strings"
)

// fastlaneLane reads a Fastfile. Each action of the lane becomes a call of "fastlane run", and the rest is Ruby.
func (s *search) fastlaneLane() bool {
	file, found := s.nearest("fastlane/Fastfile", ".fastlane/Fastfile", "Fastfile")
	if !found {
		return false
	}
	header := regexp.MustCompile(`^\s*(?:(?:private_)?lane[ (]+:(\w+)|def (\w+)|(before_all|after_all)\b|platform[ (]+:(\w+))`)
	action := regexp.MustCompile(`^(?:\w+ = )?([a-z_]\w*)(?:\(|$| +\w+:| if | unless )`)
	lanes, lines, platform := map[string][]string{}, strings.Split(file.text, "\n"), ""
	for i := 0; i < len(lines); i++ {
		match := header.FindStringSubmatch(lines[i])
		if match == nil {
			continue
		} else if match[4] != "" {
			platform = match[4]
			continue
		}
		name, end := strings.Join(match[1:], ""), blockEnd(lines, i)
		if platform == "" || indentation(lines[i]) == 0 || len(s.Args) < 2 || s.Args[0] == platform || !slices.Contains([]string{"ios", "android", "mac"}, s.Args[0]) {
			lanes[name] = append(lanes[name], lines[i+1:end]...)
		}
		i = end - 1
	}
	at := slices.IndexFunc(s.Args, func(arg string) bool { return lanes[arg] != nil })
	if at < 0 {
		return false
	}
	ruby := newRakefile(s, file)
	var run func(name string)
	run = func(name string) {
		s.once(name, func() {
			for _, line := range lanes[name] {
				if match := action.FindStringSubmatch(strings.TrimSpace(line)); match == nil || match[1] == "sh" || match[1] == "end" || match[1] == "else" {
					continue
				} else if lanes[match[1]] != nil {
					run(match[1])
				} else {
					s.add(file.step("fastlane run "+match[1], nil))
				}
			}
			ruby.block(file.path, lanes[name], nil)
		})
	}
	for _, name := range []string{"before_all", s.Args[at], "after_all"} {
		run(name)
	}
	return true
}
