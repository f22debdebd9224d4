# Sourced by ./run and ./test: makes the environment if it is missing or out of date.
# $1 names the extras to install. TACITLY_VENV moves the environment; PYTHON picks the interpreter.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
venv=${TACITLY_VENV:-$root/.venv}
installed=$venv/installed-${1:-core}
wanted="$root $(cksum <"$root/pyproject.toml")"

if [ "$(cat "$installed" 2>/dev/null)" != "$wanted" ]; then
    python=${PYTHON:-python3}
    if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
        echo "Tacitly needs Python 3.11 or later. Name one with PYTHON=python3.11." >&2
        exit 1
    fi
    echo "Installing into $venv. This takes a few minutes, once." >&2
    "$venv/bin/python" -m pip --version >/dev/null 2>&1 || "$python" -m venv "$venv"
    # The version that the shipped model was measured with, unless another is there already.
    "$venv/bin/python" -c 'import torch' 2>/dev/null ||
        "$venv/bin/python" -m pip install --quiet torch==2.13.0 >&2
    "$venv/bin/python" -m pip install --quiet --editable "$root${1:+[$1]}" >&2
    echo "$wanted" >"$installed"
fi
