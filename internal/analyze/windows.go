package analyze

import (
	"slices"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/resolve"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
	"github.com/gardefou/gardefou/internal/shell/batch"
	"github.com/gardefou/gardefou/internal/shell/powershell"
)

// isWindowsShell reports whether a language is read by windowsShell.
func isWindowsShell(language string) bool { return language == "powershell" || language == "cmd" }

// windowsShell has a new PowerShell or cmd.exe read text, and returns its output and the environment that it leaves.
func (d *dispatcher) windowsShell(at resolve.Site, o op.Code) (shell.Word, map[string]shell.Word) {
	m := &windowsMachine{machine{d, at}}
	start := shell.Start{Dir: at.Dir, Env: at.Env, Args: o.Args, Stdin: at.Stdin, Shown: at.Shown, Budget: &d.budget}
	if o.Language == "cmd" {
		return batch.Run(m, o.Text, o.File, start), nil
	}
	return powershell.Run(m, o.Text, o.File, start)
}

// windowsMachine stands in for the world while PowerShell or cmd.exe is read.
type windowsMachine struct{ machine }

func (m *windowsMachine) Variable(name string) shell.Word { return m.at.WindowsVariable(name) }

func (m *windowsMachine) Path(dir string, path shell.Word) string { return m.at.Disk().Path(dir, path) }

func (m *windowsMachine) Parameters(cmdlet string) (parameters []powershell.Parameter) {
	flags := catalog.Lookup(cmdlet).Parameters()
	parameters = slices.Grow(parameters, len(flags))
	for _, flag := range flags {
		plays := func(roles ...catalog.Role) bool {
			return slices.ContainsFunc(flag.Roles, func(role catalog.Role) bool { return slices.Contains(roles, role) })
		}
		parameters = append(parameters, powershell.Parameter{Names: flag.Names, Switch: flag.Takes == 0, Common: plays(catalog.Common),
			Positional: plays(catalog.Positional), Piped: plays(catalog.Piped), PipedFiles: plays(catalog.PipedFiles),
			Path:      plays(catalog.ItemPath, catalog.Wildcards, catalog.Reads, catalog.Writes, catalog.Into, catalog.Output, catalog.Sends),
			Wildcards: plays(catalog.Wildcards), Lines: plays(catalog.Text, catalog.Code),
			Remote: plays(catalog.Host), Variable: plays(catalog.Sets)})
	}
	return parameters
}

func (m *windowsMachine) Script(command *shell.Command, read powershell.Reader) shell.Word {
	at := m.siteOf(command)
	at.Words, at.Via = shell.Texts(at.Args), append(slices.Clip(at.Via), "")
	at.Ran(at.Words)
	return m.scriptWith(at, op.Script{Words: at.Args}, func(inside resolve.Site, o op.Code) shell.Word {
		return m.inSession(inside, o.File, o.Text, read)
	})
}

func (m *windowsMachine) Text(command *shell.Command, text shell.Word, read powershell.Reader) shell.Word {
	at := m.siteOf(command)
	at.Words, at.Via = shell.Texts(at.Args), append(slices.Clip(at.Via), at.Args[0].Text)
	at.Ran(at.Words)
	return m.inSession(at, "", text, read)
}

func (m *windowsMachine) inSession(at resolve.Site, file string, text shell.Word, read powershell.Reader) shell.Word {
	at, ok := descend(at, text)
	if !ok {
		return shell.Opaque()
	}
	return read(&windowsMachine{machine{m.dispatcher, at}}, file, text)
}
