//! Passwords of users who exist.

use crate::form::{Worded, boolean_word};

record! {
    /// Sets passwords, after users are made.
    pub struct Chpasswd {
        /// Whether each must be changed at the first login. The default is true.
        expire: Option<bool> as Option<Worded>,
        /// The passwords.
        users: Vec<UserPassword> [filled],
        /// Lines of `name:password`, where the password may be a hash or `RANDOM`.
        list: Vec<String> as PasswordLines [filled, secret, deprecated("use `users`")],
    }
}

either! {
    struct PasswordLines: Vec<String> {
        Vec<String> => Ok,
        String => |text| Ok(text.lines().map(Into::into).collect()),
    }
}

record! {
    /// One user's password.
    pub struct UserPassword(
        /// The user.
        name: String,
    ) {
        /// What `password` is. The default is a hash.
        kind: Option<PasswordKind> = "type",
        /// The password. It is needed unless it is to be random.
        password: Option<String> [secret],
    }
}

choice! {
    /// How a password is given.
    pub enum PasswordKind {
        /// As a crypt(3) hash.
        Hash = "hash",
        /// In the clear.
        Text = "text",
        /// Not at all: one is made up, and printed on the console.
        Random = "RANDOM",
    }
}

either! {
    /// `ssh_pwauth`, whose word `unchanged` means the same as leaving it out.
    pub(crate) struct PasswordLogin: Option<bool> {
        String [Old("write `true` or `false`, or remove the key")] => |word| {
            let is_unchanged = word.eq_ignore_ascii_case("unchanged");
            if is_unchanged { Ok(None) } else { boolean_word(&word).map(Some) }
        },
        Worded => |allowed| Ok(Some(allowed)),
    }
}
