#!/usr/bin/env bash
# Sets up .venv when needed, then: [PROFILE] [NN...] [-p NAME VALUE] | test [PYTEST ARGS] | bench [JOB...] | results | lab | setup
set -euo pipefail

# Kernels start in other folders, where a relative path would mean something else.
for name in NURUK_HOME NURUK_MIRROR; do
  case "${!name:-}" in "" | /* | "~"* | *://*) ;; *) export "$name=$PWD/${!name}" ;; esac
done
cd "$(dirname "$0")"
# Packages are compiled on first use. Where containers forbid that, every notebook would compile PyTorch again.
unset PYTHONDONTWRITEBYTECODE

recent() { "$1" -c 'import sys; sys.exit(sys.version_info < (3, 15))' 2>/dev/null; }

wanted=$({ pwd; cat requirements.txt pyproject.toml; } | cksum)
if [ "$(cat .venv/installed 2>/dev/null)" != "$wanted" ]; then
  python=${PYTHON:-python3}
  recent "$python" || {
    echo "nuruk needs Python 3.15 or newer. Name one with PYTHON=python3.15 $0" >&2
    exit 1
  }
  echo "Installing into .venv; this takes a few minutes, once." >&2
  # Without --clear, venv would keep the links to an older interpreter.
  if recent .venv/bin/python; then clear=; else clear=--clear; fi
  "$python" -m venv $clear .venv
  .venv/bin/python -m pip install --quiet --no-compile -r requirements.txt
  echo "$wanted" >.venv/installed
fi
export PATH="$PWD/.venv/bin:$PATH"

case "${1:-}" in
  setup) ;;
  test) exec python -m pytest "${@:2}" ;;
  bench) exec python -m benchmarks "${@:2}" ;;
  results) exec python -m docs.render ;;
  lab) exec jupyter lab --notebook-dir notebooks "${@:2}" ;;
  *) exec nuruk run "$@" ;;
esac
