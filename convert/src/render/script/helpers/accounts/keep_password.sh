# shellcheck shell=sh
# keep_password NAME...: cloud-init locks the password of each account that it is given. Where the
# image has a usable one, this leaves a script for the final stage that unlocks it again.
keep_password() {
  for name; do
    case $(getent shadow "$name" | cut -d: -f2) in '' | [\!*]*) continue ;; esac
    script=/var/lib/cloud/instance/scripts/firstboot-unlock-$name
    install -D /dev/null "$script"
    printf '#!/bin/sh\nusermod --unlock %s\n' "$name" >"$script"
  done
}
