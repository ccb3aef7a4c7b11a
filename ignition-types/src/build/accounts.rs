//! Users and groups, and the owners of files.

use crate::{Group, Owner, Secret, User};

impl User {
    setters! {
        set uid(u32);
        check password_hash(Secret);
        extend ssh_authorized_keys(String);
        check gecos(String);
        check home_dir(String);
        set no_create_home(bool);
        check primary_group(String);
        extend groups(String);
        set no_user_group(bool);
        set no_log_init(bool);
        check shell(String);
        set system(bool);
        set should_exist(bool);
    }
}

impl Group {
    setters! {
        set gid(u32);
        check password_hash(Secret);
        set system(bool);
        set should_exist(bool);
    }
}

/// A name or, as for `chown`, the digits of an id.
impl From<&str> for Owner {
    fn from(text: &str) -> Self {
        text.parse::<u32>().map_or_else(|_| Self::named(text), Self::with_id)
    }
}

impl From<&String> for Owner {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Owner {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<u32> for Owner {
    fn from(id: u32) -> Self {
        Self::with_id(id)
    }
}
