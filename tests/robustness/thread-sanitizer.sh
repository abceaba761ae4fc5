#!/usr/bin/env bash
# Builds the tests that use many threads into build-tsan/, and runs them under ThreadSanitizer.
set -euo pipefail
cd "$(dirname "$0")/../.."
cmake -B build-tsan -G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Debug -DENABLE_CUDA=OFF \
  -DENABLE_TESTS=ON -DLIBRETT_SANITIZE=thread
cmake --build build-tsan --target test_races test_soak_host
ctest --test-dir build-tsan -L threads --output-on-failure
