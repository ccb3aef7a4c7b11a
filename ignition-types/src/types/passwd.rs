//! Users and groups.

use crate::Secret;

record! {
    /// The machine's accounts. Groups are made before users.
    pub struct Passwd {
        /// Users to make, change or delete, each name once.
        pub users: Vec<User>,
        /// Groups to make or delete, each name once.
        pub groups: Vec<Group>,
    }
}

record! {
    /// A user, made with `useradd` or, if the image has it, changed with `usermod`.
    pub struct User {
        /// The login name.
        #[serde(default)]
        pub name: String;
        /// The numeric id. By default a new user gets the next free one.
        pub uid: Option<i64>,
        /// The password, hashed as in `/etc/shadow`. By default a new user cannot log in with one.
        pub password_hash: Option<Secret>,
        /// Public keys that may log in as this user, each once.
        pub ssh_authorized_keys: Vec<String>,
        /// The full name or other comment. By default there is none.
        pub gecos: Option<String>,
        /// The home directory. The default is the image's, usually under `/home`.
        pub home_dir: Option<String>,
        /// Whether a new user's home is left unmade. By default it is made, for system users too.
        pub no_create_home: Option<bool>,
        /// The primary group, which must exist. By default a new user gets one of the same name.
        pub primary_group: Option<String>,
        /// Further groups, which must exist. They replace those that the user had.
        pub groups: Vec<String>,
        /// Whether a new user goes without a group of the same name. By default one is made.
        pub no_user_group: Option<bool>,
        /// Whether a new user is kept out of `lastlog` and `faillog`. By default it is not.
        pub no_log_init: Option<bool>,
        /// The login shell. The default is the image's.
        pub shell: Option<String>,
        /// Whether a new user's id comes from the range for services. By default it does not.
        pub system: Option<bool>,
        /// With `false` the user is deleted, home and all. The default is `true`. Since spec 3.2.
        pub should_exist: Option<bool>,
    }
}

record! {
    /// A group, made with `groupadd`.
    pub struct Group {
        /// The group's name.
        #[serde(default)]
        pub name: String;
        /// The numeric id. By default it is the next free one.
        pub gid: Option<i64>,
        /// The password, hashed as in `/etc/gshadow`. By default there is none that works.
        pub password_hash: Option<Secret>,
        /// Whether the id comes from the range for services. By default it does not.
        pub system: Option<bool>,
        /// With `false` the group is deleted. The default is `true`. Since spec 3.2.
        pub should_exist: Option<bool>,
    }
}
