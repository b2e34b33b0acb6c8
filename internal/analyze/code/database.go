package code

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/sql"
	"github.com/gardefou/gardefou/internal/shell"
)

func (r *reader) connects(c call) bool {
	address, given := c.pick("url|connectionString|host|dsn|connection|datasourceUrl|uri|" + c.entry.Field(0))
	if given && address.Text != shell.Hole && !isWeb(address) {
		r.database = address
		r.reached(c, []value{address})
		if database, named := c.pick("dbname|database"); named && address.key == "host" {
			r.database = literal("sql://").plus(address).plus(literal("/")).plus(database)
		}
	}
	return given
}

func (r *reader) opensSQLite(c call) bool {
	file, given := c.arg(0)
	if !given || file.Text == ":memory:" || file.Text == "" {
		file = literal(Temporary)
	}
	file.Text, _, _ = strings.Cut(strings.TrimPrefix(file.Text, "file:"), "?")
	r.database = literal("sqlite:").plus(r.located(file))
	return true
}

func (r *reader) query(c call, statement value) {
	r.did(Query, c.method, statement, r.database)
	c.result.name, c.result.imported = "", false
}

// queries reads a call that is given SQL or the text of a file, or that executes a computed statement once a database is open.
func (r *reader) queries(c call) bool {
	for i, statement := range c.positional[:min(len(c.positional), 2)] {
		computed := i == 0 && strings.HasPrefix(c.method, "execute") && r.database.Text != "" && !statement.says() && !statement.imported
		if computed || sql.Begins(statement.each()[0].Text) || len(statement.Files) == 1 && strings.HasSuffix(statement.Files[0], ".sql") {
			r.query(c, statement)
			return true
		}
	}
	return false
}

// table puts the name of the table that a call picks into the chain.
func (r *reader) table(c call) bool {
	if len(c.positional) != 1 {
		return false
	}
	if chosen := c.positional[0]; chosen.Open {
		c.result.name += "." + method(chosen.name)
	} else {
		c.result.name += "." + chosen.Text
	}
	return true
}

// chainHas reports whether a word of the receiver's name plays a part in a query.
func (c call) chainHas(part string) bool {
	return slices.ContainsFunc(strings.Split(c.owner(), "."), func(word string) bool {
		entry, _ := common.Find("chain", word)
		return slices.Contains(entry, part)
	})
}

// tableName returns the word of the receiver's name that names a table or a model.
func (c call) tableName() string {
	chain := strings.Split(c.owner(), ".")
	if at := slices.Index(chain, "objects"); at > 0 {
		return chain[at-1]
	}
	for _, word := range slices.Backward(chain) {
		if word = strings.Trim(word, "()$"); word != "" && !common.Has("chain", word) {
			return word
		}
	}
	return shell.Hole
}

// fitsRows reports whether a call meets its entry's condition: none, "rows" for a receiver that stands for rows, or
// a keyword that it must be given.
func (c call) fitsRows() bool {
	switch condition := c.entry.Field(0); condition {
	case "":
		return true
	case "rows":
		return c.chainHas("rows")
	default:
		given, found := c.pick(condition)
		return found && !strings.EqualFold(given.name, "false")
	}
}

func (r *reader) emptiesTable(c call) bool {
	if !c.fitsRows() {
		return false
	}
	table := c.tableName()
	if len(c.positional) > 0 && !c.positional[0].Open {
		table = c.positional[0].Text
	}
	r.query(c, literal("truncate "+table))
	return true
}

// condition returns the WHERE that a call amounts to.
func (c call) condition(byArguments bool) string {
	given, named := c.pick("where")
	if !named && byArguments {
		given = listOf(c.args)
		if len(c.positional) > 0 && c.positional[0].name == "" && c.positional[0].Open {
			given = c.positional[0]
		}
	}
	if len(given.items) > 0 || c.chainHas("filter") {
		return " where " + shell.Hole
	}
	return ""
}

func (r *reader) deletesRows(c call) bool {
	if !c.fitsRows() {
		return false
	}
	r.query(c, literal("delete from "+c.tableName()+c.condition(true)))
	return true
}

func (r *reader) updatesRows(c call) bool {
	if !c.fitsRows() {
		return false
	}
	r.query(c, literal("update "+c.tableName()+" set "+shell.Hole+c.condition(false)))
	return true
}
