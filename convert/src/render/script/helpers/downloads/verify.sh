# shellcheck shell=sh
# verify PATH FUNCTION DIGEST
verify() {
  [ "$("$2sum" <"$1")" = "$3  -" ] || { printf '%s does not have its hash\n' "$1" >&2; false; }
}
