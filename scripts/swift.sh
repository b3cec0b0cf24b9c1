#!/bin/sh
# Runs `swift` in native/: the one on the PATH, or else the one from scripts/install-swift.sh.
set -eu

project="$(cd "$(dirname "$0")/.." && pwd -P)"
cd "$project/native"
if command -v swift >/dev/null; then exec swift "$@"; fi

if [ ! -e "$project/.tools/swift/.complete" ]; then
  echo 'Swift is missing. On a Mac run xcode-select --install; on Debian run scripts/install-swift.sh.' >&2
  exit 1
fi
root="$(cd "$project/.tools/swift" && pwd -P)"

# What it builds runs outside, on the toolchain's own loader and libraries, which are newer than the system's.
if [ "$1" = build ]; then
  libraries="$root/usr/lib/$(uname -m)-linux-gnu"
  for option in "--dynamic-linker=$(echo "$libraries"/ld-linux-*)" --disable-new-dtags \
    "-rpath=$libraries:$root/usr/libexec/swift/lib/swift/linux" -lstdc++ -lm -lgcc_s; do
    set -- "$@" -Xlinker "$option"
  done
fi

# The toolchain sees only native/. Its mounts live in a private namespace and end with the command.
# shellcheck disable=SC2016,SC2046 # The inner shell expands these, and the option may be absent.
exec unshare $([ "$(id -u)" = 0 ] || echo --map-root-user) --mount --propagation private sh -euc '
  root="$1"
  shift
  mount --rbind /proc "$root/proc"
  mount --rbind /dev "$root/dev"
  mount -t tmpfs tmpfs "$root/tmp"
  mount --bind . "$root/mnt"
  exec /usr/sbin/chroot "$root" env -i -C /mnt PATH=/usr/bin HOME=/tmp swift "$@"
' swift "$root" "$@"
