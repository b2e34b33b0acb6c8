//go:build e2e && linux

package fleet

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gardefou/gardefou/internal/store"
	"github.com/gardefou/gardefou/internal/store/postgres"
	"github.com/gardefou/gardefou/internal/store/storetest"
)

func open(t testing.TB, url string) *postgres.Store {
	s, err := postgres.Open(t.Context(), url)
	check(t, err)
	t.Cleanup(s.Close)
	return s
}

func TestPostgresStore(t *testing.T) {
	c := startCluster(t)
	storetest.Run(t, func(t *testing.T) store.Store { return open(t, c.newDatabase(t)) })

	t.Run("replicas may start together", func(t *testing.T) {
		url := c.newDatabase(t)
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				s, err := postgres.Open(t.Context(), url)
				if err != nil {
					t.Error(err)
					return
				}
				defer s.Close()
				storetest.Update(t, s, "k", storetest.Count("k"))
			})
		}
		group.Wait()
		storetest.Counted(t, open(t, url), "k", 8)
	})

	t.Run("newer formats are left alone", func(t *testing.T) {
		url := c.newDatabase(t)
		s := open(t, url)
		storetest.Update(t, s, "k", storetest.Count("k"))
		execute(t, connect(t, url), "UPDATE gardefou_runs SET format = 99; INSERT INTO gardefou_migrations VALUES (99)")
		_, openErr := postgres.Open(t.Context(), url)
		for _, err := range []error{openErr, s.Update(t.Context(), "k", storetest.Count("k"))} {
			if !errors.Is(err, store.ErrNewerFormat) {
				t.Errorf("got %v", err)
			}
		}
	})

	t.Run("a damaged run starts afresh", func(t *testing.T) {
		url := c.newDatabase(t)
		s := open(t, url)
		storetest.Update(t, s, "k", storetest.Count("k"))
		execute(t, connect(t, url), "UPDATE gardefou_journals SET lines = left(lines, 7); DELETE FROM gardefou_log")
		if _, err := s.Calls(t.Context(), "k"); !errors.Is(err, store.ErrDamaged) || !storetest.Peek(t, s, "k").Damaged {
			t.Fatalf("the damage went unseen: %v", err)
		}
		storetest.Update(t, s, "k", storetest.Count("k"))
		storetest.Counted(t, s, "k", 1)
	})

	t.Run("a follower waits for a record that commits late", func(t *testing.T) {
		url := c.newDatabase(t)
		s, conn := open(t, url), connect(t, url)
		execute(t, conn, `
			CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(1); RETURN NEW; END';
			CREATE TRIGGER linger AFTER INSERT ON gardefou_log FOR EACH ROW
				WHEN (NEW.record->>'run' = 'slow') EXECUTE FUNCTION linger()`)
		var slow sync.WaitGroup
		defer slow.Wait()
		slow.Go(func() { storetest.Update(t, s, "slow", storetest.Count("slow")) })
		for drawn := false; !drawn; time.Sleep(time.Millisecond) {
			check(t, conn.QueryRow(t.Context(), "SELECT is_called FROM gardefou_log_id_seq").Scan(&drawn))
		}
		storetest.Update(t, s, "quick", storetest.Count("quick"))
		if ids, _ := storetest.IDs(t, s, ""); !slices.Equal(ids, []string{"slow/0", "quick/0"}) {
			t.Errorf("records: %v", ids)
		}
	})

	t.Run("a role that can only read can read", func(t *testing.T) {
		url := c.newDatabase(t)
		storetest.Update(t, open(t, url), "k", storetest.Count("k"))
		execute(t, connect(t, url), "CREATE ROLE reader LOGIN; GRANT SELECT ON ALL TABLES IN SCHEMA public TO reader")
		if ids, _ := storetest.IDs(t, open(t, strings.Replace(url, "gardefou@", "reader@", 1)), ""); len(ids) != 1 {
			t.Errorf("records: %v", ids)
		}
	})

	t.Run("it reconnects after a crash", func(t *testing.T) {
		url := c.newDatabase(t)
		s, idle := open(t, url), open(t, url)
		storetest.Update(t, s, "k", storetest.Count("k"))
		c.crash()
		if err := s.Update(t.Context(), "k", storetest.Count("k")); err == nil {
			t.Error("an update succeeded with the database down")
		}
		c.start()
		storetest.Update(t, s, "k", storetest.Count("k"))
		storetest.Update(t, idle, "k", storetest.Count("k"))
		storetest.Counted(t, s, "k", 3)
	})
}
