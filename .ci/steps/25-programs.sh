#!/usr/bin/env bash
# Checks the catalog's flags against the help of the programs that agents run most. Needs micromamba.
set -euo pipefail
packages=(coreutils=9.11 curl=8.23.0 findutils=4.10.0 gawk=5.4.1 gh=2.102.0 golangci-lint=2.12.2 grep=3.12 jq=1.8.2 mise=2026.4.3
	nodejs=24.16.0 pnpm=10.33.0 pytest=9.1.1 python=3.15.0 ripgrep=15.2.0 rust=1.96.0 sed=4.10 sqlite=3.53.4 uv=0.12.21)
prefix="${GARDEFOU_CI_CACHE:-$HOME/.cache/gardefou-ci}/programs"

if [ "$(cat "$prefix/installed" 2>/dev/null)" != "${packages[*]}" ]; then
	micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "${packages[@]}"
	echo "${packages[*]}" >"$prefix/installed"
fi

# Go would otherwise take the C compiler that came with Rust.
CGO_ENABLED=0 PATH="$prefix/bin:$PATH" go test -tags e2e -count=1 ./e2e/programs "$@"
