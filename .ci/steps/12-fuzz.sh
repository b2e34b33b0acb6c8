#!/bin/bash
# Runs every fuzz target for a few seconds. The budget is a count of inputs, since a run that ends on a time
# limit can fail by racing its own deadline. A failing input is saved under the package's testdata/fuzz.
set -euo pipefail
inputs="${GARDEFOU_FUZZ_INPUTS:-1500}"

grep -rEo --include='*_test.go' '^func Fuzz\w+' internal | sort | while IFS=: read -r file declaration; do
	target="${declaration#func }"
	echo "$target"
	go test "./$(dirname "$file")" -vet=off -run '^$' -fuzz "^$target\$" -fuzztime "${inputs}x" -fuzzminimizetime 20x
done
