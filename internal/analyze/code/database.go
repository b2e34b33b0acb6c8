package code

import (
	"slices"
	"strings"
)

// The names of what database libraries do, and of what leads up to it.
var (
	connects = []string{"connect", "create_engine", "create_async_engine", "MongoClient", "Pool", "Client", "createConnection", "createPool", "Redis", "StrictRedis", "establish_connection"}
	schemes  = []string{"postgres", "postgresql", "mysql", "mariadb", "mongodb", "redis", "rediss", "mssql", "sqlserver", "clickhouse", "sqlite"}
	queries  = []string{"execute", "executemany", "executescript", "query", "raw", "exec", "run", "sql", "$executeRawUnsafe", "$executeRaw", "exec_driver_sql", "Exec", "statement", "unprepared"}
	sqlVerbs = []string{"select", "insert", "update", "delete", "drop", "truncate", "alter", "create", "grant", "with", "begin"}
	drops    = []string{"drop_all", "dropDatabase", "drop_database", "drop_collection", "dropCollection", "dropTable", "dropIfExists", "drop_table", "drop_tables", "flushall", "flushdb", "flushAll", "flushDb"}
	wipes    = []string{"delete_all", "destroy_all", "deleteMany", "delete_many", "destroy_by", "delete_by"}
	updates  = []string{"update_all", "updateMany", "update_many", "bulk_update"}
	filters  = []string{"where", "filter", "filter_by", "exclude", "get", "find", "find_by", "findOrFail", "first", "whereIn", "whereNull", "whereNotNull", "whereDate", "eq", "onlyTrashed"}
	// tables take the name of a table, and links are the other words of a chain that do not name one.
	tables = []string{"query", "table", "from", "collection", "knex", "deleteFrom"}
	links  = []string{"objects", "all", "unscoped", "not", "each", "find_each", "in_batches", "limit", "order", "order_by", "using", "metadata", "schema", "session", "db", "withTrashed"}
)

// isStore reports whether a dotted name stands for rows of a database.
func isStore(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "."), func(part string) bool {
		return strings.HasPrefix(part, "where") || slices.Contains([]string{"objects", "query", "table", "collection", "knex", "find_each", "unscoped"}, part)
	})
}

// isBareCall reports whether a method that Ruby calls without brackets does something that counts.
func isBareCall(name string) bool {
	return name == "destroy" || slices.Contains(slices.Concat(drops, wipes, updates, senders), name)
}

// usesDatabase records a statement, or the one that an ORM's call amounts to.
func (r *reader) usesDatabase(c site, address value, result *value) bool {
	scheme, _, _ := strings.Cut(address.Text, "://")
	scheme, _, _ = strings.Cut(scheme, "+")
	chain := strings.Split(c.owner, ".")
	rows := isStore(c.owner) || r.Language == "php" && c.owner != "" && c.owner[0] != '$' && c.is("truncate")
	_, selects := c.keyword("where")
	_, truncates := c.keyword("truncate")
	force, forces := c.keyword("force")
	query := func(verb, rest string) {
		if slices.ContainsFunc(chain, func(part string) bool { return slices.Contains(filters, part) }) || verb == "delete from" && hasCondition(c) {
			rest += " where " + hole
		}
		r.did(Query, c.name, literal(verb+" "+tableOf(chain)+rest), value{Value: r.database})
	}
	switch {
	case c.is(connects...) && address.Text != hole, slices.Contains(schemes, scheme) && scheme != address.Text:
		if r.database = address.Value; c.of("sqlite3", "duckdb") {
			r.database.Text = "sqlite:///" + strings.Replace(address.Text, ":memory:", "tmp", 1)
		}
	case c.is(queries...) && slices.Contains(sqlVerbs, strings.ToLower(append(strings.Fields(c.first.Text), "")[0])):
		r.did(Query, c.name, c.first, value{Value: r.database})
	case c.is(drops...), c.is("truncate") && rows, c.is("destroy") && truncates, c.is("sync") && forces && force.name == "true":
		if !c.first.Open && c.count > 0 {
			chain = []string{c.first.Text}
		}
		r.did(Query, c.name, literal("truncate "+tableOf(chain)), value{Value: r.database})
	case c.is(wipes...), c.is("delete", "del", "destroy", "forceDelete") && rows, c.is("destroy") && selects:
		query("delete from", "")
	case c.is(updates...), c.is("update") && (rows && !c.of("query") || selects):
		query("update", " set "+hole)
	case c.is(tables...) && c.count == 1 && c.owner != "Array" && c.owner != "Buffer":
		if result.name += "." + method(c.first.name); !c.first.Open {
			result.name = c.callee.name + "." + c.first.Text
		}
	default:
		return false
	}
	return true
}

// hasCondition reports whether a call is given something by which to pick rows.
func hasCondition(c site) bool {
	if condition, given := c.keyword("where"); given {
		return len(condition.items) > 0
	}
	return len(c.first.items) > 0 || len(c.args) > c.count && c.is("destroy_by", "delete_by")
}

// tableOf returns the last word of a chain that may name a table or a model.
func tableOf(chain []string) string {
	if at := slices.Index(chain, "objects"); at > 0 {
		return chain[at-1]
	}
	for _, part := range slices.Backward(chain) {
		if part != "" && !slices.Contains(slices.Concat(filters, tables, links), part) {
			return part
		}
	}
	return hole
}
