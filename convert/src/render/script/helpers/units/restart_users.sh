# shellcheck shell=sh
# restart_users USER...: starts the systemd of each lingering user anew. logind may have looked for
# them before they were there.
restart_users() {
  for user; do
    uid=$(id -u -- "$user") && systemctl try-restart "user@$uid.service" && loginctl enable-linger "$uid" || :
  done
}
