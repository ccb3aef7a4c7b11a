//! Waiting for the machine's commands.

helpers! {
    FOLLOWS_CLOUD_INIT = "follows_cloud_init";
    HOLD_UNITS = "hold_units";
    WAIT_FOR_UNITS = "wait_for_units" needs FOLLOWS_CLOUD_INIT;
    WAIT_FOR_COMMANDS = "wait_for_commands" needs FOLLOWS_CLOUD_INIT;
}
