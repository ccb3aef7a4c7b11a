# shellcheck shell=sh
# query VARIABLE EXPRESSION: prints an assignment of what cloud-init's instance data has there.
query() {
  found=$(cloud-init query --format "{{ ($2) or '' }}") || found=
  escape found
  printf '%s="%s"\n' "$1" "$found"
}
