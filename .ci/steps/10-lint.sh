#!/bin/bash
# Lints all Go code, tests included, and vets it for the other systems.
set -euo pipefail
version=2.12.2
prefix="${GARDEFOU_CI_CACHE:-$HOME/.cache/gardefou-ci}/golangci-lint-$version"

if [ ! -x "$prefix/bin/golangci-lint" ]; then
	if command -v micromamba >/dev/null; then
		micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "golangci-lint=$version"
	else
		GOBIN="$prefix/bin" go install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$version"
	fi
fi
"$prefix/bin/golangci-lint" run ./...

for system in darwin windows; do
	CGO_ENABLED=0 GOOS=$system go vet ./...
done
