package powershell

import (
	"strings"

	"github.com/gardefou/gardefou/internal/shell"
)

func (in *interpreter) assignment(n *node, io streams) value {
	target, v := n.parts[0], in.value(n.parts[1], io)
	switch n.text {
	case "=":
	case "??=":
		v = oneOf(in.value(target, io), v)
	default:
		v = operate(n.text[:1], in.value(target, io), v)
	}
	in.afford(shell.Cost{Bytes: v.size})
	in.assign(target, v, io)
	return v
}

func (in *interpreter) assign(target *node, v value, io streams) {
	switch target.form {
	case variableForm:
		in.set(target.text, v)
	case castForm:
		if !listed(" string string[] array hashtable object ", target.text) {
			v = unknown(v)
		}
		in.assign(target.parts[0], v, io)
	case arrayForm:
		for i, part := range target.parts {
			if i+1 < len(target.parts) || len(v.items) == len(target.parts) {
				in.assign(part, index(v, number(i)), io)
			} else {
				in.assign(part, unknown(v), io)
			}
		}
	case memberForm, indexForm:
		in.assignMember(target, v, io)
	case groupForm:
		if inner := target.bare(); inner != target {
			in.assign(inner, v, io)
		}
	}
}

// assignMember sets a property or an item. Most live in memory alone; the models say which do more.
func (in *interpreter) assignMember(target *node, v value, io streams) {
	ownerNode, key := target.parts[0], in.value(target.parts[1], io)
	name := strings.ToLower(key.Text)
	if target.text == "::" {
		if body := model(ownerNode.text + "::" + name + "="); body != "" && ownerNode.form == typeForm {
			in.modelled(body, value{}, []value{v}, io)
		} else {
			in.machine.Unreadable("what setting " + string(target.source) + " does is not read")
		}
		return
	}
	if ownerNode.form == variableForm && ownerNode.text == "psdefaultparametervalues" {
		in.setDefaults(holding(tableShape, nil).with(key, v))
		return
	}
	owner := in.value(ownerNode, io)
	if body := model("." + name + "="); body != "" && owner.shape != tableShape && target.form == memberForm {
		in.modelled(body, owner, []value{v}, io)
		return
	}
	in.change(ownerNode, func(old value) value {
		if old.shape == objectShape {
			return object(old, v)
		}
		return old.varied(func(table value) value { return table.with(key, v) })
	})
}

// change replaces the object that an expression names, under all its names. If it is a part of another, that one is no longer known.
func (in *interpreter) change(n *node, changed func(old value) value) {
	whole := true
	for n = n.bare(); n.is(memberForm, indexForm, callForm); n = n.parts[0].bare() {
		whole = false
	}
	key, _ := unscoped(n.text)
	old, set := in.vars[key]
	if n.form != variableForm || !set {
		return
	}
	now := changed(old)
	if !whole {
		now = unknown(old, changed(unknown()))
	}
	in.vars[key] = now
	for name, other := range in.vars {
		if node := other.variants()[0].node; node != nil && other.shape != blockShape && node == old.variants()[0].node {
			in.vars[name] = now
		}
	}
}
