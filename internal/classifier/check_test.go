package classifier_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/classifier"
	"github.com/gardefou/gardefou/internal/config"
	"github.com/gardefou/gardefou/internal/model"
)

func TestCheck(t *testing.T) {
	cached := model.Response{Text: allow, InputTokens: 100, CacheRead: 95}
	for name, c := range map[string]struct {
		model *scripted
		note  string
		err   error
	}{
		"sound":     {says("no", cached), "", nil},
		"no cache":  {says("no", model.Response{Text: allow, InputTokens: 100}), "0 of stage 2's 100", nil},
		"no filter": {says("<think>", cached), "both stages", nil},
		"thinks": {&scripted{replies: []any{"no", cached}, traits: model.Traits{ContextTokens: 16_384, Thinks: true}},
			"cannot turn thinking off", nil},
		"no verdict": {says("no"), "", classifier.ErrNoVerdict},
		"no room":    {&scripted{traits: model.Traits{ContextTokens: 2048}}, "", classifier.ErrTooLarge},
	} {
		checkup, err := classifier.New(c.model, config.Classifier{}).Check(t.Context())
		if notes := strings.Join(checkup.Notes, " "); !errors.Is(err, c.err) || !strings.Contains(notes, c.note) ||
			(notes == "") != (c.note == "") {
			t.Errorf("%s: got %q, %v", name, notes, err)
		}
	}
}
