# shellcheck shell=sh
# put_file MODE PATH: writes standard input to a new file.
put_file() {
  install -D -m "$1" /dev/null "$2"
  cat >"$2"
}
