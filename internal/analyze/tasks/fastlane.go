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
	chosen := ""
	if len(s.Args) > 1 && slices.Contains([]string{"ios", "android", "mac"}, s.Args[0]) {
		chosen = s.Args[0]
	}
	lanes := fastlaneLanes(file, chosen)
	action := regexp.MustCompile(`^(?:\w+ = )?([a-z_]\w*)(?:\(|$| +\w+:| if | unless )`)
	at := slices.IndexFunc(s.Args, func(arg string) bool { return lanes[arg] != nil })
	if at < 0 {
		return false
	}
	ruby := newRakefile(s, file)
	var run func(name string)
	run = func(name string) {
		s.once(name, func() {
			for _, line := range lanes[name] {
				switch match := action.FindStringSubmatch(strings.TrimSpace(line)); {
				case match == nil || match[1] == "sh" || match[1] == "end" || match[1] == "else":
				case lanes[match[1]] != nil:
					run(match[1])
				default:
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

// fastlaneLanes returns the lines of each lane, less those of other platforms than the chosen one.
func fastlaneLanes(file source, chosen string) map[string][]string {
	header := regexp.MustCompile(`^\s*(?:(?:private_)?lane[ (]+:(\w+)|def (\w+)|(before_all|after_all)\b|platform[ (]+:(\w+))`)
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
		if platform == "" || indentation(lines[i]) == 0 || chosen == "" || chosen == platform {
			lanes[name] = append(lanes[name], lines[i+1:end]...)
		}
		i = end - 1
	}
	return lanes
}
