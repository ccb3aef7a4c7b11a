# shellcheck shell=sh
# need VARIABLE...: fails unless each holds something.
need() {
  for name; do
    eval "value=\$$name"
    [ -n "$value" ] || { echo "the instance's metadata has no value for $name" >&2; return 1; }
  done
}
