//! Catching up with systemd.

helpers! {
    CONNECT = "connect";
    DISABLE_UNITS = "disable_units" needs IS_STARTED, IS_WANTED;
    ENABLE_UNITS = "enable_units";
    IS_STARTED = "is_started";
    IS_WANTED = "is_wanted";
    LEAVE_OLD_DEFAULT = "leave_old_default";
    LINKED_UNITS = "linked_units";
    MASK_UNITS = "mask_units";
    PRESET_UNITS = "preset_units";
    RESTART_UNITS = "restart_units";
    RESTART_USERS = "restart_users";
    START_UNITS = "start_units" needs IS_STARTED, IS_WANTED;
}
