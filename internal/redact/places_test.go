package redact_test

import (
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/redact"
)

func places(t testing.TB) (forms []string) {
	text, err := os.ReadFile("testdata/places.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			forms = append(forms, strings.ReplaceAll(line, "⏎", "\n"))
		}
	}
	return forms
}

func TestASecretIsMaskedByItsPlace(t *testing.T) {
	for _, form := range places(t) {
		text, want := strings.ReplaceAll(form, "§", noise[:13]), strings.ReplaceAll(form, "§", redact.Marker)
		for range 3 { // as it is, in JSON, and in JSON within JSON
			if got := redact.Mask(text); got != want {
				t.Errorf("\n got %s\nwant %s", got, want)
				break
			}
			if again := redact.Mask(want); again != want {
				t.Errorf("masked twice: %s", again)
			}
			text, want = asJSON(text), asJSON(want)
		}
	}
}

// Where a place is only a hint, a value that happens to look like a word is missed.
func TestFewRandomValuesEscapeTheirPlace(t *testing.T) {
	const alnum, tries = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", 100
	source, forms, shown := rand.New(rand.NewPCG(1, 2)), places(t), 0
	for _, form := range forms {
		before := shown
		for range tries {
			value := make([]byte, 13)
			for i := range value {
				value[i] = alnum[source.IntN(len(alnum))]
			}
			if strings.Contains(redact.Mask(strings.ReplaceAll(form, "§", string(value))), string(value)) {
				shown++
			}
		}
		if shown-before > tries/20 {
			t.Errorf("%q: %d of %d values were shown", form, shown-before, tries)
		}
	}
	t.Logf("%d of %d values in %d places were shown", shown, tries*len(forms), len(forms))
}

func TestHide(t *testing.T) {
	values := []string{"hunter", "hunter2hunter2", "r2hunter2go", `a"b&c\d`, "true", "80", "", "redact"}
	for text, want := range map[string]string{
		"rm ../hunter; frob hunter":           "rm ../[redacted]; frob [redacted]",
		"hunters, xhunter2hunter2x":           "hunters, x[redacted]x",
		"hunter2hunter2go":                    "[redacted]",
		`{"a":"x\nhunter a\"b\u0026c\\d"}`:    `{"a":"x\n[redacted] [redacted]"}`,
		`{"b":true,"c":80,"d":"[redacted]"} `: `{"b":true,"c":80,"d":"[redacted]"} `,
	} {
		if got := redact.Hide(text, values); got != want {
			t.Errorf("Hide(%s) = %s", text, got)
		}
	}
	if got := redact.Secrets("gh secret set KEY --body first; mysql -psecond"); !slices.Equal(got, []string{"first", "second"}) {
		t.Errorf("Secrets = %q", got)
	}
}
