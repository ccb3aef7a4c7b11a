# shellcheck shell=sh
# Gives the image a repository of its own, with one package that starts two of its three units.
mkdir -p /opt/repo/demo/DEBIAN /opt/repo/demo/usr/lib/systemd/system
cd /opt/repo || exit
printf '%s\n' 'Package: demo' 'Version: 1' 'Architecture: all' 'Maintainer: root' 'Description: demo' >demo/DEBIAN/control
for name in idle eager barred; do
  printf '%s\n' '[Service]' 'ExecStart=/bin/sleep infinity' '[Install]' WantedBy=multi-user.target \
    >"demo/usr/lib/systemd/system/$name.service"
done
install /dev/stdin demo/DEBIAN/postinst <<'END'
#!/bin/sh
systemctl daemon-reload
for unit in eager barred; do systemctl enable --now $unit || true; done
END
dpkg-deb --build demo demo.deb
{
  cat demo/DEBIAN/control
  printf '%s\n' 'Filename: ./demo.deb' "Size: $(wc -c <demo.deb)" "SHA256: $(sha256sum demo.deb | cut -d' ' -f1)"
} >Packages
rm -f /etc/apt/sources.list /etc/apt/sources.list.d/*
echo 'deb [trusted=yes] file:/opt/repo ./' >/etc/apt/sources.list
echo 'apt: {preserve_sources_list: true}' >/etc/cloud/cloud.cfg.d/95-apt.cfg
