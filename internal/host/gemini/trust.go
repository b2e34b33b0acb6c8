package gemini

import (
	"cmp"
	"path/filepath"
	"regexp"

	"github.com/gardefou/gardefou/internal/host"
	"github.com/gardefou/gardefou/internal/textfile"
)

const trustVariable = "GEMINI_CLI_TRUST_WORKSPACE"

// distrusting are the variables, each with its value, that make Gemini distrust every folder.
var distrusting = [...][2]string{{"GEMINI_RESTRICTED_MODE", "true"}, {trustVariable, "false"}}

// checkTrust reports a project that Gemini does not trust. It runs no hooks there, not even the user's.
func checkTrust(health *host.Health, env host.Env, layers []settings, project string) {
	const outcome = ", so Gemini runs no hooks here"
	envFile, envText := readEnvFile(env, project)
	for _, pair := range distrusting {
		variable, value := pair[0], pair[1]
		if env.Getenv(variable) == value {
			health.Report(variable+" is "+value+outcome, "unset "+variable)
		} else if env.Getenv(variable) == "" && assigns(envText, variable, value) {
			health.Report(envFile+" sets "+variable+" to "+value+outcome, "remove "+variable+" from that file")
		}
	}

	enforced := true
	for _, layer := range layers {
		if on := layer.Security.FolderTrust.Enabled; on != nil && layer.file != locations.File(host.Setup{Project: project}) {
			enforced = *on
		}
	}
	if !enforced || env.Getenv(trustVariable) == "true" {
		return
	}
	file := cmp.Or(env.Getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(home(env), "trustedFolders.json"))
	var levels map[string]string
	health.Unreadable(host.ReadJSON(file, &levels))
	switch host.TrustLevel(project, levels) {
	case "":
		health.Report("you have not trusted this folder yet"+outcome, "start gemini here and trust the folder; in CI, set "+trustVariable+"=true")
	case "DO_NOT_TRUST":
		health.Report(file+" distrusts this folder"+outcome, "start gemini here and type /permissions, or keep to its prompts")
	}
}

// readEnvFile returns the one file of variables that Gemini loads in a project: the nearest.
func readEnvFile(env host.Env, project string) (file string, text []byte) {
	folders := []string{project}
	for dir := project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		folders = append(folders, filepath.Dir(dir))
	}
	for _, folder := range append(folders, filepath.Dir(home(env))) {
		for _, file := range [...]string{filepath.Join(folder, ".gemini", ".env"), filepath.Join(folder, ".env")} {
			if exists(file) {
				text, _ := textfile.Read(file, 1<<20) // Gemini ignores an unreadable one too
				return file, text
			}
		}
	}
	return "", nil
}

func assigns(text []byte, variable, value string) bool {
	return regexp.MustCompile(`(?m)^\s*(export\s+)?` + variable + `\s*[=:]\s*\W?` + value + `\b`).Match(text)
}
