#!/bin/bash
# Lints and type-checks the probe's trainer, and tests it on the data that the repository holds.
set -euo pipefail
venv="${GARDEFOU_CI_CACHE:-$HOME/.cache/gardefou-ci}/probe-trainer"
cd internal/probe/train

python3 -m venv "$venv"
"$venv/bin/pip" install --quiet --disable-pip-version-check --requirement requirements.txt ruff==0.17.8 mypy==2.5.0

"$venv/bin/ruff" check .
"$venv/bin/ruff" format --check .
"$venv/bin/mypy" .
OPENBLAS_NUM_THREADS=1 "$venv/bin/python" -m unittest --quiet
