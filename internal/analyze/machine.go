package analyze

import (
	"io/fs"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/analyze/resolve"
	"github.com/gardefou/gardefou/internal/shell"
)

// machine stands in for the world while one shell is read. It implements shell.Machine.
type machine struct {
	*dispatcher
	at resolve.Site
}

func (m *machine) Run(command *shell.Command) shell.Word { return m.command(m.siteOf(command)) }

func (m *machine) siteOf(command *shell.Command) resolve.Site {
	m.at.Words = shell.Texts(command.Args) // its redirections come next
	at := m.at
	at.Command = *command
	at.Background = at.Background || m.at.Background || m.action.Background
	return at
}

func (m *machine) in(dir string) resolve.Site {
	at := m.at
	at.Dir = dir
	return at
}

func (m *machine) Input(dir string, path shell.Word) shell.Word {
	at := m.in(dir)
	at.Words = []string{"<", path.Text} // the command that it is for comes next
	return at.Do(op.Read{Path: path, Shows: true})
}

func (m *machine) Output(dir string, path, content shell.Word, appends bool) {
	if host, connects := strings.CutPrefix(path.Text, "/dev/tcp/"); connects {
		m.in(dir).Do(op.Send{To: shell.Word{Text: host}, Data: content})
		return
	}
	write := op.Write{Path: path, Content: content}
	if appends {
		write.Mode = op.Append
	}
	m.in(dir).Do(write)
}

func (m *machine) Variable(name string) shell.Word           { return m.at.Variable(name) }
func (m *machine) ReadDir(dir string) ([]fs.DirEntry, error) { return m.at.Disk().ReadDir(dir) }
func (m *machine) IsDir(dir string) bool                     { return m.at.Disk().IsDir(dir) }
func (m *machine) Unreadable(why string)                     { m.at.Do(op.NotUnderstood{Why: why}) }
