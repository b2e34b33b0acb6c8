package utility

import (
	"regexp"
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/shell"
)

// substitution is the three parts of sed's "s" command, as they were written.
type substitution struct{ from, to, flags string }

// applied returns the text that a script leaves in a file. It is empty if that is not known.
func (s *sedScript) applied(in op.Invocation, path shell.Word) string {
	const largest = 256 << 10
	if s.intricate || s.open || path.Glob != "" {
		return ""
	}
	file := in.Disk.Open(in.Dir, path)
	text, known := file.Text.Text, file.Err == nil && !file.Text.Open
	for _, each := range s.substitutions {
		if !known || len(text)*max(len(each.to)/16, 1) > largest {
			return ""
		}
		text, known = each.apply(text, in.Has("-E", "-r"))
	}
	if !known {
		return ""
	}
	return text
}

func (s substitution) apply(text string, extended bool) (result string, known bool) {
	pattern, err := regexp.Compile(goPattern(s.from, extended))
	if err != nil || s.from == "" || s.flags != "" && s.flags != "g" || strings.Contains(s.from, `\<`) || strings.Contains(s.from, `\>`) {
		return "", false
	}
	template, limit := goTemplate(s.to), 1
	if s.flags == "g" {
		limit = -1
	}
	var out []byte
	for whole := range strings.Lines(text) {
		line, end := strings.TrimSuffix(whole, "\n"), 0
		for _, match := range pattern.FindAllStringSubmatchIndex(line, limit) {
			out, end = pattern.ExpandString(append(out, line[end:match[0]]...), template, line, match), match[1]
		}
		out = append(out, whole[end:]...)
	}
	return string(out), true
}

// goPattern rewrites a basic regular expression, in which a backslash makes these characters special, as an extended one.
func goPattern(pattern string, extended bool) string {
	if extended {
		return pattern
	}
	pairs := []string{`\\`, `\\`}
	for _, special := range "(){}|+?" {
		pairs = append(pairs, `\`+string(special), string(special), string(special), `\`+string(special))
	}
	return strings.NewReplacer(pairs...).Replace(pattern)
}

func goTemplate(replacement string) string {
	pairs := []string{`\\`, `\`, `\n`, "\n", `\t`, "\t", `\&`, "&", "&", "${0}", "$", "$$"}
	for _, digit := range "123456789" {
		pairs = append(pairs, `\`+string(digit), "${"+string(digit)+"}")
	}
	return strings.NewReplacer(append(pairs, `\`, "")...).Replace(replacement)
}
