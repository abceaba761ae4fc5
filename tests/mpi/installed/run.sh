#!/usr/bin/env bash
# Installs shared libraries, moves them, and builds and runs the example against the moved copy.
#
#   tests/mpi/installed/run.sh LAUNCHER...
set -euo pipefail
cd "$(dirname "$0")"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cmake -S ../../.. -B "$work/library" -DENABLE_MPI=ON -DENABLE_CUDA=OFF -DBUILD_SHARED_LIBS=ON \
  -DLIBRETT_BUILD_PROGRAMS=OFF -DCMAKE_INSTALL_PREFIX="$work/installed"
cmake --build "$work/library" --target install
mv "$work/installed" "$work/moved"

diff <(grep -oP '^LIBRETT_API .*?\Klibrett\w+(?=\()' ../../../mpi/include/librett/*.h | sort) \
  <(nm -D --defined-only --format=just-symbols "$work/moved/lib/librett_mpi.so" | sort)
if objdump -p "$work/moved/lib/librett.so" | grep 'NEEDED.*mpi'; then
  exit 1
fi

cmake -B "$work/consumer" -DCMAKE_PREFIX_PATH="$work/moved"
cmake --build "$work/consumer"
"$@" "$work/consumer/pencils"
