# shellcheck shell=sh
# make_partition DISK NUMBER LABEL START SIZE TYPE GUID: creates it, or checks the one that is there.
# An empty argument leaves that open. START is in MiB, and so is SIZE unless it ends in %.
make_partition() {
  number=$2 size=$5 exists='' free=1
  for other in $(partx -gro NR "$1" 2>/dev/null | sort -n); do
    [ -n "$number" ] || [ "$(sfdisk --part-label "$1" "$other")" != "$3" ] || number=$other
    [ "$other" != "$number" ] || exists=1
    [ "$other" != $free ] || free=$((free + 1))
  done
  if [ -n "$exists" ]; then
    case $size in *%) size= ;; esac
    [ -z "$3" ] || [ "$(sfdisk --part-label "$1" "$number")" = "$3" ] || keep_data "$1"
    for fact in ${4:+START=$(($4 * 2048))} ${size:+SECTORS=$((size * 2048))} ${6:+TYPE=${6#0}} ${7:+UUID=$7}; do
      partx -gro "${fact%=*}" -n "$number" "$1" | grep -Eqix "(0x?)?${fact#*=}" || keep_data "$1"
    done
    return
  fi
  case $size in *%) size=$((($(blockdev --getsize64 "$1") / 1048576 - 2) * ${size%?} / 100)) ;; esac
  printf '%s\n' "${4:+start=$4MiB,}${size:+size=${size}MiB,}${3:+name=\"$3\",}${7:+uuid=$7,}type=${6:-L}" |
    sfdisk --quiet --no-reread --no-tell-kernel --wipe never --wipe-partitions never -N "${number:-$free}" "$1"
  partx --update "$1"
}
