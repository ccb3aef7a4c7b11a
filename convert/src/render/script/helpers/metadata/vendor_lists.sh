# shellcheck shell=sh
# vendor_lists KEY...: has cloud-init run the module of each KEY for the list of that name in vendor-data, `bootcmd` at
# each boot and the others once. cloud-init keeps that data as YAML whose top-level keys start their lines, and the last
# of two equal keys counts. The module `runcmd` only writes a script, which cloud-init later replaces with the machine's.
vendor_lists() {
  for key; do
    [ "$key" = bootcmd ] || [ ! -e "vendor-$key" ] || break
    (umask 077 && grep -hs '' vendor-cloud-config.txt vendor2-cloud-config.txt | awk -v key="$key:" '/^[^ -]/ { on = $1 == key } on' >"vendor-$key")
    [ -s "vendor-$key" ] || continue
    CLOUD_CFG=$PWD/vendor-$key cloud-init single --frequency always --name "$key"
    [ "$key" != runcmd ] || install -D -m 0700 scripts/runcmd scripts/vendor/runcmd
  done
}
