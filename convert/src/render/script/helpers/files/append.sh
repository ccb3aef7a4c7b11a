# shellcheck shell=sh
# append PATH: adds standard input to a file, which keeps its mode and owner.
append() {
  refuse_links "$1"
  cat >>"$1"
}
