#!/bin/bash
# Lints and type-checks the plugins, then drives real releases of Codex, Gemini CLI, OpenCode, Copilot CLI, Pi and
# Qwen Code against a scripted model. Needs npm, and unshare and script from util-linux.
set -euo pipefail
tools="${GARDEFOU_CI_CACHE:-$HOME/.cache/gardefou-ci}/hosts"

if ! cmp -s e2e/hosts/package.json "$tools/installed.json"; then
	mkdir -p "$tools"
	cp e2e/hosts/package.json "$tools"
	npm install --prefix "$tools" --no-package-lock --ignore-scripts --no-audit --no-fund
	npm rebuild --prefix "$tools" node opencode-ai # their scripts pick the binary for this machine
	cp e2e/hosts/package.json "$tools/installed.json"
fi
export NODE_PATH="$tools/node_modules" PATH="$tools/node_modules/.bin:$PATH"

plugins=(internal/host/*/*.js)
eslint --config e2e/hosts/eslint.config.cjs --max-warnings 0 "${plugins[@]}"
tsc --allowJs --checkJs --strict --noEmit --skipLibCheck --target es2024 --module es2022 --moduleResolution bundler \
	--baseUrl "$tools/node_modules" --typeRoots "$tools/node_modules/@types" --types node "${plugins[@]}"

go test -tags e2e -count=1 -timeout 30m ./e2e/hosts
