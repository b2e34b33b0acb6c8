package postgres

import (
	"bytes"
	"context"
	"fmt"
	"iter"
	"strconv"

	"github.com/jackc/pgx/v5"

	"github.com/gardefou/gardefou/internal/store"
)

// A position is a record's id. Ids are drawn in order but committed in any order, so a reader that went by
// ids alone could pass one that is still on its way. Writers therefore share logLock from before they draw
// an id until they commit, which is part of one round trip. A reader notes the highest id that it can see
// and then takes the lock for an instant: after that, every lower id is committed or gone for good.

const pageSize = 2000

func queueRecords(batch *pgx.Batch, lines []byte) {
	if len(lines) > 0 {
		batch.Queue(`SELECT pg_advisory_xact_lock_shared($1, $2)`, lockClass, logLock)
	}
	for line := range bytes.Lines(lines) {
		batch.Queue(`INSERT INTO gardefou_log (record) VALUES ($1)`, bytes.TrimSpace(line))
	}
}

// settled returns an id up to which the log is final. It holds up no writer unless there is something to read.
func (s *Store) settled(ctx context.Context, after int64) (int64, error) {
	ids, err := query(ctx, s, func(row pgx.CollectableRow) (id int64, err error) { err = row.Scan(&id, nil); return id, err },
		`SELECT id, pg_advisory_xact_lock($2, $3) FROM (SELECT max(id) AS id FROM gardefou_log) AS latest WHERE id > $1`,
		after, lockClass, logLock)
	if len(ids) == 0 {
		return after, err
	}
	return ids[0], nil
}

type logRow struct {
	ID     int64
	Record []byte
}

func (row logRow) decode() (store.Logged, error) {
	record, err := store.DecodeRecord(row.Record)
	if err != nil {
		err = fmt.Errorf("row %d of gardefou_log: %w", row.ID, err)
	}
	return store.Logged{Record: record, Next: store.Position(strconv.FormatInt(row.ID, 10))}, err
}

// Latest implements store.Store.
func (s *Store) Latest(ctx context.Context) iter.Seq2[store.Logged, error] {
	return func(yield func(store.Logged, error) bool) {
		upTo, err := s.settled(ctx, 0)
		for err == nil && upTo > 0 {
			var page []logRow
			page, err = query(ctx, s, pgx.RowToStructByPos[logRow],
				`SELECT id, record FROM gardefou_log WHERE id <= $1 ORDER BY id DESC LIMIT $2`, upTo, pageSize)
			upTo = 0
			for _, row := range page {
				if upTo = row.ID - 1; !yield(row.decode()) {
					return
				}
			}
		}
		if err != nil {
			yield(store.Logged{}, err)
		}
	}
}

// Records implements store.Store. It holds no connection while the caller handles a record.
func (s *Store) Records(ctx context.Context, from store.Position) iter.Seq2[store.Logged, error] {
	return func(yield func(store.Logged, error) bool) {
		at := from
		after, err := strconv.ParseInt(string(from), 10, 64)
		if from != "" && err != nil {
			yield(store.Logged{Next: at}, store.BadPosition(from))
			return
		}
		last, err := s.settled(ctx, after)
		for err == nil && after < last {
			var page []logRow
			page, err = query(ctx, s, pgx.RowToStructByPos[logRow],
				`SELECT id, record FROM gardefou_log WHERE id > $1 AND id <= $2 ORDER BY id LIMIT $3`, after, last, pageSize)
			if len(page) == 0 {
				break
			}
			for _, row := range page {
				after, at = row.ID, store.Position(strconv.FormatInt(row.ID, 10))
				if !yield(row.decode()) {
					return
				}
			}
		}
		if err != nil {
			yield(store.Logged{Next: at}, err)
		}
	}
}
