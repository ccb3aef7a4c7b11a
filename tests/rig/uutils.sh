# shellcheck shell=bash
# Runs inside a new root, and makes uutils its coreutils, as they are on Ubuntu from 25.10 on.
set -euo pipefail
for program in $(dpkg-query --listfiles coreutils | grep '^/usr/bin/'); do
    [[ ! -e /usr/lib/cargo/bin/coreutils/${program##*/} ]] || ln -sf coreutils "$program"
done
[[ $(install --version) == *uutils* ]]
