package powershell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

func (in *interpreter) expression(n *node, io streams) value {
	switch n.form {
	case stringForm, bareForm, verbatimForm:
		if in.vague != nil && strings.Contains(n.text, "$") {
			return textual(shell.Word{Text: n.text, Open: true, Marks: in.vague.Marks})
		}
		if n.form == bareForm {
			return unquoted(shell.Word{Text: n.text})
		}
		return literal(n.text)
	case numberForm:
		if whole, err := strconv.Atoi(n.text); err == nil {
			return number(whole)
		}
		return literal(n.text).doubted()
	case templateForm:
		return concatenated(in.values(n.parts, io)...)
	case variableForm, splatForm:
		return in.variable(n.text)
	case arrayForm:
		return list(in.values(n.parts, io)...)
	case groupForm:
		return in.group(n, io)
	case tableForm:
		return in.table(n, io)
	case blockForm:
		return value{Word: shell.Word{Text: strings.TrimSuffix(strings.TrimPrefix(string(n.source), "{"), "}")}, shape: blockShape, node: n}
	case castForm:
		return in.cast(n, io)
	case unaryForm:
		return in.unary(n, io)
	case binaryForm:
		return in.binary(n, io)
	case memberForm:
		return in.member(n, io)
	case callForm:
		return in.call(n, io)
	case indexForm:
		return index(in.value(n.parts[0], io), in.value(n.parts[1], io))
	}
	return unknown()
}

func (in *interpreter) values(nodes []*node, io streams) []value {
	values := make([]value, len(nodes))
	for i, n := range nodes {
		values[i] = in.value(n, io)
	}
	return values
}

// concatenated returns values as one string. With a choice among them, it is a choice of strings.
func concatenated(values ...value) value {
	if i := slices.IndexFunc(values, isChoice); i >= 0 && !slices.ContainsFunc(values[i+1:], isChoice) {
		return values[i].mapped(func(item value) value {
			return concatenated(slices.Concat(values[:i], []value{textual(item.word())}, values[i+1:])...)
		})
	}
	var word shell.Word
	assumed := false
	for _, v := range values {
		word, assumed = word.Plus(v.word()), assumed || v.assumed || v.shape == filesShape
	}
	sum := textual(word)
	sum.assumed = assumed
	return sum
}

func isChoice(v value) bool { return v.shape == choiceShape }

func (in *interpreter) group(n *node, io streams) value {
	inner := in.value(n.parts[0], io)
	if n.text != "@(" || inner.shape == listShape || inner.shape == choiceShape || inner.Open && inner.shape != tableShape || inner.assumed {
		return inner
	}
	return list(inner.each()...)
}

func (in *interpreter) table(n *node, io streams) value {
	table := holding(tableShape, nil)
	table.node = n
	for i := 0; i+1 < len(n.parts) && in.afford(shell.Cost{Bytes: table.size}); i += 2 {
		table = table.with(in.value(n.parts[i], io), in.value(n.parts[i+1], io))
	}
	return table
}

func index(owner, key value) value {
	if item, found := owner.at(key.Text); found && key.certain() {
		return item
	}
	if i, whole := key.integer(); whole && owner.shape == listShape && !owner.assumed && i >= 0 && i < len(owner.items) &&
		!slices.ContainsFunc(owner.items, func(item value) bool { return item.Open && item.shape != tableShape || item.assumed }) {
		return owner.items[i]
	}
	switch owner.shape {
	case listShape, choiceShape, tableShape:
		return oneOf(owner.items...)
	case filesShape:
		return owner
	}
	return unknown(owner)
}

func (in *interpreter) cast(n *node, io streams) value {
	operand := in.value(n.parts[0], io)
	switch {
	case n.text == "void":
		return value{}
	case n.text == "ref":
		in.change(n.parts[0], func(old value) value { return unknown(old) })
	case n.text == "string":
		return concatenated(operand)
	case listed(" string[] object[] array object hashtable ordered pscustomobject psobject uri switch ", n.text):
		return operand
	case strings.HasPrefix(n.text, "io.") && model(n.text+"::new") != "":
		return in.static(n.text, "new", []value{operand}, io)
	case listed(" wmi wmiclass adsi ", n.text):
		in.machine.Unreadable("what [" + n.text + "] reaches is not read")
	}
	return unknown(operand)
}

func isStep(operator string) bool { return operator == "++" || operator == "--" }

func (in *interpreter) unary(n *node, io streams) value {
	operand := in.value(n.parts[0], io)
	switch holds, sure := operand.truth(); {
	case isStep(n.text):
		in.assign(n.parts[0], unknown(), io)
	case n.text == ",":
		return list(operand)
	case n.text == "!" || n.text == "-not":
		if sure {
			return boolean(!holds)
		}
		return unknown()
	}
	return unknown(operand)
}

func (in *interpreter) binary(n *node, io streams) value {
	left := in.value(n.parts[0], io)
	if n.text != "-and" && n.text != "-or" && n.text != "??" {
		right := in.value(n.parts[1], io)
		for _, operand := range right.each() {
			if operand.shape == blockShape { // -replace and -split call it
				in.with("_", unknown(left), func() value { return in.repeat(func() value { return in.invoke(operand.node, nil, io.captured()) }) })
			}
		}
		result := operate(n.text, left, right)
		in.afford(shell.Cost{Bytes: result.size})
		if strings.HasSuffix(n.text, "match") {
			in.vars["matches"] = unknown(left)
		}
		return result
	}
	holds, sure := left.truth()
	if sure && n.text != "??" {
		if holds == (n.text == "-or") {
			return boolean(holds)
		}
		if holds, sure = in.value(n.parts[1], io).truth(); sure {
			return boolean(holds)
		}
		return unknown()
	}
	right := in.perhaps(func() value { return in.value(n.parts[1], io) })
	if n.text == "??" {
		return oneOf(left, right)
	}
	return unknown()
}

func operate(operator string, left, right value) value {
	switch operator {
	case "+":
		return left.varied(func(v value) value { return sum(v, right) })
	case "-f":
		return formatted(left, right.each())
	case "-join":
		if left.shape == listShape && right.certain() {
			return textual(left.joined(right.Text)).doubted()
		}
	case "-replace", "-creplace", "-ireplace":
		return replaced(left, right.each())
	case "-eq", "-ne":
		if equal, sure := equals(left, right); sure {
			return boolean(equal == (operator == "-eq"))
		}
	case "..":
		return span(left, right)
	case "-as":
		return unknown(left)
	}
	if left.shape == listShape && listed(comparisons, operator[1:]) && strings.HasSuffix(operator, "like") { // it filters
		return oneOf(left)
	}
	return unknown(left, right)
}

func sum(left, right value) value {
	a, whole := left.integer()
	if b, both := right.integer(); whole && both {
		return number(a + b)
	}
	switch left.shape {
	case nullShape:
		return right
	case listShape:
		joined := list(slices.Concat(left.items, right.each())...)
		if left.assumed || right.assumed || right.shape == choiceShape {
			return list(slices.Concat(left.items, []value{right})...)
		}
		return joined
	case textShape, filesShape:
		return concatenated(left, right)
	}
	return unknown(left, right)
}

func equals(left, right value) (equal, sure bool) {
	sure = left.certain() && right.certain() && (left.shape == right.shape || left.shape == nullShape || right.shape == nullShape)
	return left.shape == right.shape && strings.EqualFold(left.Text, right.Text), sure
}

// span is a range of numbers. A long one stands for any number.
func span(from, to value) value {
	const most = 4
	first, known := from.integer()
	last, both := to.integer()
	if !known || !both || first < 0 || last < first || last-first >= most {
		return unknown()
	}
	var items []value
	for i := range last - first + 1 {
		items = append(items, number(first+i))
	}
	return list(items...)
}

// replaced is text in which something was replaced. What is put in shows in it, for whoever judges an edit.
func replaced(text value, operands []value) value {
	result := unknown(append([]value{text}, operands...)...)
	if len(operands) == 2 && operands[1].shape == textShape {
		return concatenated(result, operands[1], unknown())
	}
	return result
}

// formatted fills in the places such as {0} of a format.
func formatted(format value, args []value) value {
	if format.Open || strings.Contains(format.Text, "{{") {
		return unknown(append(args, format)...)
	}
	pieces, rest := []value{}, format.Text
	for len(pieces) < shell.MaxNesting {
		before, after, found := strings.Cut(rest, "{")
		if pieces = append(pieces, literal(before)); !found {
			return concatenated(pieces...).doubted()
		}
		var place string
		place, rest, _ = strings.Cut(after, "}")
		if i, err := strconv.Atoi(place); err == nil && i >= 0 && i < len(args) {
			pieces = append(pieces, args[i])
		} else {
			pieces = append(pieces, unknown(args...))
		}
	}
	return unknown(args...)
}
