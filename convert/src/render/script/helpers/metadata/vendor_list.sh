# shellcheck shell=sh
# vendor_list KEY MODULE [SETTING]: prints the command that runs cloud-init's MODULE for the KEY of vendor-data, if it
# has one. In the instance's directory cloud-init keeps that data as YAML whose top-level keys start their lines.
vendor_list() {
  for file in vendor2-cloud-config.txt vendor-cloud-config.txt; do
    grep -qs "^$1:" $file || continue
    (umask 077 && { awk -v key="$1:" '/^[^ -]/ { on = $1 == key } on' $file; echo "$3"; } >"vendor-$1-$2")
    echo "CLOUD_CFG=$PWD/vendor-$1-$2 cloud-init single --frequency always --name $2"
    break
  done
}
