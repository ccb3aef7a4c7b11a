# shellcheck shell=sh
# leave_old_default: stops what only `graphical.target` wanted, unless the new default target pulls it in.
# `systemctl isolate` would stop cloud-init and the logins too.
leave_old_default() {
  kept=$(systemctl list-dependencies --all --plain default.target && systemctl get-default)
  for unit in graphical.target $(systemctl show --value -p Wants graphical.target); do
    case $kept in *[[:space:]]"$unit"*) ;; *) systemctl stop --no-block -- "$unit" || true ;; esac
  done
}
