# shellcheck shell=sh
# guestinfo_hostname: prints the `local-hostname` in VMware's guestinfo.metadata, which is YAML or JSON, or fails.
# Older releases of Flatcar keep the tool on their OEM partition.
guestinfo_hostname() {
  guestinfo() { PATH=$PATH:/usr/share/oem/bin vmtoolsd --cmd "info-get guestinfo.metadata$1" 2>/dev/null; }
  guestinfo '' | case $(guestinfo .encoding </dev/null) in
    gz*) base64 -d | gzip -d ;;
    b*64) base64 -d ;;
    *) cat ;;
  esac | tr -d "\"'" | tr '{,' '\n' | sed -n 's/^ *local-hostname *: *\([[:alnum:]._-]*\).*/\1/p' | grep -m 1 .
}
