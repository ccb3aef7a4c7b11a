# shellcheck shell=sh
# keep_data DEVICE: ends the script.
keep_data() {
  printf '%s holds something other than was asked for, and no wipe was asked for\n' "$1" >&2
  exit 1
}
