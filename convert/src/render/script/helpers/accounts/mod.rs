//! Groups, users and their keys.

helpers! {
    ADD_GROUP = "add_group";
    ADD_KEYS = "add_keys";
    CHANGE_USER = "change_user";
    COPY_SKELETON = "copy_skeleton" needs MAKE_PARENTS;
    KEEP_PASSWORD = "keep_password";
    PREFER_ROOT_KEYS = "prefer_root_keys";
}
