package powershell

import (
	"slices"
	"strings"
)

// filtered returns the input of Where-Object. Of a listing it keeps the names that the condition asks for, if it asks for any.
func (in *interpreter) filtered(input value, b *binding, io streams) value {
	var patterns []string
	if b.block != nil {
		patterns = in.patternsOf(b.block.bare(), io)
	} else if len(b.given) > 1 && len(b.extra) == 0 {
		for _, operator := range [...]string{"-eq", "-like", "-in", "-match"} {
			if b.has(operator) {
				patterns = patternsFor(b.value("-Property").Text, operator, b.value("-Value"))
			}
		}
	}
	return input.mapped(func(item value) value {
		if item.shape != filesShape || patterns == nil || item.files.patterns[0] != "*" {
			return item
		}
		narrowed := *item.files
		narrowed.patterns = patterns
		return narrowed.value()
	})
}

// patternsOf returns patterns that cover the names of all the files for which a condition holds, or nil.
func (in *interpreter) patternsOf(condition *node, io streams) []string {
	if condition.form != binaryForm {
		return nil
	}
	left, right := condition.parts[0].bare(), condition.parts[1].bare()
	switch condition.text {
	case "-and":
		if patterns := in.patternsOf(left, io); patterns != nil {
			return patterns
		}
		return in.patternsOf(right, io)
	case "-or":
		if these, those := in.patternsOf(left, io), in.patternsOf(right, io); these != nil && those != nil {
			return slices.Concat(these, those)
		}
	case "-eq", "-like", "-in", "-match":
		if left.form == memberForm && left.parts[0].text == "_" && right.is(stringForm, arrayForm, variableForm) {
			return patternsFor(left.parts[1].text, condition.text, in.value(right, io))
		}
	}
	return nil
}

// alternativesOf returns the names that a regular expression such as ^(bin|obj)$ matches, or nil for any other.
func alternativesOf(expression string) []string {
	inner, starts := strings.CutPrefix(expression, "^(")
	inner, ends := strings.CutSuffix(inner, ")$")
	if !starts || !ends || strings.ContainsFunc(inner, func(r rune) bool { return !isNamePart(r) && r != '|' }) {
		return nil
	}
	return strings.Split(inner, "|")
}

func patternsFor(property, operator string, wanted value) []string {
	patterns := patternsIn(wanted)
	if operator == "-match" {
		patterns = alternativesOf(wanted.Text)
	}
	switch strings.ToLower(property) {
	case "name":
	case "extension":
		for i := range patterns {
			patterns[i] = "*" + patterns[i]
		}
	default:
		return nil
	}
	return patterns
}
