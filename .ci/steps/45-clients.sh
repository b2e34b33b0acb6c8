#!/bin/bash
# Lints and type-checks the Python and TypeScript clients, builds them as clients/README.md says, and tests them in the
# real frameworks against scripted models. Needs Python 3.11, npm, and unshare from util-linux.
# Arguments: "python" or "typescript" for one client alone, then any arguments for pytest.
set -euo pipefail
tools="${GARDEFOU_CI_CACHE:-$HOME/.cache/gardefou-ci}/clients"
mkdir -p "$tools"
scratch=$(mktemp -d "$tools/run.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/bin/gardefou" ./cmd/gardefou

# Runs a command with a throw-away home, a clean environment, and no network but loopback.
isolated() {
	local namespaces=-rn raise='import fcntl, socket, struct; s = socket.socket(); fcntl.ioctl(s, 0x8914, struct.pack("16sH22x", b"lo", 0x41))'
	[ "$(id -u)" != 0 ] || namespaces=-n
	# shellcheck disable=SC2016 # the inner shell expands them
	unshare "$namespaces" sh -c 'python3 -c "$0" && exec env -i "$@"' "$raise" \
		HOME="$scratch" TMPDIR="$scratch" PATH="$scratch/bin:/usr/bin:/bin" LANG=C.UTF-8 GARDEFOU_TEST_ISOLATED=1 "$@"
}

python_client() (
	cd clients/python
	bin="$tools/venv/bin"
	if ! cmp -s requirements-test.txt "$tools/installed.txt"; then
		python3 -m venv "$tools/venv"
		"$bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement requirements-test.txt
		cp requirements-test.txt "$tools/installed.txt"
	fi
	"$bin/pip" install --quiet --disable-pip-version-check '.[claude,openai]'
	"$bin/ruff" check .
	"$bin/ruff" format --check .
	"$bin/mypy" --cache-dir "$tools/mypy"
	isolated "$bin/pytest" --quiet --tb=short "$@"
)

typescript_client() (
	cd clients/typescript
	npm ci --ignore-scripts --no-audit --no-fund --loglevel error
	npm run --silent lint
	npm pack --silent --pack-destination "$scratch" # builds dist, which the tests import by the package's name
	isolated "$(node -p process.execPath)" --test --test-reporter=dot test/*.test.js
)

case "${1:-}" in
python) python_client "${@:2}" ;;
typescript) typescript_client ;;
*)
	python_client
	typescript_client
	;;
esac
