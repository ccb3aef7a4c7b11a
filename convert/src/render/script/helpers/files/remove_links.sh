# shellcheck shell=sh
# remove_links PATH...: removes what a write would follow. A directory stays, and the write fails.
remove_links() {
  for path; do [ ! -L "$path" ] || rm "$path"; done
}
