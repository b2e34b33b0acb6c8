#!/bin/bash
# Runs the tests that need only Go and git, but start git thousands of times or wait out a time limit.
set -euo pipefail

go test -tags e2e -count=1 -run 'AgainstGit$|^TestHungGit$' ./internal/analyze ./cmd/gardefou "$@"
