#!/usr/bin/env bash
# Installs what the tests need (on Debian or Ubuntu), then builds and runs them twice: optimised, in
# build/, with CUDA if it is found, and under AddressSanitizer and UBSan, in build-asan/.
# Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."

if command -v apt-get >/dev/null; then
  scripts/install-packages.sh scripts/packages.txt
fi

build_and_test() {
  cmake -B "$1" -DENABLE_TESTS=ON -DENABLE_MPI=ON -DENABLE_FORTRAN=ON "${@:2}"
  cmake --build "$1" --parallel "$(nproc)"
  ctest --test-dir "$1" --parallel "$(nproc)" --output-on-failure --no-tests=error
}

export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}
build_and_test build "$@"
build_and_test build-asan "$@" -DENABLE_CUDA=OFF -DENABLE_HIP=OFF \
  -DLIBRETT_SANITIZE=address,undefined
