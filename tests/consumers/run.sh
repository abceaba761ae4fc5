#!/usr/bin/env bash
# Builds and runs a consumer of the library in each way that LibreTT is consumed, and through
# pkg-config.
#
#   tests/consumers/run.sh CUDA|HIP|host [CMAKE_OPTION...]
set -euo pipefail
cd "$(dirname "$0")"

gpu=${1:?usage: $0 CUDA|HIP|host [CMAKE_OPTION...]}
gpu=${gpu#host}
options=(-G Ninja --no-warn-unused-cli -DCMAKE_BUILD_TYPE=Release "${@:2}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

quietly() {
  "$@" >"$work/log" 2>&1 || { cat "$work/log"; return 1; }
}

consume() {
  echo "-- $1"
  quietly cmake -S "$1" -B "$work/$1" -DGPU="$gpu" "${options[@]}" "${@:2}"
  quietly cmake --build "$work/$1"
  "$work/$1/consumer"
}

# Builds the library, stages its install, and moves the staged copy to $work/$1.
install_elsewhere() {
  local backend=-DENABLE_CUDA=OFF
  [[ $gpu ]] && backend=-DENABLE_$gpu=ON
  quietly cmake -S ../.. -B "$work/build" "$backend" -DCMAKE_INSTALL_PREFIX=/nowhere \
    -DLIBRETT_BUILD_PROGRAMS=OFF "${options[@]}" "${@:2}"
  quietly cmake --build "$work/build"
  DESTDIR=$work/stage quietly cmake --install "$work/build"
  mv "$work/stage/nowhere" "$work/$1"
}

consume_through_pkg_config() {
  echo "-- pkg-config, $1"
  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$work/$1/lib/pkgconfig pkg-config --cflags --libs librett)
  cc -std=c99 -Wall -Wextra -Werror consumer.c "${flags[@]}" -o "$work/plain"
  LD_LIBRARY_PATH=$work/$1/lib:${LD_LIBRARY_PATH:-} "$work/plain"
}

[[ $gpu ]] && consume external
consume subdirectory

install_elsewhere static
test -f "$work/static/lib/librett.a"
consume installed -DCMAKE_PREFIX_PATH="$work/static"
consume_through_pkg_config static

install_elsewhere shared -DBUILD_SHARED_LIBS=ON
consume_through_pkg_config shared

echo "-- soname and exports"
library=$work/build/src/librett.so
grep 'SONAME.*librett\.so\.[0-9]' <(objdump -p "$library")
diff <(grep -ohP '^LIBRETT_API .*?\Klibrett\w+(?=\()' ../../include/librett/*.h | sort) \
  <(nm -D --defined-only --format=just-symbols "$library" | sort)
