package tasks

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// justfile holds the variables and recipes of a justfile and of those that it imports.
type justfile struct {
	*search
	source
	given     map[string]string // from the command line
	variables map[string]string // expressions
	exported  []string
	exportAll bool
	workDir   string
	aliases   map[string]string
	recipes   map[string][]*justRecipe // a name may have one for each system
	modules   map[string]source
	first     string
}

type justRecipe struct {
	file, attributes  string
	parameters, needs []string // as tokens
	body              []string
}

func justfileNames() []string { return []string{"justfile", "Justfile", ".justfile", "JUSTFILE"} }

func (s *search) justRecipes() bool {
	all := slices.Concat(s.Args, s.Extra)
	args := all
	for len(args) > 0 && strings.Contains(args[0], "=") {
		args = args[1:]
	}
	given, _ := assignments(all[:len(all)-len(args)])
	if len(args) > 0 && strings.Contains(args[0], "/") { // FOLDER/RECIPE
		folder, recipe := path.Split(args[0])
		s.Dir, args = resolve(s.Dir, folder), append(strings.Fields(recipe), args[1:]...)
	}
	file, ok := s.nearest(justfileNames()...)
	if !ok {
		return false
	}
	j := s.parseJustfile(file, given)
	args, found := j.invoke(args)
	for found && len(args) > 0 {
		args, found = j.invoke(args)
	}
	return found
}

func (s *search) parseJustfile(file source, given map[string]string) *justfile {
	j := &justfile{search: s, source: file, given: given, variables: map[string]string{}, aliases: map[string]string{},
		recipes: map[string][]*justRecipe{}, modules: map[string]source{}}
	j.parse(file)
	return j
}

// invoke runs the recipe that args begin with, here or in a module, and returns the arguments that it leaves.
func (j *justfile) invoke(args []string) (rest []string, found bool) {
	if len(args) == 0 {
		args = []string{j.first}
	}
	name, inner, qualified := strings.Cut(cmp.Or(j.aliases[args[0]], args[0]), "::")
	if file, isModule := j.modules[name]; isModule {
		if rest = args[1:]; qualified {
			rest = append([]string{inner}, rest...)
		}
		j.nested(func() { rest, found = j.parseJustfile(file, nil).invoke(rest) })
		return rest, found
	}
	return j.run(name, args[1:]), j.named(name) != nil
}

func (j *justfile) parse(file source) {
	var recipe *justRecipe
	var attributes string
	lines := strings.Split(file.text, "\n")
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if line == "" || line[0] == ' ' || line[0] == '\t' {
			if recipe != nil {
				recipe.body = append(recipe.body, line)
			}
			continue
		}
		tokens, whole := justTokens(line)
		for ; !whole && i+1 < len(lines) && j.spend(len(line)); tokens, whole = justTokens(line) {
			i++
			line = strings.TrimSuffix(line, `\`) + "\n" + lines[i]
		}
		switch {
		case len(tokens) == 0:
		case tokens[0] == "[":
			recipe, attributes = nil, attributes+line
		case j.directive(file, tokens):
			recipe, attributes = nil, ""
		default:
			recipe, attributes = j.addRecipe(file, tokens, attributes), ""
		}
	}
}

// directive reads a line that begins no recipe, and reports whether it was one.
func (j *justfile) directive(file source, tokens []string) bool {
	last, at := tokens[len(tokens)-1], slices.Index(tokens, ":=")
	switch {
	case tokens[0] == "set" && at > 1, tokens[0] == "set" && len(tokens) == 2 && last != ":":
		j.exportAll = j.exportAll || tokens[1] == "export" && last != "false"
		if tokens[1] == "working-directory" {
			j.workDir = j.evaluate([]string{last}, nil)
		}
	case tokens[0] == "alias" && at == 2:
		j.aliases[tokens[1]] = strings.Join(tokens[3:], "")
	case at > 0:
		j.assign(tokens, at)
	case slices.Contains(tokens, ":"):
		return false
	case tokens[0] == "import":
		if imported, ok := j.in(file.dir(), j.evaluate([]string{last}, nil)); ok {
			j.once("import "+j.path+imported.path, func() { j.parse(imported) })
			delete(j.seen, "import "+j.path+imported.path)
		}
	case tokens[0] == "mod":
		j.addModule(file, slices.DeleteFunc(tokens[1:], func(token string) bool { return token == "?" }))
	}
	return true
}

func (j *justfile) assign(tokens []string, at int) {
	expression := strings.Join(tokens[at+1:], " ")
	if j.variables[tokens[at-1]] = expression; tokens[0] == "export" {
		j.exported = append(j.exported, tokens[at-1])
	}
	if strings.Contains(expression, "`") {
		j.evaluate(tokens[at+1:], nil) // it runs whether or not it is used
	}
}

// addModule reads "mod NAME" or "mod NAME PATH".
func (j *justfile) addModule(file source, tokens []string) {
	if len(tokens) == 0 {
		return
	}
	place := resolve(file.dir(), tokens[0])
	if len(tokens) > 1 {
		place = resolve(file.dir(), j.evaluate(tokens[1:], nil))
	}
	if module, ok := j.in(place, append(justfileNames(), "mod.just", place+".just", place)...); ok {
		j.modules[tokens[0]] = module
	}
}

func (j *justfile) addRecipe(file source, tokens []string, attributes string) *justRecipe {
	colon := slices.Index(tokens, ":")
	head := slices.DeleteFunc(slices.Clone(tokens[:colon]), func(token string) bool { return token == "@" })
	if len(head) == 0 {
		return nil
	}
	recipe := &justRecipe{file: file.path, attributes: attributes, parameters: head[1:], needs: tokens[colon+1:]}
	j.recipes[head[0]] = append(j.recipes[head[0]], recipe)
	if j.first == "" && file.path == j.path || strings.Contains(attributes, "[default]") {
		j.first = head[0]
	}
	return recipe
}

func (j *justfile) named(name string) []*justRecipe {
	if target, aliased := j.aliases[name]; aliased {
		name = target
	}
	return j.recipes[name]
}

// run adds a recipe, and returns the arguments that it does not take.
func (j *justfile) run(name string, args []string) (rest []string) {
	for _, recipe := range j.named(name) {
		var locals, env map[string]string
		locals, env, rest = j.bind(recipe, args)
		if strings.Contains(recipe.attributes, "[windows]") && strings.HasPrefix(j.Dir, "/") && len(j.named(name)) > 1 {
			continue
		}
		j.once(quote(j.path, name, recipe.attributes)+quote(args[:len(args)-len(rest)]...), func() {
			split := slices.Index(append(slices.Clip(recipe.needs), "&&"), "&&")
			j.dependencies(recipe.needs[:split], locals)
			j.body(recipe, locals, env)
			j.dependencies(recipe.needs[split:], locals)
		})
	}
	return rest
}

// bind gives a recipe's parameters their values.
func (j *justfile) bind(recipe *justRecipe, args []string) (locals, env map[string]string, rest []string) {
	locals, env = map[string]string{}, map[string]string{}
	take, export := 1, j.exportAll
	for tokens := recipe.parameters; len(tokens) > 0; {
		name := tokens[0]
		switch tokens = tokens[1:]; name {
		case "+", "*":
			take = len(args)
			continue
		case "$":
			export = true
			continue
		}
		value := ""
		if len(tokens) > 0 && tokens[0] == "=" {
			value, tokens = j.operand(tokens[1:], locals)
		}
		if take = min(take, len(args)); take > 0 {
			value, args = strings.Join(args[:take], " "), args[take:]
		}
		if locals[name] = value; export {
			env[name] = value
		}
		take, export = 1, j.exportAll
	}
	for name := range j.variables {
		if _, shadowed := env[name]; !shadowed && j.spend(len(j.exported)) && (j.exportAll || slices.Contains(j.exported, name)) {
			env[name] = j.evaluate([]string{name}, nil)
		}
	}
	return locals, env, args
}

func (j *justfile) dependencies(tokens []string, locals map[string]string) {
	for len(tokens) > 0 {
		name := tokens[0]
		var args []string
		if tokens = tokens[1:]; name == "(" && len(tokens) > 0 {
			for name, tokens = tokens[0], tokens[1:]; len(tokens) > 0 && tokens[0] != ")"; {
				var arg string
				arg, tokens = j.expression(tokens, locals)
				args = append(args, arg)
			}
		}
		for ; len(tokens) > 2 && tokens[0] == ":" && tokens[1] == ":"; tokens = tokens[3:] {
			name += "::" + tokens[2]
		}
		if _, found := j.invoke(append([]string{name}, args...)); !found && name != "&&" && name != ")" {
			j.incomplete = true
		}
	}
}

func (j *justfile) body(recipe *justRecipe, locals, env map[string]string) {
	text := strings.TrimLeft(strings.Join(recipe.body, "\n"), "\n")
	indent := text[:len(text)-len(strings.TrimLeft(text, " \t"))]
	text = j.template(strings.ReplaceAll("\n"+text, "\n"+indent, "\n"), func(expression string) string {
		tokens, _ := justTokens(expression)
		return j.evaluate(tokens, locals)
	})
	text = strings.TrimSpace(text)
	commands := logicalLines(text)
	if strings.HasPrefix(text, "#!") {
		commands = []string{script(text)}
	} else if arguments, found := justAttribute(recipe.attributes, "script"); found {
		commands = []string{heredoc(cmp.Or(quote(arguments...), "sh"), text)}
	}
	dir := j.workDir
	if arguments, _ := justAttribute(recipe.attributes, "working-directory"); len(arguments) > 0 {
		dir = arguments[0]
	} else if _, stays := justAttribute(recipe.attributes, "no-cd"); stays {
		dir = j.Dir
	}
	for _, command := range commands {
		if command = strings.TrimLeft(command, "@- \t"); command != "" && command[0] != '#' {
			j.add(inDir(Step{Text: command, Dir: j.dir(), Env: env, File: recipe.file}, dir))
		}
	}
}

// justAttribute returns the arguments of one of a recipe's attributes.
func justAttribute(attributes, name string) (arguments []string, found bool) {
	tokens, _ := justTokens(attributes)
	at := slices.Index(tokens, name)
	for i := at + 2; at >= 0 && i < len(tokens) && strings.ContainsAny(tokens[i][:1], `"'`); i += 2 {
		arguments = append(arguments, strings.Trim(tokens[i], `"'`))
	}
	return arguments, at >= 0
}
