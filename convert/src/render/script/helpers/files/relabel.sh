# shellcheck shell=sh
# relabel PATH...: gives each the label that SELinux's policy has for it. The top of a new filesystem has
# none, and a new file or link takes that of its directory. `install` and `mkdir -Z` see to it themselves.
relabel() {
  ! command -v restorecon >/dev/null || restorecon "$@" || true
}
