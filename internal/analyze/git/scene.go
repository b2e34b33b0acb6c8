package git

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// sceneOf reads git's global options and its variables. The operations are those of the programs that they name.
func sceneOf(in op.Invocation) (scene op.GitScene, ops []op.Op) {
	scene = op.GitScene{Folder: given(in, catalog.GitFolder, "GIT_DIR"), WorkTree: given(in, catalog.GitWorkTree, "GIT_WORK_TREE"),
		Settings: settingsOf(in), Unchecked: in.Is(catalog.Unchecked) || slices.Contains(in.Meaning.Aggravations, effect.Unchecked)}
	for _, setting := range scene.Settings {
		scene.Unchecked = scene.Unchecked || strings.EqualFold(setting.Key, "core.hooksPath")
		ops = append(ops, passingSetting(setting)...)
	}
	for _, name := range slices.Sorted(maps.Keys(in.Env)) {
		value := in.Env[name]
		scene.Unchecked = scene.Unchecked || catalog.UncheckedVariables.Has(name+"="+value.Text)
		switch {
		case catalog.GitProgramVariables.Has(name):
			ops = append(ops, program(name, value)...)
		case namesSettings(name, value):
			ops = append(ops, op.NotUnderstood{Why: name + " gives git settings or programs that are not seen"})
		}
	}
	return scene, ops
}

func given(in op.Invocation, role catalog.Role, variable string) shell.Word {
	if in.Is(role) {
		return in.One(role)
	}
	return in.Env[variable]
}

func namesSettings(variable string, value shell.Word) bool {
	return slices.Contains([]string{"GIT_CONFIG_PARAMETERS", "GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_EXEC_PATH"}, variable) &&
		value.Text != "" && value.Text != "/dev/null"
}

// settingsOf returns the settings that hold for this command alone, in the order in which git applies them.
func settingsOf(in op.Invocation) (settings []op.GitSetting) {
	for i := 0; in.Env["GIT_CONFIG_COUNT"].Text != ""; i++ {
		key, set := in.Env["GIT_CONFIG_KEY_"+strconv.Itoa(i)]
		if !set || in.Env["GIT_CONFIG_COUNT"].Text == strconv.Itoa(i) {
			break
		}
		settings = append(settings, op.GitSetting{Key: key.Text, Value: in.Env["GIT_CONFIG_VALUE_"+strconv.Itoa(i)]})
	}
	for _, flag := range in.Flags {
		key, text, valued := strings.Cut(flag.Value.Text, "=")
		value := flag.Value
		if value.Text = text; !valued {
			value.Text = "true"
		}
		if flag.Plays(catalog.GitSettingFrom) {
			if value, valued = in.Env[text]; !valued {
				value = shell.Opaque()
			}
		}
		if flag.Plays(catalog.GitSetting) || flag.Plays(catalog.GitSettingFrom) {
			settings = append(settings, op.GitSetting{Key: key, Value: value})
		}
	}
	return settings
}

// passingSetting returns what a setting does that holds for one command. An alias does nothing until it is called.
func passingSetting(s op.GitSetting) []op.Op {
	switch key := strings.ToLower(s.Key); {
	case skipsTLS(s):
		return op.One(op.Weakens("TLS verification"))
	case strings.HasPrefix(key, "alias."):
	case catalog.GitProgramKeys.Has(key):
		return program(key, s.Value)
	case catalog.GitRedirectingKeys.Has(key) && s.Value.Text != "", strings.Contains(key, "$"):
		return op.One(op.NotUnderstood{Why: "the setting " + s.Key + " changes what git runs or reaches"})
	}
	return nil
}

func skipsTLS(s op.GitSetting) bool {
	return strings.HasSuffix(strings.ToLower(s.Key), ".sslverify") && s.Value.Text != "true"
}

func isUsualProgram(command shell.Word) bool {
	return command.Text == "" || catalog.GitUsualPrograms.Has(command.Text)
}

// program returns the running of a command that a key or a variable names, with arguments like those that git adds.
func program(name string, command shell.Word) []op.Op {
	if isUsualProgram(command) {
		return nil
	}
	arguments := " /tmp/git-message"
	text, isShell := strings.CutPrefix(command.Text, "!")
	switch name = strings.ToLower(name); {
	case strings.Contains(name, "ssh"):
		arguments = " -T remote"
	case strings.Contains(name, "pager"):
		arguments = ""
	case strings.HasSuffix(name, "helper") && !isShell && !strings.HasPrefix(text, "/"):
		return nil // one of git's own, which hands the credential to git alone
	}
	command.Text = text + arguments
	return op.One(op.Within{Ops: op.One(op.Shell{Text: command}), NoStdin: true,
		Env: map[string]shell.Word{strings.ToUpper(name): {}, "GIT_CONFIG_COUNT": {}}})
}

// configure takes the parameter unsets=yes.
func configure(in op.Invocation) []op.Op {
	step := op.GitConfigure{GitSetting: op.GitSetting{Key: in.Operand(0).Text, Value: in.Operand(1)}, Operation: "configure",
		Unsets: says(in, "unsets"), Adds: in.Is(catalog.GitAdds), Global: in.Has("--global", "--system")}
	switch {
	case len(in.Operands) < 2 && !step.Unsets:
		return does(in, op.GitLook{})
	case in.Is(catalog.Output):
		line := shell.Word{Text: step.Key + " = "}.Plus(step.Value)
		return append(does(in), op.Write{Path: in.One(catalog.Output), Mode: op.Edit, Content: line})
	case in.Operand(0).Open:
		return op.One(op.NotUnderstood{Why: "the setting that git would store is not known"})
	}
	return append(storedSetting(step), does(in, step)...)
}

// storedSetting returns what a stored setting does beyond stating a preference.
func storedSetting(s op.GitConfigure) []op.Op {
	switch key := strings.ToLower(s.Key); {
	case key == "core.hookspath":
		return op.One(op.Weakens("git hooks"))
	case s.Unsets:
	case skipsTLS(s.GitSetting):
		return op.One(op.Weakens("TLS verification"))
	case catalog.GitProgramKeys.Has(key) && !isUsualProgram(s.Value), catalog.GitRedirectingKeys.Has(key), strings.HasPrefix(key, "url."):
		return op.One(op.Act{Act: effect.Persist, Certainty: effect.Known, Lands: catalog.Place(effect.Project),
			Things: []op.Thing{{Kind: effect.Resource, Name: shell.Word{Text: key}, Noun: "git setting"}},
			Facts:  []effect.FactName{effect.ProtectedPath}})
	}
	return nil
}

// setRemote takes the parameter key=pushurl.
func setRemote(in op.Invocation) []op.Op {
	prefix := "remote." + in.Operand(0).Text + "."
	address := op.GitConfigure{GitSetting: op.GitSetting{Key: prefix + cmp.Or(in.Meaning.Param("key"), "url"), Value: in.Operand(1)},
		Operation: cmp.Or(in.Meaning.Operation, "add-remote"), Adds: in.Is(catalog.GitAdds)}
	if in.Is(catalog.Mirror) && in.One(catalog.Mirror).Text != "fetch" {
		mirror := op.GitSetting{Key: prefix + "mirror", Value: shell.Word{Text: "true"}}
		return does(in, address, op.GitConfigure{GitSetting: mirror, Operation: address.Operation})
	}
	return does(in, address)
}
