package undo

import (
	"os"
	"strings"
	"testing"

	"github.com/gardefou/gardefou/internal/effect"
)

func TestWhatCountsAsVanished(t *testing.T) {
	for name, c := range map[string]struct {
		turn func(*site)
		want string
	}{
		"nothing":         {func(*site) {}, ""},
		"a folder":        {func(s *site) { s.remove("notes") }, "notes"},
		"an ignored file": {func(s *site) { s.remove(".env") }, ".env"},
		"emptied":         {func(s *site) { s.write("notes/a", "") }, "notes/a"},
		"discarded":       {func(s *site) { s.git("checkout -q .") }, "main.go"},
		"a swap file":     {func(s *site) { s.remove("draft.swp") }, ""},
		"edited":          {func(s *site) { s.write("main.go", "more"); s.write("notes/a", "more") }, ""},
		"decided":         {func(s *site) { s.stake("notes"); s.remove("notes", ".env") }, ".env"},
		"renamed":         {func(s *site) { s.must(os.Rename(s.at("notes/a"), s.at("renamed"))) }, ""},
		"moved and edited": {func(s *site) {
			s.must(os.Rename(s.at("notes"), s.at("docs")))
			s.write("docs/a", "more")
		}, ""},
		"asked and refused": {func(s *site) {
			_, err := s.SaveStakes(s.Context(), Origin{ID: "1", Run: "run", Ask: "refused"}, []effect.Stake{{Path: s.at("notes")}})
			s.must(err)
			s.remove("notes")
		}, "notes"},
		"stashed": {func(s *site) { s.git("stash -qu") }, ""},
		"committed elsewhere": {func(s *site) {
			s.git("checkout -qb other")
			s.git("add .")
			s.git("commit -qm all")
			s.git("checkout -q work")
		}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			for _, name := range []string{"main.go", "notes/a", "notes/b", ".env", "draft.swp"} {
				s.write(name, "the user's "+name)
			}
			save := s.turn()
			c.turn(s)
			items, err := s.Vanished(t.Context(), save.ID, []string{"refused"})
			s.must(err)
			var names []string
			for _, item := range items {
				names = append(names, s.name(item.Path))
			}
			if got := strings.Join(names, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
