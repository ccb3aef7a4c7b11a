# An image that was built from Ubuntu, for `--os examples/targets/my-image.yaml`.
name: my-image
base: ubuntu
oldest: {cloudInit: "25.1"}
users:
  - {name: nginx, home: /var/lib/nginx}
groups: [nginx, docker]
shells: [zsh]
programs: {present: [zsh, mkfs.btrfs]}
filesystems: {present: [btrfs]}
programDirectory: /opt/bin
remove:
  - users[games]
