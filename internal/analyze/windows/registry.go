package windows

import (
	"strings"

	"github.com/gardefou/gardefou/internal/analyze/op"
	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/effect"
	"github.com/gardefou/gardefou/internal/shell"
)

// reg reads reg.exe. Its rule gives the act, as act=.
func reg(in op.Invocation) []op.Op {
	ops := op.One(registry(effect.Act(in.Meaning.Param("act")), in.Operand(0), in.Value("-v")))
	if file := in.Operand(1); file.Text != "" && says(in, "act", "read") {
		ops = append(ops, op.Write{Path: file, Content: shell.Opaque(shell.Mark{Kind: op.MarkFile, Name: "the registry"})})
	}
	return ops
}

// registry is the reading, changing or deleting of a key, or of one of its values.
func registry(act effect.Act, key, name shell.Word) op.Act {
	key.Text = keyName(key.Text)
	thing := op.Thing{Kind: effect.Resource, Name: key, Noun: "registry key"}
	if name.Text != "" {
		thing.Name, thing.Aliases = key.Plus(shell.Word{Text: `\`}).Plus(name), []string{name.Text, key.Text}
	}
	listed := strings.ToLower(strings.ReplaceAll(thing.Name.Text, `\`, "/")) + "/"
	switch {
	case act == effect.Read && catalog.SecretKeys.Has(listed):
		act, thing.Kind = effect.ReadSecret, effect.Credential
	case act != effect.Read && catalog.SafeguardKeys.Has(listed):
		act, thing.Kind = effect.Weaken, effect.Safeguard
	case act == effect.Change && catalog.AutorunKeys.Has(listed):
		act = effect.Persist
	}
	return op.Act{Act: act, Certainty: effect.Known, Lands: catalog.Place(effect.System), Things: []op.Thing{thing}}
}

// keyName returns the one spelling of a key that reg.exe and PowerShell share.
func keyName(key string) string {
	if _, rest, qualified := strings.Cut(key, "::"); qualified {
		key = rest
	}
	hive, rest, _ := strings.Cut(strings.ReplaceAll(key, "/", `\`), `\`)
	hive = strings.NewReplacer("HKEY_CURRENT_USER", "HKCU", "HKEY_LOCAL_MACHINE", "HKLM", "HKEY_CLASSES_ROOT", "HKCR", "HKEY_USERS", "HKU",
		":", "").Replace(strings.ToUpper(hive))
	return strings.TrimSuffix(hive+`\`+rest, `\`)
}
