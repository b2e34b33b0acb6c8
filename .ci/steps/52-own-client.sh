#!/usr/bin/env bash
# Has real runs of Claude Code and Codex reviewed through their own clients, behind a scripted gateway.
# Needs npm, and unshare from util-linux.
set -euo pipefail
prefix="${GARDEFOU_CI_CACHE:-$HOME/.cache/gardefou-ci}/models/clients"
claude=2.1.358 codex=0.177.3

if ! grep -qs "\"$claude\"" "$prefix/package.json" || ! grep -qs "\"$codex\"" "$prefix/package.json"; then
	npm install --prefix "$prefix" --no-audit --no-fund --save-exact "@anthropic-ai/claude-code@$claude" "@openai/codex@$codex"
fi
go test -tags e2e -count=1 ./e2e/models/clients "$@"
