#!/bin/bash
# Builds the .deb and installs from a fresh clone, then has both binaries replay a run, register the hook and answer it,
# outside the checkout.
# Only this machine's target is built; `goreleaser release --snapshot --clean` builds all six. Needs dpkg-deb.
set -euo pipefail
version=2.11.2
prefix="${GARDEFOU_CI_CACHE:-$HOME/.cache/gardefou-ci}/goreleaser-$version"

if [ ! -x "$prefix/bin/goreleaser" ]; then
	if command -v micromamba >/dev/null; then
		micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "goreleaser=$version"
	else
		GOBIN="$prefix/bin" go install "github.com/goreleaser/goreleaser/v2@v$version"
	fi
fi

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
git clone --quiet "file://$PWD" "$work/clone"
cd "$work/clone"
GOBIN="$work/installed" go install -buildvcs=true ./cmd/gardefou
sed -i -e 's/goos: \[.*/goos: [linux]/' -e "s/goarch: \[.*/goarch: [$(go env GOARCH)]/" .goreleaser.yaml
"$prefix/bin/goreleaser" release --snapshot --clean
dpkg-deb --extract dist/*.deb "$work/package"
cd "$work"
rm -rf clone

for binary in "$work/package/usr/bin/gardefou" "$work/installed/gardefou"; do
	home=$(mktemp -d -p "$work")
	run=(env -i PATH=/usr/bin:/bin HOME="$home" "$binary")
	"${run[@]}" version | grep '^gardefou v[0-9]'
	"${run[@]}" replay package/usr/share/doc/gardefou/examples/first-run.jsonl | tee report
	grep -q 'git push --force' report

	git init --quiet "$home/app"
	"${run[@]}" install claude
	(cd "$home/app" && "${run[@]}" doctor claude)
	for case in 'allow git status' 'deny git push --force origin main'; do # only ever text
		printf '{"hook_event_name":"PreToolUse","session_id":"s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"%s"}}' \
			"$home/app" "${case#* }" | "${run[@]}" hook claude | grep "\"permissionDecision\":\"${case%% *}\""
	done
	"${run[@]}" log | grep force-push
done
