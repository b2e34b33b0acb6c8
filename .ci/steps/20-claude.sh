#!/bin/bash
# Drives a real Claude Code against a scripted model. Needs npm, and unshare from util-linux.
set -euo pipefail
version=2.1.358
prefix="${GARDEFOU_CI_CACHE:-$HOME/.cache/gardefou-ci}/claude"

if ! grep -qs "\"version\": \"$version\"" "$prefix/node_modules/@anthropic-ai/claude-code/package.json"; then
	npm install --prefix "$prefix" --no-audit --no-fund --save-exact "@anthropic-ai/claude-code@$version"
fi
go test -tags e2e -count=1 ./e2e/claude
