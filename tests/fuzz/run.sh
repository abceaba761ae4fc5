#!/usr/bin/env bash
# Builds the fuzzers with Clang into build-fuzz/ and runs each for a number of inputs.
#
#   tests/fuzz/run.sh [INPUTS [SEED]]
#
# An input that takes over 10 s, or a process over 1 GiB, is a failure. The input is saved in
# build-fuzz/, and build-fuzz/bin/fuzz_NAME FILE repeats it.
set -euo pipefail
cd "$(dirname "$0")/../.."
inputs=${1:-2500}
seed=${2:-1}

cmake -B build-fuzz -G Ninja --log-level=WARNING -DCMAKE_C_COMPILER=clang \
  -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Debug -DENABLE_CUDA=OFF -DENABLE_TESTS=ON \
  -DLIBRETT_SANITIZE=fuzzer-no-link,address,undefined
cmake --build build-fuzz --target fuzz_planner fuzz_tuning

caps=(-seed="$seed" -timeout=10 -rss_limit_mb=1024 -malloc_limit_mb=64 -len_control=0
  -artifact_prefix=build-fuzz/ -verbosity=0 -print_funcs=0 -print_final_stats=1)
export OMP_NUM_THREADS=1
build-fuzz/bin/fuzz_planner "${caps[@]}" -runs="$inputs" -max_len=512
# Reading text is far quicker than planning.
build-fuzz/bin/fuzz_tuning "${caps[@]}" -runs=$((20 * inputs)) -max_len=2048 \
  -seed_inputs=tests/fuzz/tuning_seed.txt
