package postgres

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/gardefou/gardefou/internal/history"
	"github.com/gardefou/gardefou/internal/store"
)

// savedRun is a row of gardefou_runs. The zero value is an unknown key.
type savedRun struct {
	format  int
	state   []byte
	updated time.Time
}

func scanRun(row pgx.CollectableRow) (saved savedRun, err error) {
	err = row.Scan(&saved.format, &saved.state, &saved.updated)
	return saved, err
}

func (r savedRun) decode() (store.State, error) {
	if r.format > store.Format {
		return store.State{}, fmt.Errorf("a run in format %d, %w", r.format, store.ErrNewerFormat)
	}
	return store.DecodeState(r.state, r.updated.UTC())
}

// Update implements store.Store in two round trips: one locks and reads, the other writes and commits.
func (s *Store) Update(ctx context.Context, key string, change func(*store.Run) error) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	id := digest(key)
	var saved savedRun
	conn, err := s.start(ctx, func(batch *pgx.Batch) {
		saved = savedRun{}
		batch.Queue(`BEGIN ISOLATION LEVEL READ COMMITTED`)
		// The advisory lock also covers a run that has no row yet; the row's lock keeps Prune away.
		// The time-out frees both if this replica freezes or is cut off.
		batch.Queue(`SELECT set_config('idle_in_transaction_session_timeout', '5s', true), pg_advisory_xact_lock($1)`,
			int64(binary.BigEndian.Uint64(id)))
		batch.Queue(`SELECT format, state, updated FROM gardefou_runs WHERE key = $1 FOR UPDATE`, id).Query(func(rows pgx.Rows) (err error) {
			if rows.Next() {
				saved, err = scanRun(rows)
			}
			return err
		})
	})
	if err != nil {
		return err
	}
	defer func() {
		if conn.Conn().PgConn().TxStatus() != 'I' {
			_, _ = conn.Exec(ctx, `ROLLBACK`) // if this fails, Release closes the connection, to the same end
		}
		conn.Release()
	}()

	run := new(store.Run)
	run.State, err = saved.decode()
	if run.Damaged = errors.Is(err, store.ErrDamaged); err != nil && !run.Damaged {
		return err
	}
	if err := change(run); err != nil {
		return err
	}
	next, err := store.Encode(run)
	if err != nil || next.Repeats(saved.state) {
		return err
	}

	var batch pgx.Batch
	if run.Damaged {
		batch.Queue(`DELETE FROM gardefou_journals WHERE key = $1`, id)
	}
	batch.Queue(`INSERT INTO gardefou_runs VALUES ($1, $2, $3, $4, clock_timestamp())
		ON CONFLICT (key) DO UPDATE SET format = excluded.format, state = excluded.state, updated = excluded.updated`,
		id, strings.HasPrefix(key, store.ProjectPrefix), store.Format, next.State)
	for journal, lines := range next.Journals {
		if len(lines) > 0 {
			batch.Queue(`INSERT INTO gardefou_journals (key, journal, lines) VALUES ($1, $2, $3)`, id, journal, lines)
		}
	}
	queueRecords(&batch, next.Records)
	batch.Queue(`COMMIT`)
	if err := conn.SendBatch(ctx, &batch).Close(); err != nil {
		return fmt.Errorf("database: %w", err)
	}
	return nil
}

// Messages implements store.Store.
func (s *Store) Messages(ctx context.Context, key string) ([]history.Message, error) {
	return readJournal[history.Message](ctx, s, key, store.MessageJournal)
}

// Calls implements store.Store.
func (s *Store) Calls(ctx context.Context, key string) ([]history.Call, error) {
	return readJournal[history.Call](ctx, s, key, store.CallJournal)
}

// Notes implements store.Store.
func (s *Store) Notes(ctx context.Context, key string) ([]history.Note, error) {
	return readJournal[history.Note](ctx, s, key, store.NoteJournal)
}

func readJournal[T any](ctx context.Context, s *Store, key string, journal store.Journal) ([]T, error) {
	id := digest(key)
	parts, err := query(ctx, s, pgx.RowTo[[]byte],
		`SELECT lines FROM gardefou_journals WHERE key = $1 AND journal = $2 ORDER BY id`, id, int(journal))
	values, err := store.DecodeLines[T](bytes.Join(parts, nil), err)
	if errors.Is(err, store.ErrDamaged) {
		// A state that cannot be decoded makes the next Update start afresh.
		_, voidErr := s.pool.Exec(ctx, `UPDATE gardefou_runs SET state = 'damaged' WHERE key = $1 AND format <= $2`, id, store.Format)
		err = errors.Join(err, voidErr)
	}
	return values, err
}

// States implements store.Store. It leaves out runs whose state is damaged.
func (s *Store) States(ctx context.Context) ([]store.State, error) {
	runs, err := query(ctx, s, scanRun, `SELECT format, state, updated FROM gardefou_runs WHERE NOT lasting ORDER BY updated DESC`)
	if err != nil {
		return nil, err
	}
	var states []store.State
	for _, saved := range runs {
		if state, err := saved.decode(); err == nil {
			states = append(states, state)
		} else if !errors.Is(err, store.ErrDamaged) {
			return nil, err
		}
	}
	return states, nil
}

// Prune implements store.Store.
func (s *Store) Prune(ctx context.Context, before time.Time) error {
	_, err := s.pool.Exec(ctx, `
		WITH runs AS (DELETE FROM gardefou_runs WHERE updated < $1 AND NOT lasting AND format <= $2 RETURNING key),
		journals AS (DELETE FROM gardefou_journals WHERE key IN (SELECT key FROM runs))
		DELETE FROM gardefou_log WHERE added < $1`, before, store.Format)
	return err
}
