# shellcheck shell=sh
# vacate PATH...: removes what a write would follow or fail on.
vacate() {
  for path; do
    if [ -L "$path" ] || [ -d "$path" ]; then rm -rf "$path"; fi
  done
}
