# shellcheck shell=sh
# copy_skeleton USER FILE...: gives an account that exists already these files of /etc/skel.
copy_skeleton() {
  home=$(getent passwd "$1" | cut -d: -f6)
  [ -d "$home" ] || return 0
  owner=$1:$(id -g -- "$1") && shift
  for file; do
    make_parents "$owner" "$home/$file"
    cp --remove-destination --preserve=mode -T "/etc/skel/$file" "$home/$file"
    chown "$owner" "$home/$file"
  done
}
