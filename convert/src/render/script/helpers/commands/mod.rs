//! Waiting for the machine's commands.

helpers! {
    FOLLOWS_CLOUD_INIT = "follows_cloud_init";
    WAIT_FOR_COMMANDS = "wait_for_commands" needs FOLLOWS_CLOUD_INIT;
}
