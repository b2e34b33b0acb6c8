package store_test

import (
	"testing"

	"github.com/gardefou/gardefou/internal/action"
	"github.com/gardefou/gardefou/internal/store"
)

func TestAnswers(t *testing.T) {
	var answers store.Answers
	for _, a := range [][3]string{{"oldest", "o", "1"}, {"r", "<a>", "2"}, {"r", "b", "3"}, {"s", "c", "4"}} {
		answers = answers.With(store.Answered{Request: a[0], Aliases: a[1:2], Decision: action.Decision{ID: a[2], Reason: "two\nlines"}}, 3)
	}
	answers = answers.Unaliased([]string{"c", "r"})
	for _, c := range []struct{ name, request, alias, want string }{
		{"the latest wins", "r", "x", "3"},
		{"by alias", "x", "<a>", "2"},
		{"beyond the limit", "oldest", "o", ""},
		{"an alias that was dropped", "x", "c", ""},
		{"its request stays", "s", "x", "4"},
		{"a name in another field", "3", "deny", ""},
	} {
		if got, found := answers.Find(c.request, c.alias); got.ID != c.want || found != (c.want != "") {
			t.Errorf("%s: got %+v, %v", c.name, got, found)
		}
	}
}
