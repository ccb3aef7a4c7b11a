firstboot: v1
disks:
  - device: /dev/disk/by-id/virtio-empty
    partitions:
      - label: data
        size:
          mib: 20
      - label: swap
        type: "82"
  - device: /dev/disk/by-id/virtio-wiped
    wipe: true
    partitions:
      - size:
          mib: 30
  - device: /dev/disk/by-id/virtio-parted
    partitions:
      - number: 1
        label: old
        startMiB: 1
        size:
          mib: 16
        type: "83"
  - device: /dev/disk/by-id/virtio-dos
    table: mbr
    partitions:
      - size:
          percent: 25
        type: "0c"
      - size:
          percent: 75
filesystems:
  - device: PARTLABEL=data
    format: ext4
    label: data
  - device: PARTLABEL=swap
    format: swap
  - device: /dev/disk/by-id/virtio-wiped-part1
    format: ext4
    label: new
    wipe: true
  - device: /dev/disk/by-id/virtio-used
    format: ext4
    label: used
  - device: PARTLABEL=old
    format: ext4
mounts:
  - device: LABEL=data
    path: /srv/my-data
    options:
      - noatime
  - device: LABEL=new
    path: /srv/new
  - device: /dev/disk/by-id/virtio-used
    path: /srv/used
    options:
      - nofail
  - device: PARTLABEL=old
    path: /srv/old
  - device: /srv/my-data/bound
    path: /srv/bound
    type: none
    options:
      - bind
swap:
  - device: PARTLABEL=swap
  - device: /var/swap
    sizeMiB: 4
files:
  - path: /srv/my-data/seed
    content: |
      seed
  - path: /srv/new/seed
    content: |
      seed
commands:
  - name: use
    script: echo command >>/srv/used/command
