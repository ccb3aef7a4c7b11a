# shellcheck shell=sh
# escape VARIABLE...: makes each fit to stand between double quotes, for systemd and for a shell.
escape() {
  for name; do
    eval "value=\$$name"
    value=$(printf '%s.' "$value" | sed 's/[\\"$`]/\\&/g')
    eval "$name=\${value%.}"
  done
}
