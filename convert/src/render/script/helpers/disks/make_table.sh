# shellcheck shell=sh
# make_table DISK gpt|dos: gives an empty disk a partition table, and accepts one that has this kind.
make_table() {
  wait_for_device "$1"
  marks=$(wipefs --no-act --noheadings --output TYPE "$1")
  for mark in $marks; do
    case $2:$mark in gpt:gpt | gpt:PMBR | dos:dos) ;; *) keep_data "$1" ;; esac
  done
  [ -n "$marks" ] || echo "label: $2" | sfdisk --quiet "$1"
}
