#cloud-config
# An at sign stands for the start of a scratch disk's path.
bootcmd:
  # Like an array or a logical volume, a loop device is neither a disk nor a partition.
  - udevadm settle && losetup /dev/loop0 @volume
device_aliases: {data: "@dotted"}
disk_setup:
  "@bare": {table_type: gpt, layout: true}
  "@retabled": {table_type: gpt, layout: [50, 50]}
  "@search": {table_type: gpt, layout: true}
  "@over": {layout: true}
fs_setup:
  - {device: "@wanted", partition: none, filesystem: ext4, label: used}
  - {device: "@label", partition: none, filesystem: ext4, label: data, overwrite: false}
  - {device: "@whole", partition: none, filesystem: ext4}
  - {device: "@number", partition: 1, filesystem: ext4, label: data}
  - {device: data.1, filesystem: swap, replace_fs: ntfs}
  - {device: "@nested", filesystem: ext4}
  - {device: /dev/loop0, filesystem: ext3}
  - {device: "@luks", partition: none, filesystem: ext4, extra_opts: [-F]}
  - {device: "@command", partition: none, cmd: "mkfs.ext2 -F %(device)s"}
  - {device: "@retabled", partition: none, filesystem: ext4}

  - {device: "@empty", partition: none, filesystem: ext4, label: it's 100% $x, extra_opts: [-m, "0"]}
  - {device: "@table", filesystem: ext4, label: table}
  - {device: "@search", partition: auto, filesystem: swap, label: search}
  - {device: "@over", partition: none, filesystem: ext4, label: over}
  - {device: "@replace", partition: 1, filesystem: ext4, label: replace, replace_fs: swap}
  - {device: "@overwrite", partition: none, filesystem: ext4, label: overwrite, overwrite: true}
  - {device: "@own", partition: none, label: own, cmd: "mkfs.ext2 -F -L %(label)s %(device)s"}
