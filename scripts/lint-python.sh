#!/bin/sh
# Lints the Python scripts, and type-checks those that aren't tests. It installs its own tools.
set -eu
cd "$(dirname "$0")/.."

[ -d .cache/lint ] || python3 -m venv .cache/lint
PATH="$PWD/.cache/lint/bin:$PATH"
pip install --quiet --disable-pip-version-check ruff==0.17.8 mypy==2.5.0
ruff check --no-cache --line-length 100 scripts
ruff format --no-cache --line-length 100 --check scripts
mypy --cache-dir .cache/mypy --ignore-missing-imports --disallow-untyped-defs \
  scripts/spark/train.py scripts/bench/*.py scripts/reference/*.py
