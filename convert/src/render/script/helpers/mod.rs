//! The shell functions, in a folder for each subject.
//!
//! They run under bash and dash, with GNU's coreutils and with uutils. With uutils, `install /dev/stdin`
//! fails where the target exists, and `chown USER:` leaves the group as it is.

/// A shell function that a script defines if it calls it.
#[derive(Clone, Copy)]
pub(crate) struct Helper {
    pub(super) name: &'static str,
    pub(super) source: &'static str,
    pub(super) needs: &'static [Helper],
}

/// The comments at the top of a helper are for this repository; user-data is limited in size.
const fn after_comments(mut source: &str) -> &str {
    while let [b'#', ..] = source.as_bytes() {
        let mut end = 0;
        while source.as_bytes()[end] != b'\n' {
            end += 1;
        }
        source = source.split_at(end + 1).1;
    }
    source
}

/// Declares each helper by its folder and name. `needs` lists all that each calls, however indirectly.
macro_rules! helpers {
    ($($constant:ident = $folder:literal / $name:literal $(needs $($other:ident),+)?;)*) => {
        impl Helper {
            $(pub(crate) const $constant: Self = Self {
                name: $name,
                source: after_comments(include_str!(concat!($folder, "/", $name, ".sh"))),
                needs: &[$($(Self::$other),+)?],
            };)*
        }
    };
}

helpers! {
    ADD_GROUP = "accounts" / "add_group";
    ADD_KEYS = "accounts" / "add_keys";
    CHANGE_USER = "accounts" / "change_user";
    COPY_SKELETON = "accounts" / "copy_skeleton" needs MAKE_PARENTS;
    FREE_NAME = "accounts" / "free_name";
    KEEP_PASSWORD = "accounts" / "keep_password";
    PREFER_ROOT_KEYS = "accounts" / "prefer_root_keys";
    FOLLOWS_CLOUD_INIT = "commands" / "follows_cloud_init";
    HOLD_UNITS = "commands" / "hold_units";
    WAIT_FOR_UNITS = "commands" / "wait_for_units" needs FOLLOWS_CLOUD_INIT;
    WAIT_FOR_COMMANDS = "commands" / "wait_for_commands" needs FOLLOWS_CLOUD_INIT;
    KEEP_DATA = "disks" / "keep_data";
    MAKE_FILESYSTEM = "disks" / "make_filesystem" needs KEEP_DATA, WAIT_FOR_DEVICE;
    MAKE_PARTITION = "disks" / "make_partition" needs KEEP_DATA;
    MAKE_SWAP_FILE = "disks" / "make_swap_file";
    MAKE_TABLE = "disks" / "make_table" needs KEEP_DATA, WAIT_FOR_DEVICE;
    MOUNT_NOW = "disks" / "mount_now" needs WAIT_FOR_DEVICE;
    WAIT_FOR_DEVICE = "disks" / "wait_for_device";
    WIPE = "disks" / "wipe" needs WAIT_FOR_DEVICE;
    DOWNLOAD = "downloads" / "download";
    VERIFY = "downloads" / "verify";
    APPEND = "files" / "append";
    MAKE_PARENTS = "files" / "make_parents";
    MAKE_PRIVATE = "files" / "make_private";
    NOTE_PARENTS = "files" / "note_parents";
    OWN_PARENTS = "files" / "own_parents";
    REFUSE_LINKS = "files" / "refuse_links";
    RELABEL = "files" / "relabel";
    REMOVE_LINKS = "files" / "remove_links";
    VACATE = "files" / "vacate";
    ESCAPE = "metadata" / "escape";
    GUESTINFO_HOSTNAME = "metadata" / "guestinfo_hostname";
    NEED = "metadata" / "need";
    NEED_PLAIN = "metadata" / "need_plain";
    QUERY = "metadata" / "query" needs ESCAPE;
    SAVE = "metadata" / "save" needs ESCAPE;
    VENDOR_LISTS = "metadata" / "vendor_lists";
    FORGET_ROUTERS = "network" / "forget_routers";
    LINKS_OF = "network" / "links_of";
    PUT_FILE = "network" / "put_file";
    RELEASE_NETPLAN = "network" / "release_netplan";
    RELEASE_PROFILES = "network" / "release_profiles";
    RENAME_LINK = "network" / "rename_link" needs LINKS_OF;
    WAIT_FOR_LINKS = "network" / "wait_for_links" needs LINKS_OF;

    COPY_KEYS = "ssh" / "copy_keys";
    CONNECT = "units" / "connect";
    DISABLE_UNITS = "units" / "disable_units" needs IS_STARTED, IS_WANTED;
    ENABLE_UNITS = "units" / "enable_units";
    IS_STARTED = "units" / "is_started";
    IS_WANTED = "units" / "is_wanted";
    LEAVE_OLD_DEFAULT = "units" / "leave_old_default";
    LINKED_UNITS = "units" / "linked_units";
    MASK_UNITS = "units" / "mask_units";
    PRESET_UNITS = "units" / "preset_units";
    RESTART_UNITS = "units" / "restart_units";
    RESTART_USERS = "units" / "restart_users";
    START_UNITS = "units" / "start_units" needs IS_STARTED, IS_WANTED;
}
