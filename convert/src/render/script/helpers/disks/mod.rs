//! Partitions, filesystems, mounts and swap.

helpers! {
    KEEP_DATA = "keep_data";
    MAKE_FILESYSTEM = "make_filesystem" needs KEEP_DATA, WAIT_FOR_DEVICE;
    MAKE_PARTITION = "make_partition" needs KEEP_DATA;
    MAKE_SWAP_FILE = "make_swap_file";
    MAKE_TABLE = "make_table" needs KEEP_DATA, WAIT_FOR_DEVICE;
    MOUNT_NOW = "mount_now" needs WAIT_FOR_DEVICE;
    RELABEL = "relabel";
    WAIT_FOR_DEVICE = "wait_for_device";
    WIPE = "wipe" needs WAIT_FOR_DEVICE;
}
