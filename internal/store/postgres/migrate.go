package postgres

import (
	"context"
	"embed"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"

	"github.com/gardefou/gardefou/internal/store"
)

// migrations are applied in the order of their names. The schema's version is the number applied, so a file
// that has been released never changes.
//
//go:embed migrations/*.sql
var migrations embed.FS

// migrate brings the schema up to date. Replicas may start together, and one that finds nothing to do
// needs no right but to read.
func migrate(ctx context.Context, tx pgx.Tx) error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1, $2)`, lockClass, schemaLock); err != nil {
		return err
	}
	version, err := schemaVersion(ctx, tx)
	if err != nil {
		return err
	}
	if version > len(names) {
		return fmt.Errorf("schema %d, %w", version, store.ErrNewerFormat)
	}
	for ; version < len(names); version++ {
		script, err := migrations.ReadFile(names[version])
		if err != nil {
			return err
		}
		if _, err := tx.Exec(ctx, string(script)); err != nil {
			return fmt.Errorf("%s: %w", names[version], err)
		}
		if _, err := tx.Exec(ctx, `INSERT INTO gardefou_migrations (version) VALUES ($1)`, version+1); err != nil {
			return err
		}
	}
	return nil
}

func schemaVersion(ctx context.Context, tx pgx.Tx) (version int, err error) {
	var exists bool
	if err := tx.QueryRow(ctx, `SELECT to_regclass('gardefou_migrations') IS NOT NULL`).Scan(&exists); err != nil {
		return 0, err
	}
	if !exists {
		_, err := tx.Exec(ctx, `CREATE TABLE IF NOT EXISTS gardefou_migrations (
			version integer PRIMARY KEY, applied timestamptz NOT NULL DEFAULT now())`)
		if err != nil {
			return 0, err
		}
	}
	err = tx.QueryRow(ctx, `SELECT coalesce(max(version), 0) FROM gardefou_migrations`).Scan(&version)
	return version, err
}
