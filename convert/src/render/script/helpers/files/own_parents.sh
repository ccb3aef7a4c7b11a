# shellcheck shell=sh
# own_parents MARK OWNER PATH END: gives OWNER the directories above PATH and below END that were
# created after MARK was written, and before PATH. A filesystem without birth times is left as it is.
# An overlay gives a new birth time to each directory that it copies up, so note_parents must have recorded it too.
own_parents() {
  parent=${3%/*}
  while [ "$parent" != "$4" ] && [ -e "$3" ] && grep -qsxF "$parent" /var/lib/cloud/instance/parents &&
    { stat -c %.9Y "$1" && stat -c %.9W "$parent" "$3"; } | sort -Cn; do
    chown -h "$2" "$parent"
    parent=${parent%/*}
  done
}
