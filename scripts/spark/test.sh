#!/bin/sh
# Tests the Spark job. It needs Java 17 or later and Python 3.11 or later, and installs PySpark itself.
set -eu
cd "$(dirname "$0")/../.."
PATH="$PWD/.tools/bin:$PWD/.tools/conda/bin:$PATH"

[ -d .cache/spark ] || python3 -m venv .cache/spark
.cache/spark/bin/pip install --quiet --disable-pip-version-check "pyspark==4.3.0" psutil
cargo build --locked -p polytopic
POLYTOPIC="${CARGO_TARGET_DIR:-target}/debug/polytopic" .cache/spark/bin/python scripts/spark/test_train.py
