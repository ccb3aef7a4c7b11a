# shellcheck shell=sh
# append ID PATH: adds standard input to a file, which keeps its mode and owner. What was added under
# this ID before, as on the instance that a snapshot was made of, is taken out first.
# shellcheck disable=SC2094 # The file is read before it is written.
append() {
  record=/var/lib/firstboot/appended/$1
  mkdir -p "${record%/*}" && chmod 700 "${record%/*}"
  : >>"$2"
  if [ -s "$record" ] && read -r start end sum <"$record" &&
    [ "$(head -c "$end" "$2" | tail -c +$((start + 1)) | cksum)" = "$sum" ]; then
    { head -c "$start" "$2" && tail -c +$((end + 1)) "$2"; } >"$record"
    cat "$record" >"$2"
  fi
  start=$(wc -c <"$2")
  cat >>"$2"
  echo "$start $(wc -c <"$2") $(tail -c +$((start + 1)) "$2" | cksum)" >"$record"
}
