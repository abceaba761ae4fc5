#!/usr/bin/env bash
# Installs a finished build, then builds the example against that copy and runs it.
#
#   run.sh BUILD_FOLDER LAUNCHER...
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake --install "$1" --prefix "$work/prefix"
cmake -S "$(dirname "$0")" -B "$work/build" -DCMAKE_PREFIX_PATH="$work/prefix"
cmake --build "$work/build"
"${@:2}" "$work/build/pencils"
