#!/usr/bin/env bash
# Tests the PostgreSQL store, and servers that share it, against a database that the tests start themselves.
# PostgreSQL comes from the system's packages, not the cache: under root it runs as nobody, who cannot read that.
set -euo pipefail

installed() { find /usr/lib/postgresql -path '*/bin/initdb' -printf '%h\n' 2>/dev/null | sort -V | tail -1 || true; }

if [ -z "${GARDEFOU_POSTGRES_BIN:-}" ] && [ -z "$(installed)" ]; then
	as_root=(env DEBIAN_FRONTEND=noninteractive)
	[ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
	"${as_root[@]}" apt-get update -qq
	"${as_root[@]}" apt-get install -qq --no-install-recommends postgresql
fi

GARDEFOU_POSTGRES_BIN="${GARDEFOU_POSTGRES_BIN:-$(installed)}" go test -tags e2e -count=1 ./e2e/fleet "$@"
