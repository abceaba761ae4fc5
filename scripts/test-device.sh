#!/usr/bin/env bash
# Runs the tests that need a GPU from a folder of test programs, such as build/bin. It needs neither
# CMake nor the sources, and fails if a test fails or is skipped.
#
#   scripts/test-device.sh FOLDER [PART...]
#
#   quick     the conformance suite, and every program named test_*device* or test_*gpu* (default)
#   random    50,000 seeded problems with every candidate (RETT_TEST_COUNT, RETT_TEST_SEED)
#   large     each side of 2 GiB, 4 GiB, 2^31 and 2^32 elements
#   memcheck, racecheck, initcheck, synccheck
#             a sample under that tool of compute-sanitizer (RETT_TEST_SAMPLE problems)
#   all       all of them
set -u

folder=${1:?usage: $0 FOLDER [quick|random|large|memcheck|racecheck|initcheck|synccheck|all]...}
shift
parts=("${@:-quick}")
[[ ${parts[0]} == all ]] && parts=(quick random large memcheck racecheck initcheck synccheck)
conformance=$folder/test_conformance
export RETT_TEST_TARGET=gpu
failed=0

run() {
  local start=$SECONDS verdict=passed
  "${@:2}" || { verdict="FAILED with status $?" failed=1; }
  echo "== $1: $verdict in $((SECONDS - start)) s"
}

for part in "${parts[@]}"; do
  case $part in
  quick)
    run conformance "$conformance"
    for program in "$folder"/test_*; do
      name=${program##*/}
      [[ $name == *device* || $name == *gpu* ]] && run "$name" "$program"
    done
    ;;
  random)
    run random env CK_RUN_CASE=random RETT_TEST_COUNT="${RETT_TEST_COUNT:-50000}" "$conformance"
    ;;
  large)
    run large env RETT_TEST_LARGE=1 "$conformance"
    ;;
  memcheck | racecheck | initcheck | synccheck)
    sample=200
    [[ $part == racecheck ]] && sample=15 # by far the slowest tool
    # One by one, each buffer is an allocation of its exact size.
    run "$part" env CK_RUN_CASE=random RETT_TEST_COUNT="${RETT_TEST_SAMPLE:-$sample}" \
      RETT_TEST_ONE_BY_ONE=1 RETT_TEST_BYTES="${RETT_TEST_BYTES:-65536}" \
      compute-sanitizer --tool "$part" --error-exitcode 1 --print-limit 10 "$conformance"
    ;;
  *)
    echo "$0: there is no part named $part" >&2
    exit 2
    ;;
  esac
done
exit $failed
