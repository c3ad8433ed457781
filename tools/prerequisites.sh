#!/bin/sh
# Reports, in one go, every tool that is missing or too old, and how to get it.

missing=""

# need NAME LEAST_VERSION COMMAND ADVICE
need() {
    found=$("$3" --version 2>/dev/null | grep -oE '[0-9]+\.[0-9]+' | head -n 1)
    oldest=$(printf '%s\n' "$2" "$found" | sort -t . -k 1,1n -k 2,2n | head -n 1)
    if [ -z "$found" ]; then
        lack "$1 is missing: $4"
    elif [ "$oldest" != "$2" ]; then
        lack "$1 is $found, and $2 or later is needed: $4"
    fi
}

lack() {
    missing="$missing
  - $1"
}

python=${PYTHON:-python3}
need Python 3.11 "$python" "see https://www.python.org/downloads/, or name another with make PYTHON=python3.12"
if "$python" -c '' 2>/dev/null && ! "$python" -c 'import ensurepip' 2>/dev/null; then
    lack "Python's venv module is missing: apt install python3-venv"
fi
need Rust 1.88 cargo "see https://rustup.rs, or run rustup update"
need "A C compiler" 0.0 cc "apt install build-essential, or on macOS xcode-select --install"
need Node.js 20.19 node "see https://nodejs.org"
need npm 10.0 npm "it comes with Node.js, from https://nodejs.org"

if [ -n "$missing" ]; then
    echo "CloseUp cannot be built yet:$missing" >&2
    exit 1
fi
