#!/bin/sh
# Builds the macOS helper and launcher into native/.build/bin. Elsewhere they build against stand-ins, for tests.
# With --universal they hold code for both Apple silicon and Intel.
set -eu
cd "$(dirname "$0")/.."
bin=native/.build/bin

# The old programs go first, since macOS kills a signed program that is overwritten in place.
clear_bin() {
  rm -rf "$bin"
  mkdir -p "$bin"
}

if [ "$(uname)" != Darwin ]; then
  scripts/swift.sh build
  clear_bin
  cp native/.build/debug/offhand native/.build/debug/offhand-helper "$bin"
  exit
fi

processors="$(uname -m)"
if [ "${1-}" = --universal ]; then processors='arm64 x86_64'; fi
for processor in $processors; do
  scripts/swift.sh build --configuration release --arch "$processor" --scratch-path ".build/$processor"
done
clear_bin
for program in offhand offhand-helper; do
  set --
  for processor in $processors; do set -- "$@" "native/.build/$processor/release/$program"; done
  lipo -create "$@" -output "$bin/$program"
done
