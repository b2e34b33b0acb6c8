package config

import (
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// entry is a key that a file sets, or a table that it opens.
type entry struct {
	key        string // whole, dotted and in small letters, since the decoder ignores case
	start, end int    // offsets in the file
	table      bool
	header     bool // a table in brackets
}

// index lists a file's keys in order, up to its first syntax error. The decoder does not tell where a key is,
// nor whether a zero value was written or left out.
func index(text []byte) []entry {
	var parser unstable.Parser
	parser.Reset(text)
	var entries []entry
	prefix := ""
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			entries = appendPair(entries, prefix, node)
			continue
		}
		header := keyOf("", node)
		header.table, header.header = true, true
		entries, prefix = append(entries, header), header.key+"."
	}
	return entries
}

func appendPair(entries []entry, prefix string, node *unstable.Node) []entry {
	pair := keyOf(prefix, node)
	pair.end = max(pair.end, int(node.Raw.Offset+node.Raw.Length))
	pair.table = node.Value().Kind == unstable.InlineTable
	entries = append(entries, pair)
	if pair.table {
		for members := node.Value().Children(); members.Next(); {
			entries = appendPair(entries, pair.key+".", members.Node())
		}
	}
	return entries
}

func keyOf(prefix string, node *unstable.Node) entry {
	var e entry
	var parts []string
	for key := node.Key(); key.Next(); {
		part := key.Node()
		if parts == nil {
			e.start = int(part.Raw.Offset)
		}
		e.end = int(part.Raw.Offset + part.Raw.Length)
		parts = append(parts, string(part.Data))
	}
	e.key = prefix + strings.ToLower(strings.Join(parts, "."))
	return e
}
