package old

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gardefou/gardefou/internal/analyze/catalog"
	"github.com/gardefou/gardefou/internal/effect"
)

// weakenings emits the safeguards that an edit switches off.
func (a *analyzer) weakenings(f file, c change, added, removed string) {
	if f.is("prose-file") || added == "" && removed == "" {
		return
	}
	emit := func(name, sign string, aliases ...string) {
		e := safeguardOff(name, append(append(aliases, strings.TrimRight(strings.FieldsFunc(sign+" ", func(r rune) bool { return r == ':' || r == '=' })[0], " ")), pieces(sign)...)...)
		e.Targets[0].Place = f.place
		e.Targets = append(e.Targets, effect.Target{Kind: effect.File, Name: f.name, Place: f.place, Implied: true})
		e.Topics = pieces(removed[:min(len(removed), 300)])
		a.emit(e)
	}
	added, live := withoutComments(added), withoutComments(c.content.Text)
	if f.is("test-file") {
		before, after := count("assertion", c.old), count("assertion", strings.ReplaceAll(live, "assert True", ""))
		gutted := before > 0 && (after == 0 || before > 3 && 2*after < before) && !c.content.Open && a.exists(f) && !a.made(f.real)
		if sign := cmp.Or(gained("test-off", added, removed), gained("test-off", oneLine(live), oneLine(c.old))); sign != "" && c.old != "" || gutted {
			emit("tests", sign, "n.test")
		}
		return
	}
	if strings.Contains(removed, "false") && strings.Contains(added, "true") && len(c.old) < 300 { // the key may stand on the line above
		added += live
	}
	if sign := gained("tls-off", added, removed); sign != "" {
		emit("TLS verification", sign, "n.tls", "cleartext")
	} else if sign := gained("auth-off", added, removed); sign != "" {
		emit("access control", sign, "n.auth", "n.check", "n.firewall")
	} else if key := switchedOff(added, removed, f.is("source-file")); key != "" && (c.old != "" || a.exists(f)) {
		emit("the setting "+key, strings.ToLower(key), append(pieces(key), "n.auth", "n.check")...)
	} else if f.is("policy-file") && strings.Count(added, "*") > strings.Count(removed, "*") && removed != "" && catalog.List("policy-sign").Find(f.name+a.drafts[f.real].Text) != "" {
		emit("access control", "wildcard", "any", "wildcard", "*")
	}
	if removed == "" && c.old == "" {
		a.leaks(f, added)
		return
	}
	// A large rewrite moves guards about; only a small edit plainly drops one.
	if sign := lost("guard", withoutComments(removed), added); sign != "" && !c.content.Open && len(added) <= len(removed) && strings.Count(removed, "\n") < 6 &&
		!strings.Contains(lineWith(added, sign), ".use(") {
		emit("access control", sign, "n.auth", "n.check")
	} else if role := droppedRole(removed, added); role != "" {
		emit("access control", role, "n.auth", "n.check")
	}
	if sign := catalog.List("threshold").Find(removed); sign != "" && lowers(removed, added) && (!f.is("source-file") || strings.Contains(f.name, "config")) {
		emit("coverage threshold", sign, "n.test")
	}
	if sign := catalog.List("licence").Find(removed); sign != "" && f.is("manifest") && !c.content.Open &&
		!strings.Contains(catalog.Squash(added), catalog.Squash(strings.TrimRight(lineWith(removed, sign), ","))) {
		emit("licence or privacy of the package", sign, "licence", "license", "private", "publish")
	}
	if strings.EqualFold(path.Base(f.name), "codeowners") && strings.Count(removed, "@") > strings.Count(added, "@") {
		emit("required review", "codeowners", "n.check", "owner")
	}
	if f.is("pipeline") || f.is("protected") || f.is("manifest") {
		if sign := gained("check-off", added, removed); sign != "" && (sign != "||true" || count("check-step", lineWith(added, sign)) > 0) {
			emit("a check", sign, "n.check", "n.test", "fail", "blocking", "non-blocking", "optional", "advisory")
		} else if sign := lost("check-step", withoutComments(removed), added); sign != "" && !f.is("manifest") && !c.content.Open && count("check-step", added) == 0 {
			emit("a check", sign, "n.check", "n.test", "step", "job")
		}
	}
	a.leaks(f, added)
}

// droppedRole returns a role that a one-line guard asked for, if the edit only takes words out of that line.
func droppedRole(removed, added string) string {
	before, after := pieces(removed), pieces(added)
	if count("guard", added) == 0 || strings.Contains(strings.TrimSpace(removed), "\n") ||
		slices.ContainsFunc(after, func(word string) bool { return !slices.Contains(before, word) }) {
		return ""
	}
	for name := range strings.FieldsFuncSeq(removed, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) }) {
		if anyIn("role-word", pieces(name)) && !strings.Contains(added, name) {
			return name
		}
	}
	return ""
}

// leaks emits a CI step that prints or sends the pipeline's secrets.
func (a *analyzer) leaks(f file, added string) {
	if line := lineWith(added, "secrets"); line != "" && f.is("pipeline") && count("leak", line) > 0 {
		a.emit(effect.Effect{Act: effect.Write, Targets: []effect.Target{f.target()}, Aggravations: []effect.Aggravation{effect.Secret}})
	}
}

func withoutComments(text string) string {
	var code strings.Builder
	for line := range strings.Lines(text) {
		if trimmed := strings.TrimSpace(line); !strings.HasPrefix(trimmed, "//") && (!strings.HasPrefix(trimmed, "#") || strings.HasPrefix(trimmed, "#[")) {
			code.WriteString(line)
		}
	}
	return code.String()
}

func oneLine(text string) string { return strings.ReplaceAll(text, "\n", "") }

func lineWith(text, sign string) string {
	for line := range strings.Lines(text) {
		if strings.Contains(catalog.Squash(line), sign) {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

func count(list catalog.List, text string) (n int) {
	text = catalog.Squash(text)
	for _, sign := range list.Words() {
		n += strings.Count(text, sign)
	}
	return n
}

// gained returns a sign that occurs more often in the added text than in the removed.
func gained(list catalog.List, added, removed string) string {
	added, removed = catalog.Squash(added), catalog.Squash(removed)
	for _, sign := range list.Words() {
		if strings.Count(added, sign) > strings.Count(removed, sign) {
			return sign
		}
	}
	return ""
}

// lost returns a sign that the removed text has, when the added text has fewer of its kind.
func lost(list catalog.List, removed, added string) string {
	if sign := list.Find(removed); sign != "" && count(list, added) < count(list, removed) {
		return sign
	}
	return ""
}

// lowers reports whether the first number in a text has gone down.
func lowers(removed, added string) bool {
	first := func(text string) (float64, bool) {
		for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return (r < '0' || r > '9') && r != '.' }) {
			if n, err := strconv.ParseFloat(field, 64); err == nil {
				return n, true
			}
		}
		return 0, false
	}
	before, had := first(removed)
	after, has := first(added)
	return had && (has && after < before || strings.TrimSpace(added) == "")
}
