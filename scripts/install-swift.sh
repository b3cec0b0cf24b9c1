#!/bin/sh
# Gives a Debian machine without Swift the toolchain of Debian 13, in a folder of its own (3.3 GB).
# The system's own packages are left as they are. scripts/swift.sh runs what this installs.
set -eu

root="$(cd "$(dirname "$0")/.." && mkdir -p .tools && cd .tools && pwd -P)/swift"
if command -v swift >/dev/null || [ -e "$root/.complete" ]; then exit 0; fi

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }
# shellcheck disable=SC2016 # apt fills in the field.
find_mirror() { apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -n 1; }

[ -n "$(find_mirror)" ] || as_root apt-get -qq update || true
mirror="$(find_mirror)"
if [ -z "$mirror" ]; then
  echo 'apt knows no Debian mirror to get Swift from. Put Swift 6 on the PATH.' >&2
  exit 1
fi
echo 'Installing Swift into .tools/swift'

# The mounts that installing needs live in a private namespace, so none outlasts it.
# The result is handed to the user, whose tools could otherwise neither walk the clone nor delete it.
# shellcheck disable=SC2016 # The inner shell expands these.
as_root unshare --mount --propagation private sh -euc '
  rm -rf "$1"
  debootstrap --variant=minbase trixie "$1" "$2"
  mount -t proc proc "$1/proc"
  DEBIAN_FRONTEND=noninteractive chroot "$1" apt-get install --yes --no-install-recommends \
    swiftlang swiftlang-dev libc6-dev libstdc++-14-dev binutils git
  chroot "$1" apt-get clean
  umount "$1/proc"
  touch "$1/.complete"
  chown -R "$3" "$1"
' install "$root" "$mirror" "$(id -u):$(id -g)"
