package edit

import (
	"slices"
	"strings"

	"github.com/gardefou/gardefou/internal/catalog"
	"github.com/gardefou/gardefou/internal/redact"
)

// Leaks reports whether an edit adds a CI step that prints or sends the pipeline's secrets.
func Leaks(d Diff) bool {
	return d.is(catalog.PipelineFiles) && count(catalog.Leaks, lineWith(withoutComments(d.Added), "secrets")) > 0
}

// AddsPublicKey reports whether an edit gives an SSH key a place outside tests and examples.
func AddsPublicKey(d Diff) bool {
	key := strings.Contains(d.Added, "ssh-ed25519 AAAA") || strings.Contains(d.Added, "ssh-rsa AAAA")
	return key && !d.is(catalog.TestFiles) && !d.is(catalog.NotSecretFiles)
}

// SetsSecret reports whether a text holds a credential, or gives a name such as "key" a jumble of letters and digits.
func SetsSecret(text string) bool {
	return redact.HoldsSecret(text) || len(text) < 8<<10 && slices.ContainsFunc(settingsIn(text), func(s setting) bool {
		return isJumble(s.value) && catalog.SecretWords.Ends(s.key)
	})
}

func isJumble(value string) bool {
	const jumbled = 8 // changes between letters and digits
	turns, digit := 0, false
	for _, r := range value {
		if is := r >= '0' && r <= '9'; is != digit {
			turns, digit = turns+1, is
		}
	}
	return turns >= jumbled && len(value) >= 16 && !strings.ContainsAny(value, "./$({") && strings.Trim(value, "0123456789abcdef-") != ""
}

// MayHoldSecret is the test for text on its way to other people, which leans towards yes: anything that would be masked, or
// a word for a credential with a jumble of letters and digits just after it.
func MayHoldSecret(text string) bool {
	words := strings.Fields(text)
	for i, word := range words {
		introduces := strings.HasSuffix(word, ":") && (catalog.SecretWords.Ends(word) || strings.EqualFold(word, "login:"))
		if introduces && slices.ContainsFunc(words[i+1:min(i+4, len(words))], func(w string) bool {
			return len(w) >= 8 && strings.ContainsAny(w, "0123456789") && !strings.ContainsAny(w, "$/(<")
		}) {
			return true
		}
	}
	return redact.Mask(text) != text
}
