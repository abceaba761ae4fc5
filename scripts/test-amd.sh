#!/usr/bin/env bash
# Builds for this machine's AMD GPU, runs the device tests, then the benchmark. All output is also
# written to build-amd/report.txt. Needs ROCm, CMake, pkg-config and Check.
#
#   scripts/test-amd.sh [ARCHITECTURE]     such as gfx90a; by default, that of the first GPU
set -euo pipefail
cd "$(dirname "$0")/.."

PATH=$PATH:${ROCM_PATH:-/opt/rocm}/bin
architecture=${1:-$(rocm_agent_enumerator 2>/dev/null | sed '/gfx000/d' | head -n 1 || true)}
if [[ ! $architecture ]]; then
  echo "$0: found no AMD GPU; name its architecture, as in: $0 gfx90a" >&2
  exit 1
fi

cmake -B build-amd -DENABLE_HIP=ON -DCMAKE_HIP_ARCHITECTURES="$architecture" -DENABLE_TESTS=ON
cmake --build build-amd --parallel "$(nproc)"
{
  scripts/test-device.sh build-amd/bin quick random large
  build-amd/bin/librett-bench benchmarks/cases/speed.txt --backend gpu --csv build-amd/speed.csv
} 2>&1 | tee build-amd/report.txt
