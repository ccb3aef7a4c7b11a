# shellcheck shell=sh
# is_wanted UNIT: whether a unit of this boot pulls it in.
# shellcheck disable=SC2046 # One word for each unit.
is_wanted() {
  is_started $(systemctl show --value -p WantedBy -p RequiredBy -p BoundBy -p UpheldBy -- "$1")
}
