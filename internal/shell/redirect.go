package shell

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type output struct {
	path            Word
	stdout, appends bool
}

func toStderr(r *syntax.Redirect) bool {
	return r.Op == syntax.DplOut && (r.N == nil || r.N.Value == "1") && r.Word.Lit() == "2"
}

// redirect applies the input redirections to io, and returns the files to be written.
func (in *interpreter) redirect(redirects []*syntax.Redirect, io *streams) (outputs []output) {
	for _, r := range redirects {
		if in.budget.statements++; in.exhausted() {
			break
		}
		if r.Op == syntax.Hdoc || r.Op == syntax.DashHdoc {
			io.stdin = new(in.document(r))
			continue
		}
		if r.Op == syntax.WordHdoc {
			io.stdin = new(in.single(r.Word))
			continue
		}
		switch target := in.file(r.Word); r.Op {
		case syntax.RdrIn:
			io.stdin = new(in.machine.Input(in.dir, target))
		case syntax.DplIn:
		default:
			if r.Op == syntax.DplOut && strings.Trim(target.Text, "0123456789-") == "" {
				io.shown = io.shown || toStderr(r)
				continue
			}
			stdout := r.N == nil || r.N.Value == "1"
			io.shown = io.shown && !stdout
			outputs = append(outputs, output{target, stdout, r.Op == syntax.AppOut || r.Op == syntax.AppAll})
		}
	}
	return outputs
}
