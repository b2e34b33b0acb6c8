#!/bin/bash
# Lints and type-checks the page of `gardefou ui`, then walks it in headless Chromium.
set -euo pipefail
tools="${GARDEFOU_CI_CACHE:-$HOME/.cache/gardefou-ci}/page"

if ! cmp -s e2e/ui/package-lock.json "$tools/installed.json"; then
	mkdir -p "$tools"
	cp e2e/ui/package.json e2e/ui/package-lock.json "$tools"
	npm ci --prefix "$tools" --ignore-scripts --no-audit --no-fund
	cp e2e/ui/package-lock.json "$tools/installed.json"
fi
export NODE_PATH="$tools/node_modules" PATH="$tools/node_modules/.bin:$PATH"

eslint --config e2e/ui/eslint.config.cjs --max-warnings 0 internal/server/ui/page e2e/ui
tsc --project e2e/ui --checkJs

# CHROMIUM names another browser to use, such as google-chrome.
if ! command -v "${CHROMIUM:-chromium}" >/dev/null; then
	as_root=()
	[ "$(id -u)" = 0 ] || as_root=(sudo)
	"${as_root[@]}" apt-get update -qq
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium
fi
go test -tags e2e -count=1 ./e2e/ui
