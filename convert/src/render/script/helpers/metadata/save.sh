# shellcheck shell=sh
# save PATH VARIABLE...: writes an environment file, which other units may be reading.
# shellcheck disable=SC2154 # eval sets it.
save() {
  path=$1 && shift
  escape "$@"
  install -D -m 0644 /dev/null "$path.$$"
  for name; do
    eval "value=\$$name"
    printf '%s="%s"\n' "$name" "$value"
  done >"$path.$$"
  mv "$path.$$" "$path"
}
