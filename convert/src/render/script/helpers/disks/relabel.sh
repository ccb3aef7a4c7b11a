# shellcheck shell=sh
# relabel PATH: under SELinux, the top of a new filesystem has no label.
relabel() {
  ! command -v restorecon >/dev/null || restorecon "$1" || true
}
