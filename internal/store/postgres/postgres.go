// Package postgres is the store that the replicas of a server share.
package postgres

import (
	"context"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const (
	defaultConnections = 16
	// patience bounds one operation, so that a database that has gone silent is a quick fault.
	patience      = 10 * time.Second
	migrationTime = 5 * time.Minute
)

// The advisory locks on the whole store. A run's lock is one 64-bit number, and so cannot collide with these.
const (
	lockClass  = 0x67617264
	schemaLock = 1
	logLock    = 2
)

// Store implements store.Store. It reconnects by itself.
type Store struct{ pool *pgxpool.Pool }

// Open connects and brings the schema up to date. What url leaves out comes from the PG* variables and ~/.pgpass.
func Open(ctx context.Context, url string) (*Store, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("the database URL should look like postgres://user@host/name: %w", err)
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = defaultConnections
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = patience / 2
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, migrationTime)
	defer cancel()
	err = pgx.BeginTxFunc(ctx, pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error { return migrate(ctx, tx) })
	if err != nil {
		pool.Close()
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	return &Store{pool}, nil
}

// Close waits for the operations under way and closes the connections.
func (s *Store) Close() { s.pool.Close() }

// start sends an operation's first round trip, which must be safe to repeat, and returns its connection.
// A pooled connection may have died with the database's last restart, so one that fails is replaced once.
func (s *Store) start(ctx context.Context, queue func(*pgx.Batch)) (*pgxpool.Conn, error) {
	for retried := false; ; retried = true {
		conn, err := s.pool.Acquire(ctx)
		if err != nil {
			return nil, fmt.Errorf("database: %w", err)
		}
		var batch pgx.Batch
		queue(&batch)
		if err = conn.SendBatch(ctx, &batch).Close(); err == nil {
			return conn, nil
		}
		lost := conn.Conn().IsClosed()
		conn.Release()
		if retried || !lost || ctx.Err() != nil {
			return nil, fmt.Errorf("database: %w", err)
		}
		s.pool.Reset()
	}
}

// query runs one statement that is safe to repeat, and returns its rows.
func query[T any](ctx context.Context, s *Store, scan pgx.RowToFunc[T], sql string, args ...any) (values []T, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	conn, err := s.start(ctx, func(batch *pgx.Batch) {
		batch.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
			values, err = pgx.CollectRows(rows, scan)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	conn.Release()
	return values, nil
}

func digest(key string) []byte {
	sum := sha256.Sum256([]byte(key))
	return sum[:]
}
