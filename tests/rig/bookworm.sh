# shellcheck shell=bash
# Runs inside a new root of bookworm, and removes two differences from later suites that no engine causes.
set -euo pipefail
echo 'HOME_MODE 0700' >>/etc/login.defs
# cloud-init would create this group for its default user, with the next free ID.
groupadd --system --force netdev
