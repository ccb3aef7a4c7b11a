# shellcheck shell=sh
# copy_skeleton USER FILE...: gives an account that exists already these files of /etc/skel.
copy_skeleton() {
  user=$1 home=$(getent passwd "$1" | cut -d: -f6) && shift
  [ -d "$home" ] || return 0
  for file; do
    make_parents "$user:" "$home/$file"
    cp --remove-destination --preserve=mode -T "/etc/skel/$file" "$home/$file"
    chown "$user:" "$home/$file"
  done
}
