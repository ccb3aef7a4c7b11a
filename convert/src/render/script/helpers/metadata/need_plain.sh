# shellcheck shell=sh
# need_plain VARIABLE...: fails unless each holds only what no language takes for code.
# shellcheck disable=SC2154 # eval sets it.
need_plain() {
  for name; do
    eval "value=\$$name"
    case $value in *[!A-Za-z0-9._:/@+,=-]*) echo "$name is not fit to be written into a script" >&2; return 1 ;; esac
  done
}
