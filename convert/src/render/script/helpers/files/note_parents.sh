# shellcheck shell=sh
# note_parents PATH: records which directories above PATH are missing, for own_parents.
note_parents() {
  [ -d "${1%/*}/" ] || { printf '%s\n' "${1%/*}" >>/var/lib/cloud/instance/parents && note_parents "${1%/*}"; }
}
