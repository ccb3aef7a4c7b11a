# shellcheck shell=sh
# prefer_root_keys LINE...: cloud-init turns each of the platform's keys into a refusal for root,
# even one that the author gave to root. sshd takes the first line that matches.
prefer_root_keys() {
  others=$(cat /root/.ssh/authorized_keys) || return 0
  printf '%s\n' "$@" "$others" >/root/.ssh/authorized_keys
}
