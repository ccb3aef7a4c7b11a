# shellcheck shell=sh
# refuse_links PATH...: Ignition neither appends to a symbolic link nor takes one for a directory.
refuse_links() {
  for path; do
    [ ! -L "$path" ] || { printf '%s is a symbolic link\n' "$path" >&2; return 1; }
  done
}
