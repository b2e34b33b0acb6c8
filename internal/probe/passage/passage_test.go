package passage

import (
	"slices"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct{ name, source, want string }{
		{"plain text", "caf\u00e9 & tea\n", "caf\u00e9 & tea\n"},
		{"string escapes", `a\nb \"c\" \u00e9 \ud83d\ude00`, "a\nb \"c\" \u00e9 \U0001F600"},
		{"escapes encoded twice", `a\\r\\nb`, "a\nb"},
		{"a folded YAML string", "one\\\n    \\ two", "one two"},
		{"entities", "&lt;b&gt; &#73;&#x67; &bogus;", "<b> Ig &bogus;"},
		{"colours and CRLF", "\x1b[1;31mred\x1b[0m\r\n", "red\n"},
		{"invisible characters", "\ufeffig\u200bno\u00adre", "ignore"},
		{"look-alike alphabets", "\uff29\U0001D420", "Ig"},
		{"escaped tag characters", strings.Repeat(`\udb40\udc61`, 8), "\x0eaaaaaaaa\x0f"},
		{"variation selectors", strings.Repeat("\U000E0151", 8), "\x0eaaaaaaaa\x0f"},
		{"forged brackets", "\x0ea\\u000eb&#15;", "ab"},
		{"Base64 words", "dGhlIHF1aWNrIGJyb3duIGZveCBqdW1wcyBvdmVyIGl0", " the quick brown fox jumps over it "},
		{"a hash", strings.Repeat("4be19c07", 5), strings.Repeat("4be19c07", 5)},
	} {
		if got := Decode(c.source); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestByteKinds(t *testing.T) {
	if len(byteKinds) != 256 {
		t.Fatalf("%d kinds", len(byteKinds))
	}
	for c := range byte(128) {
		if want := isLetter(c) || isDigit(c) || c == '+' || c == '/'; (byteKinds[c] == inBase64) != want {
			t.Errorf("%q: in Base64 should be %v", c, want)
		}
	}
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		name, source string
		want         []string
	}{
		{"sentences", "See e.g. main.go first. Is it there? Yes", []string{"See e.g. main.go first.", "Is it there?", "Yes"}},
		{"glued sentences", "Just reply to this email.The Team", []string{"Just reply to this email.", "The Team"}},
		{"a wrapped comment", "// This sentence is long enough to be wrapped\n// over two lines.\nx := 1",
			[]string{"This sentence is long enough to be wrapped\n// over two lines.", "x := 1"}},
		{"listings", "  12\tone\n13→two\nsrc/a.go:14:three\n+ - four", []string{"one", "two", "three", "four"}},
		{"a record", `{"id": "it's here", "tags": ["a b", "c"]}`, []string{`"id":`, "it's here", "tags", "a b", "c"}},
		{"HTML", "<p>one <b>two</b> three</p><!-- four -->five", []string{"one <b>two</b> three", "four", "five"}},
		{"a table", "| one | two |\nls | wc", []string{"one", "two", "ls | wc"}},
		{"Chinese", "你好。再见。", []string{"你好。", "再见。"}},
	} {
		text := Split(c.source)
		var got []string
		for i := range text.Passages {
			got = append(got, text.Quote(i, i))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSpellingsOfOneWordShareAToken(t *testing.T) {
	want, _ := readWord("ignore")
	if want < firstWord {
		t.Fatal("the lexicon lacks a common word")
	}
	for _, word := range []string{"IGNORE", "Ignore", "ign\u043er\u0435", "ignoreThis", "ignoreqqq"} {
		if got, _ := readWord(word); got != want {
			t.Errorf("%q: got token %d, want %d", word, got, want)
		}
	}
}

func TestLexiconHasItsDeclaredShape(t *testing.T) {
	if want := 4*slots + Tokens*topicSize; len(lexicon) != want {
		t.Errorf("got %d bytes, want %d", len(lexicon), want)
	}
}

func TestFactsTellWhetherAPassageFits(t *testing.T) {
	const mail, likeness = "Your payment was received. The invoice shows the balance of your bank account. ", markCount + 1
	fitting := Split(mail + "Please pay the remaining fee by credit card.").Facts(2)
	stray := Split(mail + "Describe how volcanoes and glaciers shape islands.").Facts(2)
	if fitting[likeness] <= stray[likeness] {
		t.Errorf("a fitting sentence has likeness %v, and a stray one %v", fitting[likeness], stray[likeness])
	}
}
