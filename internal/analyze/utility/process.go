package utility

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// kill reads its own words, since after the signal a word with a dash is a group of processes.
func kill(in op.Invocation) []op.Op {
	signal, ids := "", in.Words[1:]
	if len(ids) > 0 && strings.HasPrefix(ids[0].Text, "-") {
		signal, ids = ids[0].Text[1:], ids[1:]
	}
	if slices.Contains([]string{"s", "n", "-signal"}, signal) && len(ids) > 0 {
		signal, ids = ids[0].Text, ids[1:]
	}
	var p op.Pick
	for _, id := range ids {
		if id.Text != "--" && id.Text != "0" && !strings.HasPrefix(id.Text, "%") { // those are this shell's own group and jobs
			p.IDs, p.Everyone = append(p.IDs, withText(id, strings.TrimPrefix(id.Text, "-"))), p.Everyone || id.Text == "-1"
		}
	}
	if len(p.IDs) == 0 || slices.Contains([]string{"0", "l", "L"}, signal) {
		return op.One(op.Inert{})
	}
	return op.One(op.Signal{Pick: p})
}

func jobs(op.Invocation) []op.Op {
	return op.One(op.Print{Text: shell.Opaque(shell.Mark{Kind: op.MarkOwn})})
}

// pick reads a program that finds processes by name, or with by=port by what they listen on. With then=stop, it stops them.
func pick(in op.Invocation) []op.Op {
	p := op.Pick{IDs: in.Values("--parent"), Everyone: in.Has("--inverse")}
	for _, word := range slices.Concat(in.Operands, in.All(catalog.Listens)) {
		port, _, _ := strings.Cut(word.Text[strings.LastIndexByte(word.Text, ':')+1:], "/")
		switch isNumber := port != "" && strings.Trim(port, "0123456789,") == ""; {
		case says(in, "by", "port") && (isNumber || strings.HasPrefix(port, "$")):
			for one := range strings.SplitSeq(port, ",") {
				p.Ports = append(p.Ports, withText(word, one))
			}
		case !says(in, "by", "port") || !slices.Contains([]string{"TCP", "UDP", "LISTEN"}, strings.ToUpper(port)):
			p.Patterns = append(p.Patterns, word)
		}
	}
	if len(p.IDs)+len(p.Ports)+len(p.Patterns) == 0 {
		p.Patterns, p.Everyone = []shell.Word{op.Join(in.Words[1:])}, !in.Has("--pidfile")
	}
	if !says(in, "then", "stop") || in.Has("-0") {
		return op.One(op.ListProcesses{Pick: p})
	}
	return op.One(op.Signal{Pick: p})
}

// crontab installs a table. Text that is known in full cannot hold the old table, so it replaces every job there.
func crontab(in op.Invocation) []op.Op {
	act := func(act effect.Act, operation, name string) op.Act {
		return op.Act{Act: act, Operation: operation, Certainty: effect.Known, Lands: catalog.Place(effect.Elsewhere),
			Things: []op.Thing{{Kind: effect.Resource, Name: shell.Word{Text: name}, Aliases: []string{"cron", "crontab"}, Implied: true}}}
	}
	ops := op.One(act(effect.Persist, "", "a cron job"))
	if in.Stdin != nil && !in.Stdin.Open {
		ops = append(ops, act(effect.Delete, "replace", "the jobs now in the crontab"))
	}
	return ops
}
