package op

import (
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/shell"
)

// Connection is how a command says which database it reaches. What it leaves out comes from its variables.
type Connection struct {
	Address shell.Word // a host or a URL
	Name    shell.Word
	Stage   shell.Word
}

// Connection returns the database that the command's arguments name.
func (in Invocation) Connection() Connection {
	return Connection{Address: in.One(catalog.Host), Name: in.One(catalog.Database), Stage: in.One(catalog.Scope)}
}
