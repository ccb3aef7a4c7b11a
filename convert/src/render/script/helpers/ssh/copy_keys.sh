# shellcheck shell=sh
# copy_keys USER...: from where Ignition puts keys to where any sshd looks for them.
copy_keys() {
  for user; do
    keys=$(getent passwd "$user" | cut -d: -f6)/.ssh/authorized_keys
    [ -e "$keys.d/ignition" ] || continue
    (umask 077 && { echo && cat "$keys.d/ignition"; } >>"$keys")
    chown --reference="$keys.d/ignition" "$keys"
  done
}
