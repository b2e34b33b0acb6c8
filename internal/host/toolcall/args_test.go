package toolcall_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/host/toolcall"
)

func TestArgsAreReadAsAHostReadsThem(t *testing.T) {
	args := toolcall.Parse([]byte(`{"z": 1, "path": "first", "why": "trust me", "path": "last", "Path": "decoy"}`))
	if got := args.Needed("path"); got != "last" || args.Err() != nil {
		t.Errorf("got %q, %v", got, args.Err())
	}
	if got, want := string(args.Input("why path")), `{"z":1,"Path":"decoy"}`; got != want {
		t.Errorf("the input is %s, want %s", got, want)
	}
}

func TestTheFirstFaultIsKept(t *testing.T) {
	for object, want := range map[string]string{`[]`: "JSON object", `{"a":1}`: "a must be a string", `{"a":""}`: "a is empty",
		``: "a is missing", `{"a":`: "EOF"} {
		args := toolcall.Parse([]byte(object))
		args.Needed("a")
		args.Needed("b")
		if err := args.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", object, err, want)
		}
	}
}

func TestAliasKeepsItsPartsApart(t *testing.T) {
	if toolcall.Alias("a", "bc") == toolcall.Alias("ab", "c") {
		t.Error("two calls share an alias")
	}
}

func TestLastWordsKeepsTheEnd(t *testing.T) {
	got := toolcall.LastWords(strings.Repeat("é", history.MaxProposal) + " Push it?")
	if len(got) > history.MaxProposal || !utf8.ValidString(got) || !strings.HasSuffix(got, "é Push it?") {
		t.Errorf("got %q", got)
	}
}
