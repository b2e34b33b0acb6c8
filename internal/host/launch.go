package host

import (
	"io"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/gardefou/gardefou/internal/action"
)

// Launch is a command in a piece of shell that starts an agent.
type Launch struct {
	Line      uint
	Name      string // the alias or function that holds it, if any
	Args      []string
	Variables map[string]string // those that the command itself sets
}

// FlagReader is a Host some of whose HooksOff flags leave the hook on, depending on their value.
type FlagReader interface {
	KeepsHook(env Env, project, flag, value string) bool
}

// Launches finds the commands that start an agent, also in aliases and functions. Nothing is run. With a syntax
// error it returns those that come before it.
func Launches(script string, dialect syntax.LangVariant, cli action.CLI, env Env) (found []Launch, err error) {
	for statement, err := range syntax.NewParser(syntax.Variant(dialect)).StmtsSeq(strings.NewReader(script)) {
		if err != nil {
			return found, err
		}
		var function *syntax.FuncDecl
		for node := range syntax.Preorder(statement) {
			switch node := node.(type) {
			case *syntax.FuncDecl:
				function = node
			case *syntax.CallExpr:
				for _, launch := range launchesIn(node, dialect, cli, env) {
					if function != nil && function.Name != nil && function.End().After(node.Pos()) {
						launch.Name = function.Name.Value
					}
					launch.Line = node.Pos().Line()
					found = append(found, launch)
				}
			}
		}
	}
	return found, nil
}

var launchers = []string{"command", "exec", "env", "nohup", "time", "npx", "bunx", "pnpm", "dlx"}

func launchesIn(call *syntax.CallExpr, dialect syntax.LangVariant, cli action.CLI, env Env) (found []Launch) {
	var words []string
	for _, assign := range call.Assigns {
		if assign.Name != nil {
			words = append(words, assign.Name.Value+"="+literal(assign.Value, env))
		}
	}
	for _, word := range call.Args {
		words = append(words, literal(word, env))
	}
	if len(words) > 0 && words[0] == "alias" {
		for _, definition := range words[1:] {
			name, body, _ := strings.Cut(definition, "=")
			inside, _ := Launches(body, dialect, cli, env) // an alias may be part of a command
			for _, launch := range inside {
				launch.Name = name
				found = append(found, launch)
			}
		}
		return found
	}
	variables := map[string]string{}
	for i, word := range words {
		name, value, assigns := strings.Cut(word, "=")
		switch {
		case assigns && syntax.ValidName(name):
			variables[name] = value
		case slices.ContainsFunc(cli.Programs, func(program string) bool {
			return path.Base(word) == program || strings.HasPrefix(word+"@", program+"@")
		}):
			return []Launch{{Args: words[i+1:], Variables: variables}}
		case !strings.HasPrefix(word, "-") && !slices.Contains(launchers, path.Base(word)):
			return nil
		}
	}
	return nil
}

// literal expands a word's variables. What a substitution would print is left out.
func literal(word *syntax.Word, env Env) string {
	text, _ := expand.Literal(&expand.Config{ // a word that cannot be expanded names no program and no flag
		Env:       expand.FuncEnviron(env.Getenv),
		CmdSubst:  func(io.Writer, *syntax.CmdSubst) error { return nil },
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "", nil },
	}, word)
	return text
}

// Env returns the machine as the launched agent sees it.
func (l Launch) Env(env Env) Env {
	inherited := env.Getenv
	env.Getenv = func(name string) string {
		if value, set := l.Variables[name]; set {
			return value
		}
		return inherited(name)
	}
	if home := l.Variables["HOME"]; home != "" {
		env.Home = home
	}
	return env
}

// HooksOff returns the flags with which the launch may start its agent without the hook.
func (l Launch) HooksOff(h Host, env Env, project string) (flags []string) {
	reader, readsFlags := h.(FlagReader)
	for _, flag := range action.FlagsIn(l.Args, h.Profile().CLI.HooksOff) {
		switch {
		case readsFlags && reader.KeepsHook(l.Env(env), project, flag.Name, flag.Value):
		case flag.ByValue:
			flags = append(flags, flag.Name+" "+flag.Value)
		default:
			flags = append(flags, flag.Name)
		}
	}
	return flags
}
