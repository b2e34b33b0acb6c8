#!/bin/bash
# Compares the PowerShell parser with the real one, runs each agent's hook line in PowerShell, and tries the Windows build under
# Wine. Needs micromamba unless pwsh is on the PATH, and Debian's packages.
set -euo pipefail
cache="${GARDEFOU_CI_CACHE:-$HOME/.cache/gardefou-ci}"
version=7.6.6

if ! command -v pwsh >/dev/null; then
	prefix="$cache/powershell-$version"
	[ -x "$prefix/bin/pwsh" ] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "powershell=$version"
	export PATH="$PATH:$prefix/bin" DOTNET_ROOT="$prefix/lib/dotnet"
fi
go test -tags e2e -count=1 ./internal/shell/powershell ./e2e/windows

if [ "$(uname -m)" != x86_64 ]; then
	echo "Wine is tried on x86_64 only"
	exit
fi
if [ ! -x /usr/lib/wine/wine64 ] || ! command -v x86_64-w64-mingw32-ld >/dev/null; then
	as_root=()
	[ "$(id -u)" = 0 ] || as_root=(sudo)
	"${as_root[@]}" apt-get update -qq
	"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends wine wine64 binutils-mingw-w64-x86-64
fi

work=$(mktemp -d)
wine=(env -i PATH=/usr/bin:/bin LANG=C.UTF-8 HOME="$work" WINEPREFIX="$work/prefix" WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml=")
trap '"${wine[@]}" wineserver --kill || true; "${wine[@]}" wineserver --wait; rm -rf "$work"' EXIT
"${wine[@]}" wine wineboot --init 2>/dev/null

# Go's runtime takes its random numbers from a library that Wine 8 lacks. This one passes the call on to an older function.
system="$work/prefix/drive_c/windows/system32"
if [ ! -e "$system/bcryptprimitives.dll" ]; then
	printf 'LIBRARY bcryptprimitives\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/random.def"
	x86_64-w64-mingw32-ld --shared --entry 0 --output "$system/bcryptprimitives.dll" "$work/random.def"
fi

GOOS=windows go build -o "$work/gardefou.exe" ./cmd/gardefou
GOOS=windows go test -tags e2e -c -o "$work/windows.test.exe" ./e2e/windows
cd "$work"
"${wine[@]}" wine windows.test.exe -test.v -test.timeout 3m -gardefou gardefou.exe </dev/null | cat
