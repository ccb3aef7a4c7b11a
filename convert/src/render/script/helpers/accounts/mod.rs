//! Groups, users and their keys.

helpers! {
    ADD_GROUP = "add_group";
    CHANGE_USER = "change_user";
    KEEP_PASSWORD = "keep_password";
    PREFER_ROOT_KEYS = "prefer_root_keys";
}
