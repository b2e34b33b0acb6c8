package gate_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/gate"
)

func TestASecretIsKeptOutOfAllThatQuotesIt(t *testing.T) {
	const secret = "plum-orchard-42"
	for _, command := range []string{
		"API_TOKEN=" + secret + "; rm -rf ~/other/$API_TOKEN",
		"mysql -h db.example -p" + secret + " -e 'drop table users' && frobnicate " + secret,
		"API_TOKEN=" + secret + "; frobnicate " + secret + strings.Repeat(" word", 300),
		"source .env && frobnicate $DB_PASSWORD && rm -rf ~/other/$DB_PASSWORD",
	} {
		s := newScene(t)
		s.write(".env", "DB_PASSWORD="+secret+"\n")
		s.write("../other/"+secret+"/data.txt", "the only copy\n")
		if got := s.decide(bash(command)); got == allowed {
			t.Errorf("%s is allowed", command)
		}
		calls, err := s.options.Store.Calls(t.Context(), gate.Key("claude", s.session.ID))
		s.must(err)
		if kept, _ := json.Marshal([]any{s.record, calls}); strings.Contains(string(kept), secret) {
			t.Errorf("%s leaves its secret in %s", command, kept)
		}
	}
}
