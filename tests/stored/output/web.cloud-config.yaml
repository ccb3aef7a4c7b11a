#cloud-config
write_files:
  - path: /etc/web/settings.env
    owner: root:web
    permissions: "0640"
    defer: true
    content: |
      GREETING=Hello
  - path: /var/lib/firstboot/commands/check.script
    permissions: "0400"
    content: |
      cd /var/lib/web
      grep Hello index.html
  - path: /var/lib/cloud/scripts/per-boot/firstboot-commands
    permissions: "0755"
    content: |
      #!/bin/sh
      set -e
      follows_cloud_init() {
        seen=
        while [ $# != 0 ]; do
          unit=$1 && shift
          case $seen in *" $unit "*) continue ;; esac
          seen="$seen $unit "
          [ "$unit" != cloud-final.service ] || return 0
          [ -n "$(systemctl show --value -p Job -- "$unit" 2>/dev/null)" ] || continue
          set -- "$@" $(systemctl show --value -p After -- "$unit")
        done
        false
      }
      wait_for_commands() {
        set -f
        units=$(systemctl show --value -p Wants "$1")
        ! follows_cloud_init "$1" || return 0
        while [ -n "$(systemctl show --value -p Job "$1")" ]; do
          ! follows_cloud_init $(systemctl status --full --lines=0 $units | while read -r line; do
            case $line in *systemctl\ *start* | *systemctl\ *--now*) printf '%s\n' "${line#*systemctl }" ;; esac
          done) || return 0
          sleep 0.5
        done
        ! systemctl is-failed --quiet $units || { systemctl list-units --failed $units >&2; false; }
      }
      wait_for_commands firstboot-commands.target
  - path: /etc/systemd/system/web.service
    content: |
      [Service]
      Type=oneshot
      RemainAfterExit=yes
      User=web
      StateDirectory=web
      EnvironmentFile=/etc/web/settings.env
      ExecStart=/bin/sh -c 'echo "$$GREETING" >/var/lib/web/index.html'

      [Install]
      WantedBy=multi-user.target
  - path: /etc/systemd/system/firstboot-command-check.service
    content: |
      [Unit]
      Description=firstboot command check
      Wants=network-online.target
      After=network-online.target
      After=web.service
      ConditionPathExists=!/var/lib/firstboot/commands/check.done

      [Service]
      Type=oneshot
      RemainAfterExit=yes
      KillMode=process
      IgnoreSIGPIPE=no
      ExecStart=/bin/sh -ec 'p=$$(mktemp -up /tmp); mkfifo -m 600 $$p; (cat $$p &); exec >$$p 2>&1; rm $$p; exec "$$@"' - /bin/sh -e /var/lib/firstboot/commands/check.script
      ExecStartPost=+/bin/touch /var/lib/firstboot/commands/check.done
      ExecStopPost=+/bin/sh -c '[ "$$EXIT_STATUS" != 0 ] || /bin/touch /var/lib/firstboot/commands/check.done'
      KillSignal=SIGCONT
      TimeoutStopSec=15
  - path: /etc/systemd/system/firstboot-commands.target
    content: |
      [Unit]
      Description=firstboot commands
      DefaultDependencies=no
      Wants=firstboot-command-check.service
      After=firstboot-command-check.service

      [Install]
      WantedBy=multi-user.target
  - path: /var/lib/firstboot/setup.sh
    permissions: "0400"
    defer: true
    content: |
      #!/bin/sh
      rm "$0"
      set -e
      enable_units() {
        before=$(printf ' %s ' /etc/systemd/system/*/*)
        for unit; do SYSTEMCTL_SKIP_SYSV=1 systemctl enable --no-reload -- "$unit" || true; done
        for link in /etc/systemd/system/*/*; do
          case $before in *" $link "*) ;; *) enabled="$enabled ${link##*/}" ;; esac
        done
      }
      is_started() {
        case $(systemctl show -p Job -p InactiveExitTimestampMonotonic -- "$@") in *=[1-9]*) ;; *) false ;; esac
      }
      is_wanted() {
        is_started $(systemctl show --value -p WantedBy -p RequiredBy -p BoundBy -p UpheldBy -- "$1")
      }
      start_units() {
        wanted='' stale=''
        for unit in "$@" $enabled; do
          if ! is_started "$unit" && is_wanted "$unit"; then wanted="$wanted $unit"; fi
        done
        for unit in $changed; do
          if is_started "$unit"; then stale="$stale $unit"; fi
        done
        printf '%s\n' '[Unit]' DefaultDependencies=no "Wants=$wanted" "Before=$* $enabled" \
          '[Service]' Type=oneshot 'ExecStart=-/bin/sleep infinity' >/run/systemd/system/firstboot-gate.service
        systemctl start --no-block firstboot-gate.service
        for unit in $stale; do systemctl restart --no-block -- "$unit" || true; done
        systemctl stop firstboot-gate.service
      }
      enable_units web.service firstboot-commands.target
      systemctl daemon-reload
      changed=web.service
      start_units firstboot-command-check.service firstboot-commands.target web.service
      sh /var/lib/cloud/scripts/per-boot/firstboot-commands
bootcmd:
  - |
    [ -e /var/lib/cloud/instance/firstboot ] || (
    : >/var/lib/cloud/instance/firstboot
    set -e
    keep_password() {
      for name; do
        case $(getent shadow "$name" | cut -d: -f2) in '' | [\!*]*) continue ;; esac
        printf '#!/bin/sh\nusermod --unlock %s\n' "$name" |
          install -D /dev/stdin "/var/lib/cloud/instance/scripts/firstboot-unlock-$name"
      done
    }
    vacate() {
      for path; do
        if [ -L "$path" ] || [ -d "$path" ]; then rm -rf "$path"; fi
      done
    }
    keep_password ops web
    vacate /etc/web/settings.env /etc/systemd/system/web.service
    mkdir -p /etc/web
    rm -f /var/lib/firstboot/commands/check.done
    echo ok >/var/lib/cloud/instance/firstboot
    )
users:
  - default
  - name: ops
    sudo:
      - ALL=(ALL) NOPASSWD:ALL
    ssh_authorized_keys:
      - ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIPf+CxlxIMuzXfZ0fxWVTW6wozkXI7y5J+cPeiiYFxWb ops@example.com
  - name: web
    system: true
ntp:
  enabled: true
  servers:
    - time.example.net
runcmd:
  - test -s /var/lib/cloud/instance/firstboot || exit
  - sh /var/lib/firstboot/setup.sh || exit
