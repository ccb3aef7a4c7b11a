//! Catching up with systemd.

helpers! {
    DISABLE_UNITS = "disable_units" needs IS_STARTED, IS_WANTED;
    ENABLE_UNITS = "enable_units";
    IS_STARTED = "is_started";
    IS_WANTED = "is_wanted";
    MASK_UNITS = "mask_units";
    START_UNITS = "start_units" needs IS_STARTED, IS_WANTED;
}
