package tasks

import "strings"

// composeService reads what a Compose service runs. Args are the service and what replaces its command; a
// command that no entry point wraps is not the file's, and is not found.
func (s *search) composeService() bool {
	file, found := s.nearest("compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml")
	if !found || len(s.Args) == 0 {
		return false
	}
	service := table(table(s.yaml(file)["services"])[s.Args[0]])
	entry, text := command(service["entrypoint"]), command(service["command"])
	if len(s.Args) > 1 {
		text = quote(s.Args[1:]...)
	}
	if entry == "" && (len(s.Args) > 1 || text == "") {
		return false
	}
	if image, _, _ := strings.Cut(scalar(service["image"]), ":"); entry == "" && strings.HasPrefix(text, "-") {
		entry = quote(image[strings.LastIndexByte(image, '/')+1:]) // a tool's image starts the tool
	}
	env := map[string]string{}
	for _, name := range scalars(service["env_file"]) {
		settings, _ := s.in(file.dir(), name)
		set, _ := assignments(strings.Split(strings.ReplaceAll(settings.text, `"`, ""), "\n"))
		env = merged(env, set)
	}
	step := file.step(strings.ReplaceAll(entry+" "+text, "$$", "$"), merged(env, variables(service["environment"])))
	step.Container = s.Args[0]
	s.add(step)
	return true
}
