# shellcheck shell=sh
# release_profiles LINK...: deletes the profiles that cloud-init has given NetworkManager for these links, in either format.
release_profiles() {
  for link; do
    nmcli connection delete id "cloud-init $link" id "System $link" >/dev/null 2>&1 || true
  done
}
