# shellcheck shell=sh
# linked_units DIRECTORY...: prints the units that a link in these directories of units pulls in.
linked_units() {
  find "$@" -mindepth 2 -type l ! -path '*.d/*' ! -name '*@.*' -printf '%f\n'
}
