# shellcheck shell=sh
# make_private PATH...: closes each file, or makes it closed, before anything is written to it.
make_private() {
  for path; do
    mkdir -pZ "${path%/*}/" && (umask 77 && : >>"$path") && chmod go= "$path" || return
  done
}
