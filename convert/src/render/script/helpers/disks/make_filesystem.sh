# shellcheck shell=sh
# make_filesystem DEVICE FORMAT LABEL UUID COMMAND...: formats an empty device, and accepts one that
# has this filesystem. An empty LABEL or UUID matches any.
make_filesystem() {
  device=$1
  wait_for_device "$device"
  marks=$(wipefs --no-act --noheadings --output TYPE "$device")
  if [ -z "$marks" ]; then
    shift 4
    "$@" "$device" </dev/null
    return
  fi
  [ "$(blkid -p -o value -s TYPE "$device")" = "$2" ] || keep_data "$device"
  [ -z "$3" ] || [ "$(blkid -p -o value -s LABEL "$device")" = "$3" ] || keep_data "$device"
  [ -z "$4" ] || blkid -p -o value -s UUID "$device" | tr -d - | grep -Fqix "$(echo "$4" | tr -d -)" || keep_data "$device"
}
